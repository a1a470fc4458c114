// Stacks that the CPU device switches between, and the memory that they are made of.
#pragma once

#include <stddef.h>

// Zeroed memory that takes no room until it is used. It starts at a multiple of `alignment`, and
// ends as near to an inaccessible page as that allows. Another such page comes before it.
typedef struct Guarded {
  char *start; // null if there was no memory
  size_t bytes;
} Guarded;

Guarded map_guarded(size_t bytes, size_t alignment);
void unmap_guarded(Guarded memory); // accepts an empty one

typedef struct Fiber {
  void *stack_pointer; // while it is not running
} Fiber;

// For a function that may be under way when its fiber ends. ThreadSanitizer would see calls that
// never return, until its own stack overflowed.
#define ENDS_FIBER [[clang::disable_sanitizer_instrumentation]]

// A fiber that will call `body`, which must not return. Its stack ends at `top`.
Fiber make_fiber(char *top, void (*body)(void *), void *argument);
void switch_fiber(Fiber *from, const Fiber *to);
