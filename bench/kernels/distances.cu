#include "peer.h"

KERNEL(Out<float> c, In<float> a, In<float> b, I ny, I nx, I nk) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  float sum = 0;
  for (I k = 0; k < nk; k++) {
    float d = a[y * nk + k] - b[x * nk + k];
    sum += d * d;
  }
  c[y * nx + x] = sum;
}
