// The answer travels in a file in memory, whose first bytes are written last and give its length.
// So nothing depends on the child's status, which a host that reaps all children would take.
#include "support/child_process.h"

#include "support/files.h"
#include "support/stack.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Gives the descriptor that `channel` then has.
static int leave_host_behind(int channel) {
  for (int number = 1; number < NSIG; number++)
    signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  int kept = STDERR_FILENO + 1;
  dup2(channel, kept);
  closefrom(kept + 1);
  for (int standard = 0; standard < kept; standard++)
    close(standard);
  return kept;
}

static void limit_resources(ChildWork work, Arena *arena) {
  enum { WALL_SECONDS_PER_SECOND = 30 }; // which ends a child that waits for a lock
  setrlimit(RLIMIT_CORE, &(struct rlimit){});
  setrlimit(RLIMIT_CPU, &(struct rlimit){work.seconds, work.seconds});
  alarm(WALL_SECONDS_PER_SECOND * work.seconds);
  Text pages = {arena};
  if (load_file("/proc/self/statm", &pages, &(Error){}) != OK)
    return;
  rlim_t bytes = strtoull(pages.data, nullptr, 10) * (rlim_t)getpagesize() + work.spare_bytes;
  setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}); // which fails under a lower limit
}

[[noreturn]] static void be_child(ChildWork work, int channel) {
  channel = leave_host_behind(channel);
  Arena arena = {};
  limit_resources(work, &arena);
  Text answer = {&arena};
  work.run(work.context, &answer);
  if (pwrite(channel, answer.data, answer.length, sizeof answer.length) == (ssize_t)answer.length)
    (void)!pwrite(channel, &answer.length, sizeof answer.length, 0);
  _exit(EXIT_SUCCESS);
}

static void take_answer(int channel, Text *answer) {
  size_t length = 0;
  if (pread(channel, &length, sizeof length, 0) != sizeof length || length == 0)
    return;
  char *bytes = arena_alloc(answer->arena, length + 1);
  if (pread(channel, bytes, length, sizeof length) == (ssize_t)length)
    *answer = (Text){answer->arena, bytes, length, length + 1};
}

Status run_in_child(ChildWork work, Text *answer, Error *error) {
  int channel = memfd_create("kopt", MFD_CLOEXEC);
  pid_t child = channel < 0 ? -1 : fork_between_deep_work();
  if (child == 0)
    be_child(work, channel);
  Status status =
      child > 0 ? OK : set_error(error, "no child process can be made: %s", strerror(errno));
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR)
    ;
  if (child > 0)
    take_answer(channel, answer);
  if (channel >= 0)
    close(channel);
  return status;
}
