#include "peer.h"

KERNEL(Out<int> c, In<int> a, I n) {
  __shared__ int running[256];
  I i = GLOBAL_ID(x), t = threadIdx.x;
  running[t] = i < n ? a[i] : 0;
  __syncthreads();
  for (I reach = 1; reach < 256; reach *= 2) {
    int before = t >= reach ? running[t - reach] : 0;
    __syncthreads();
    running[t] += before;
    __syncthreads();
  }
  if (i < n)
    c[i] = running[t];
}
