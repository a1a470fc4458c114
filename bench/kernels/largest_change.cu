#include "peer.h"

KERNEL(Out<int> most, In<int> a, In<int> b, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < nx && y < ny)
    atomicMax(most, abs(a[y * nx + x] - b[y * nx + x]));
}
