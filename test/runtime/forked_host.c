// A process that was forked while another thread compiled can still read bytecode in a child.
// UNSUPPORTED: sanitizer
// RUN: test-forked_host
#include "support/child_process.h"
#include "support/stack.h"
#include "test/runtime/harness.h"

#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t meeting;

static void wait_for_the_fork(void *) {
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
}

static void *compile(void *) {
  EXPECT_OK(run_on_deep_stack(wait_for_the_fork, nullptr, &error));
  return nullptr;
}

static void answer_yes(void *, Text *answer) { append(answer, "yes"); }

[[noreturn]] static void ask_a_child(void) {
  alarm(60); // so that a hang is a failure
  Text answer = {&(Arena){}};
  EXPECT_OK(run_in_child((ChildWork){answer_yes, nullptr, 1 << 20, 10}, &answer, &error));
  _exit(!equal(answer.data, "yes"));
}

int main(void) {
  pthread_t thread;
  pthread_barrier_init(&meeting, nullptr, 2);
  EXPECT(pthread_create(&thread, nullptr, compile, nullptr) == 0);
  pthread_barrier_wait(&meeting);
  pid_t child = fork();
  if (child == 0)
    ask_a_child();
  pthread_barrier_wait(&meeting);
  pthread_join(thread, nullptr);
  int outcome;
  EXPECT(waitpid(child, &outcome, 0) == child && outcome == 0);
}
