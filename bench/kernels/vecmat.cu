#include "peer.h"

KERNEL(Out<float> c, In<float> a, In<float> v, I rows, I columns) {
  I i = GLOBAL_ID(x);
  if (i >= columns)
    return;
  float sum = 0;
  for (I k = 0; k < rows; k++)
    sum += v[k] * a[k * columns + i];
  c[i] = sum;
}
