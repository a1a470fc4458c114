#include "peer.h"

KERNEL(Out<int> c, In<float> points, In<float> sites, I n, I m) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  float x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2], least = 1e30f;
  int best = 0;
  for (I j = 0; j < m; j++) {
    float dx = sites[3 * j] - x, dy = sites[3 * j + 1] - y, dz = sites[3 * j + 2] - z;
    float square = dx * dx + dy * dy + dz * dz;
    if (square < least) {
      least = square;
      best = j;
    }
  }
  c[i] = best;
}
