#include "peer.h"

KERNEL(Out<double> sums, Out<int> counts, In<double> tracer, In<int> wet_levels, I nz, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  if (z < wet_levels[y * nx + x]) {
    atomicAdd(&sums[z * ny + y], tracer[AT(z, y, x)]);
    atomicAdd(&counts[z * ny + y], 1);
  }
}
