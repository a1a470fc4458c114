// Tiles on an edge run the original body, for one logical thread at a time.
#pragma once

#include "lowering/optimize/tile_ids.h"

// `choice` runs the interior tiles. This adds the others, and leaves `body` fit only for erasing.
void build_edge_tiles(Coarsening *co, Op choice, Block body);

bool is_on_edge(Op op); // whether it is part of that work
