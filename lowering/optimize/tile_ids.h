// Which logical threads each physical thread runs.
#pragma once

#include "lowering/decide/plan_tile.h"

typedef struct Coarsening {
  Variant *v;
  const Plan *plan;
  const char *extents[3]; // the logical grid
  Ops reads[3];           // of the logical ids
  Value firsts[3];        // those ids in the tile's first copy
} Coarsening;

// For the thread with the ids `in_block` in this block, or for this thread if that is null.
void find_firsts(Coarsening *co, Builder *b, const Value *in_block);

// Maps the reads of ids to those of one copy. `earlier` holds the ids of the copies so far, so that
// copies in one row or column share theirs.
void map_ids(const Coarsening *co, Builder *b, Value copy, Map *map, Map *earlier);

Value digit(Builder *b, Value number, int unit, int base); // number / unit % base
