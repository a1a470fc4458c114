#include "peer.h"

KERNEL(Out<float> c, In<float> a, I n) {
  __shared__ float tile[262];
  I i = GLOBAL_ID(x), t = threadIdx.x;
  if (i < n + 6)
    tile[t] = a[i];
  if (t < 6 && i + 256 < n + 6)
    tile[t + 256] = a[i + 256];
  __syncthreads();
  if (i >= n)
    return;
  float sum = 0;
  for (I k = 0; k < 7; k++)
    sum += tile[t + k];
  c[i] = sum;
}
