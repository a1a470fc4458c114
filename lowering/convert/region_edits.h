// Moves ops into and out of regions.
#pragma once

#include "dialects/builder.h"

bool has_one_block(Op op, int region);
bool is_defined_inside(Value value, Op op);

// Moves all of `block` but its terminator to `b`, and returns what the terminator would pass on.
Values splice_block(Builder *b, Block block);

void take_region(Op to, int to_region, Op from, int from_region);

// Replaces an `scf.execute_region` of one block by its body.
void inline_region(Arena *arena, Op op);

// Makes `value` available before `place`, by moving up the pure ops that it comes from, whether
// they follow `place` or lie inside it.
bool hoist_before(Value value, Op place);

// The same, but it also moves the ops with effects that follow `place`, if `may_move` agrees.
typedef bool MayMove(void *context, Op op);
bool hoist_with(Value value, Op place, MayMove *may_move, void *context);

// Puts the op `name`, with the same operands, in place of the terminator `op`.
void rename_terminator(Arena *arena, Op op, const char *name);

void set_launch_arguments(Arena *arena, Op launch, Values arguments); // of a `gpu.launch_func`
