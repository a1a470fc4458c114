#include "peer.h"

KERNEL(Out<float> sums, Out<int> counts, In<float> points, In<int> labels, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  I cluster = labels[i];
  atomicAdd(&sums[2 * cluster], points[2 * i]);
  atomicAdd(&sums[2 * cluster + 1], points[2 * i + 1]);
  atomicAdd(&counts[cluster], 1);
}
