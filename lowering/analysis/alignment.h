// How aligned a pointer is, and how aligned its users take it to be. Both are in bytes.
#pragma once

#include "dialects/types.h"

enum { SHARED_ALIGNMENT = 16 }; // of each buffer in shared memory

int64_t known_alignment(Arena *arena, Value pointer); // from `llvm.align` and the offsets since

// The most that any access through `pointer` claims, in callees too. INT64_MAX if it cannot be
// followed. The op `except` does not count.
int64_t claimed_alignment(Arena *arena, Value pointer, Op except);
