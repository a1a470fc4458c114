#pragma once

#include "dialects/ir.h"

// The words in the results of the divisions and square roots for which ptxas would branch.
int slow_words_in(Arena *arena, Op root);
