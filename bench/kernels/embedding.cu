#include "peer.h"

KERNEL(Out<float> c, In<float> table, In<int> keys, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < nx && y < ny)
    c[y * nx + x] = table[keys[y] * nx + x];
}
