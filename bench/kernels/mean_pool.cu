#include "peer.h"

KERNEL(Out<float> c, In<float> a, int window, int step, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I width = (nx - 1) * step + window;
  float sum = 0;
  for (I j = 0; j < window; j++)
    for (I i = 0; i < window; i++)
      sum += a[(y * step + j) * width + x * step + i];
  c[y * nx + x] = sum / (window * window);
}
