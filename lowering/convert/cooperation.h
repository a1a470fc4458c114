// The parts of `lower-cooperation`.
#pragma once

#include "dialects/storage.h"
#include "lowering/analysis/alignment.h"
#include "lowering/convert/device_builder.h"

enum { WARP_SIZE = 32 };

// Shuffles, reductions, and lane and subgroup ids.
Status lower_warp_ops(Compilation *c, Op root);
Status lower_reductions(Compilation *c, Op root);
// `gpu.printf` and `cf.assert`.
Status lower_messages(Compilation *c, Op root);
// Turns each buffer in shared memory into an `llvm.mlir.global`, and private ones into allocas.
Status lower_buffers(Compilation *c, Op root);
// Moves the shared globals of each entry that has more than 48 KiB into dynamic shared memory.
Status place_shared_memory(Compilation *c, Op root);

// ---- Builders. Lanes, masks and thread numbers are i32.

Value lane_id(Builder *b);
Value thread_number(Builder *b); // in its block, with x fastest
Value warp_count(Builder *b);
Value first_lanes(Builder *b, Value count); // as a mask; `count` is from 1 to 32

// The lanes that run `op` together, as a mask. `b` stands before `op`.
Value members_at(Builder *b, Op op);

// Shuffles a value of any type among all of `members`. `kind` is PTX's: idx, bfly, up or down.
Value shuffle(Builder *b, const char *kind, Value members, Value value, Value lane);

// The zero-length global that stands for the start of dynamic shared memory.
Op dynamic_shared_memory(Builder *b);
