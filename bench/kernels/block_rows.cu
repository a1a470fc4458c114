#include "peer.h"

KERNEL(Out<double> residual, In<double> b, In<int> starts, In<int> columns, In<double> blocks,
       In<double> v, I nodes) {
  I i = GLOBAL_ID(x);
  if (i >= 3 * nodes)
    return;
  I node = i / 3, row = i % 3;
  double rest = b[i];
  for (int entry = starts[node], end = starts[node + 1]; entry < end; entry++) {
    I first = 3 * I(columns[entry]);
    for (I k = 0; k < 3; k++)
      rest -= blocks[(I(entry) * 3 + row) * 3 + k] * v[first + k];
  }
  residual[i] = rest;
}
