// How freely kopt may rearrange a kernel's threads.
#pragma once

#include "lowering/pass.h"

typedef enum Freedom {
  FREE,        // each thread stands alone, so only its position in the whole grid matters
  BLOCK_BOUND, // the threads of a block meet at barriers or share memory
  WARP_BOUND,  // and those of a warp exchange values
  FIXED,       // lockstep or another geometry could change what it does
} Freedom;

typedef struct Constraint {
  Freedom freedom;
  Op op;              // that sets it; null if it is FREE
  const char *reason; // in a user's words
} Constraint;

Constraint constraint_of(Arena *arena, Op kernel);

bool is_id(Op op); // a thread's or a block's id or count
int workgroup_buffer_count(Op kernel);
bool is_module_shared_memory(Op op); // it gives shared memory other than a kernel's own buffers
Op module_shared_memory_in(Arena *arena, Op kernel); // the first such op that it reaches, or null
