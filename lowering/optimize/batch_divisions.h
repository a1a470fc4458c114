#pragma once

#include "dialects/ir.h"

// A division or a square root for which ptxas would branch.
bool is_slow_float_op(Op op);

// The words in the results of those.
int slow_words_in(Arena *arena, Op root);
