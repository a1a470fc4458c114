#include "../peer.h"

KERNEL(Out<double> gradient, In<double> scalar, In<int> left_cells, In<int> right_cells,
       In<int> wet_levels, In<double> distances, I edges, I levels) {
  I level = GLOBAL_ID(x), edge = GLOBAL_ID(y);
  if (level >= levels || edge >= edges)
    return;
  if (level < wet_levels[edge]) {
    int left = left_cells[edge] - 1, right = right_cells[edge] - 1;
    gradient[edge * levels + level] =
        (scalar[right * levels + level] - scalar[left * levels + level]) / distances[edge];
  } else {
    gradient[edge * levels + level] = 0;
  }
}
