#include "peer.h"

KERNEL(Out<float> c, In<int> starts, In<int> neighbours, In<float> features, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  int first = starts[y], end = starts[y + 1];
  float sum = 0;
  for (I k = first; k < end; k++)
    sum += features[neighbours[k] * nx + x];
  c[y * nx + x] = sum / max(end - first, 1);
}
