#include "support/stack.h"

#include "support/heap.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/resource.h>
#include <unistd.h>

size_t deep_stack_bytes(void) {
  enum { MOST_MEBIBYTES = 1024, SHARE_OF_LIMIT = 16 };
  struct rlimit limit = {RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  size_t mebibytes = (limit.rlim_cur >> 20) / SHARE_OF_LIMIT;
  return (mebibytes < MOST_MEBIBYTES ? mebibytes : MOST_MEBIBYTES) << 20;
}

bool start_deep_thread(pthread_t *thread, void *(*start)(void *context), void *context) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, deep_stack_bytes());
  bool has_started = pthread_create(thread, &attributes, start, context) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

void run_on_deep_thread(void *(*start)(void *context), void *context) {
  pthread_t thread;
  if (start_deep_thread(&thread, start, context))
    pthread_join(thread, nullptr);
  else
    start(context); // under a limit on address space
}

typedef struct DeepWork {
  void (*work)(void *context);
  void *context;
  Error *error;
  Status status;
  jmp_buf escape;
} DeepWork;

static thread_local DeepWork *current;
// All deep work shares it, and a fork takes it alone.
static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

// A child of the host's own `fork` lacks the threads that held it.
static void renew_fork_lock(void) {
  fork_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  if (current)
    pthread_rwlock_rdlock(&fork_lock);
}

static void watch_forks(void) { pthread_atfork(nullptr, nullptr, renew_fork_lock); }

static void *run_work(void *pointer) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  prepare_heap();
  current = pointer;
  pthread_rwlock_rdlock(&fork_lock);
  if (setjmp(current->escape) == 0)
    current->work(current->context);
  pthread_rwlock_unlock(&fork_lock);
  current = nullptr;
  return nullptr;
}

Status run_on_deep_stack(void (*work)(void *context), void *context, Error *error) {
  DeepWork deep = {work, context, error};
  run_on_deep_thread(run_work, &deep);
  return deep.status;
}

pid_t fork_between_deep_work(void) {
  if (current)
    pthread_rwlock_unlock(&fork_lock);
  pthread_rwlock_wrlock(&fork_lock);
  pid_t child = fork();
  if (child == 0)
    return 0;
  int cause = errno;
  pthread_rwlock_unlock(&fork_lock);
  if (current)
    pthread_rwlock_rdlock(&fork_lock);
  errno = cause;
  return child;
}

void abandon_deep_work(const char *reason) {
  if (!current)
    return;
  current->status = set_error(current->error, "%s", reason);
  longjmp(current->escape, 1);
}
