// Damaged bytecode is an error, while other threads compile, in a host that reaps its children.
// RUN: kopt %S/Inputs/kernels.mlir --emit-bytecode -o %t.bc
// RUN: test-library-bytecode < %t.bc 2>&1 | count 0
#include "test/library/harness.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREAD_COUNT = 4, BYTES_EACH = 16, MAGIC_BYTES = 4 };

static char good[1 << 16];
static size_t length;
static atomic_size_t next_damaged = MAGIC_BYTES;
static atomic_int crashes;

static kopt_status emit(const char *source) {
  char *stage = nullptr;
  kopt_status status = kopt_emit(source, length, nullptr, "kernel", &stage, nullptr);
  EXPECT(status == KOPT_OK ? strstr(stage, "gpu.module") : strstr(kopt_last_error(), "error: "));
  kopt_output_free(stage);
  return status;
}

// All threads start at once, so each forks while MLIR sets itself up in another.
static void *work(void *) {
  EXPECT_OK(emit(good));
  char damaged[sizeof good];
  for (int i = 0; i < BYTES_EACH; i++) {
    memcpy(damaged, good, length);
    damaged[next_damaged++] = 0;
    crashes += emit(damaged) != KOPT_OK && strstr(kopt_last_error(), "it is damaged");
  }
  return nullptr;
}

static void complain(int) { (void)!write(STDERR_FILENO, "the host's handler ran\n", 23); }

int main(void) {
  length = fread(good, 1, sizeof good, stdin);
  signal(SIGCHLD, SIG_IGN);
  signal(SIGSEGV, complain);
  signal(SIGABRT, complain);
  pthread_t threads[THREAD_COUNT];
  for (int i = 0; i < THREAD_COUNT; i++)
    EXPECT(pthread_create(&threads[i], nullptr, work, nullptr) == 0);
  for (int i = 0; i < THREAD_COUNT; i++)
    pthread_join(threads[i], nullptr);
  EXPECT(crashes > 0);
  signal(SIGCHLD, SIG_DFL); // for LeakSanitizer
}
