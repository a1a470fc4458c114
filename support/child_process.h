// Work that may crash or never end, done in a copy of this process.
#pragma once

#include "support/arena.h"

typedef struct ChildWork {
  void (*run)(void *context, Text *answer);
  void *context;
  size_t spare_bytes; // of memory that it may add
  unsigned seconds;   // of processor time
} ChildWork;

// `answer->data` stays null if the child did not finish. It fails only if no child can be made.
// The child sees no file of this process, and nothing but its answer outlasts it.
Status run_in_child(ChildWork work, Text *answer, Error *error);
