// How the rows of an access lie against wide pieces and cache lines, and the skew that aligns them.
#pragma once

#include "lowering/decide/tile_cost.h"

// Whether tiles of this width are aligned alike in all rows.
bool has_even_rows(const Workload *work, const Access *access, int width);
bool mostly_even_rows(const Workload *work, int width); // for most accesses

void skew_even_rows(const Workload *work, const Access *access, int width, Plan *plan);
bool skew_each_row(const Workload *work, const Access *access, int width, bool shears, Plan *plan);

Form pitch_along(Indices *in, Form form, int axis); // what a step along it adds

bool has_rows_of_whole_lines(const Workload *work, const Access *access);
