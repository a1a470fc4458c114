// Work that needs a deep stack, or that may have to be given up halfway.
#pragma once

#include "support/status.h"

#include <pthread.h>
#include <stddef.h>
#include <sys/types.h>

// Only the pages that are used cost memory, but all count against a limit on address space.
size_t deep_stack_bytes(void);

bool start_deep_thread(pthread_t *thread, void *(*start)(void *context), void *context);

// MLIR's parser, verifier and printer all recurse, and the caller's thread may have little stack.
// So `start` runs on a thread of its own, while this one waits.
void run_on_deep_thread(void *(*start)(void *context), void *context);

// The same, for work that may be abandoned, which is the only way that it fails.
// Such work must not wait for other such work.
Status run_on_deep_stack(void (*work)(void *context), void *context, Error *error);

// As `fork`, at a moment when no other thread is in such work, and so holds none of MLIR's locks.
pid_t fork_between_deep_work(void);

// Ends the work of this thread with `reason`, and frees nothing. Returns if it has no such work.
void abandon_deep_work(const char *reason);
