#include "../peer.h"

KERNEL(Out<int> sorted, In<int> keys, I n) {
  __shared__ int stage[256];
  I i = GLOBAL_ID(x);
  int t = threadIdx.x;
  stage[t] = i < n ? keys[i] : INT32_MAX; // the padding sorts last, so it is never stored
  __syncthreads();
  for (int run = 2; run <= 256; run *= 2)
    for (int reach = run / 2; reach > 0; reach /= 2) {
      int partner = t ^ reach;
      if (partner > t) {
        int mine = stage[t], theirs = stage[partner];
        bool ascends = (t & run) == 0;
        if ((mine > theirs) == ascends) {
          stage[t] = theirs;
          stage[partner] = mine;
        }
      }
      __syncthreads();
    }
  if (i < n)
    sorted[i] = stage[t];
}
