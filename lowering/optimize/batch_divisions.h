#pragma once

#include "dialects/ir.h"

// Marks an approximation that is refined to an exact result. That is proved only for a GPU's own.
#define FIRST_GUESS "first_guess"

// The words in the result of an exact division or square root, for which ptxas would branch; else
// 0.
int slow_words(Op op);
