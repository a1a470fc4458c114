// How much shared memory a kernel declares.
#pragma once

#include "dialects/builder.h"

// Sizes stop growing here. One that is not fixed counts as this too.
enum { UNBOUNDED_SHARED_BYTES = 1 << 24 };

// For an op that `is_module_shared_memory`: the global that it names, or else itself.
Op shared_declaration(Op use);
int64_t shared_bytes_of(const Builder *b, Op use);

// Its workgroup buffers, and what it and its callees name, each with its padding.
int64_t shared_bytes_in(Arena *arena, Op kernel);
