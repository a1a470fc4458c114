// MLIR's bytecode, whose reader trusts the counts and offsets in it.
#pragma once

#include "dialects/ir.h"

bool is_bytecode(const char *text);

// The same module as text, with its locations. Only a child process reads the bytecode, so damage
// cannot crash this one. Returns null after an error.
char *text_of_bytecode(Arena *arena, MlirContext context, const char *name, MlirStringRef bytecode);
