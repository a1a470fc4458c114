#include "support/heap.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LEAST_USED = 2 * HUGE_PAGE, ROOM = 6 * HUGE_PAGE };

static void *volatile held;

static void prepare(void) {
  // Once glibc has seen a block this large freed, it keeps that much from one compilation to the
  // next.
  held = malloc(ROOM + HUGE_PAGE);
  free(held);

  char *room = held = malloc(ROOM);
  if (!room)
    return;
  size_t before = HUGE_PAGE - (uintptr_t)room % HUGE_PAGE;
  (void)madvise(room + before, ROOM - HUGE_PAGE, MADV_HUGEPAGE);
  (void)madvise(room + before, LEAST_USED, MADV_POPULATE_WRITE);
  held = realloc(room, before); // never touched, and so the next blocks come from the huge pages
}

void prepare_heap(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare);
}
