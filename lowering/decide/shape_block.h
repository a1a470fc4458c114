// Chooses the physical block for threads that stand alone.
#pragma once

#include "lowering/decide/tile_cost.h"

void shape_block(const Workload *work, Plan *plan); // once its tile and its skew are chosen
