// How the rows of an access lie against wide pieces and cache lines, and the skew that aligns them.
#pragma once

#include "lowering/decide/tile_cost.h"

enum { FEW_ACCESSES = 4, MOST_SKEWED_ACCESSES = 16 };

// Whether tiles of this width are aligned alike in all rows.
bool has_even_rows(const Workload *work, const Access *access, int width);
bool mostly_even_rows(const Workload *work, int width); // for most accesses

bool has_short_rows(const Workload *work); // in which a skew would put too many tiles on an edge

// These set the plan's skew, and return whether tiles of this width are then aligned in every row.
bool align_tiles(const Workload *work, const Access *leader, int width, Plan *plan);
bool shear_tiles(const Workload *work, const Access *leader, int width, Plan *plan);

Form pitch_along(Indices *in, Form form, int axis); // what a step along it adds

bool has_rows_of_whole_lines(const Workload *work, const Access *access);
