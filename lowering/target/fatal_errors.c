#include "lowering/target/fatal_errors.h"

#include "support/stack.h"

#include <llvm-c/ErrorHandling.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>

static thread_local struct Escape {
  jmp_buf *point;
  Arena *arena;
  const char *reason;
} escape;

// LLVM goes on to end the process if this returns.
static void leave_llvm(const char *reason) {
  if (!escape.point) {
    abandon_deep_work(reason);
    (void)fprintf(stderr, "LLVM ERROR: %s\n", reason); // as it would have
    return;
  }
  escape.reason = format(escape.arena, "%s", reason);
  longjmp(*escape.point, 1);
}

static void install_handler(void) { LLVMInstallFatalErrorHandler(leave_llvm); }

void prepare_fatal_errors(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handler);
}

const char *catch_fatal_error(Arena *arena, void (*work)(void *context), void *context) {
  jmp_buf point;
  struct Escape outer = escape;
  escape = (struct Escape){&point, arena};
  if (setjmp(point) == 0)
    work(context);
  const char *reason = escape.reason;
  escape = outer;
  return reason;
}
