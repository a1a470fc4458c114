#include "peer.h"

KERNEL(Out<float> c, In<float> a, int factor, int rows, int columns, I channels, I height,
       I width) {
  I i = GLOBAL_ID(x), r = factor, ny = rows, nx = columns;
  if (i >= channels * height * width)
    return;
  I x = i % (nx * r), y = i / (nx * r) % (ny * r), channel = i / (nx * r) / (ny * r);
  c[i] = a[AT((channel * r + y % r) * r + x % r, y / r, x / r)];
}
