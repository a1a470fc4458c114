#include "peer.h"

KERNEL(Out<float> c, In<int> columns, In<float> values, In<float> v, I width, I rows) {
  I i = GLOBAL_ID(x);
  if (i >= rows)
    return;
  float sum = 0;
  for (I k = 0; k < width; k++) {
    I column = columns[k * rows + i];
    if (column >= 0)
      sum += values[k * rows + i] * v[column];
  }
  c[i] = sum;
}
