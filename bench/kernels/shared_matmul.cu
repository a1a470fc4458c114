#include "peer.h"

KERNEL(Out<float> c, In<float> a, In<float> b, I ny, I nx, I nk) {
  __shared__ float a_tile[16][16], b_tile[16][16];
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), tx = threadIdx.x, ty = threadIdx.y;
  float sum = 0;
  for (I base = 0; base < nk; base += 16) {
    a_tile[ty][tx] = y < ny && base + tx < nk ? a[y * nk + base + tx] : 0;
    b_tile[ty][tx] = base + ty < nk && x < nx ? b[(base + ty) * nx + x] : 0;
    __syncthreads();
    for (I k = 0; k < 16; k++)
      sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  if (x < nx && y < ny)
    c[y * nx + x] = sum;
}
