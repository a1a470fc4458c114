#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> c, In<__half> a, I nz, I ny, I nx) {
  I i = GLOBAL_ID(x), plane = ny * nx;
  if (i >= nz * plane)
    return;
  I z = i / plane, rest = i % plane, y = rest / nx, x = rest % nx;
  c[AT(z, y, x)] = a[(y * nz + z) * nx + x];
}
