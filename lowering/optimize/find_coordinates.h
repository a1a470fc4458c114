#pragma once

#include "lowering/variant.h"

// Makes an axis for each result of the divisions of a global id, as far as axes are spare.
void split_linear_ids(Variant *v);
