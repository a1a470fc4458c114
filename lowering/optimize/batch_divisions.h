#pragma once

#include "dialects/ir.h"

// The words in the results of the divisions and square roots for which ptxas would branch.
bool is_slow_float_op(Op op); // a division or a square root that this pass would batch
int slow_words_in(Arena *arena, Op root);
