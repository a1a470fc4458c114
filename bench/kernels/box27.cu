#include "peer.h"

KERNEL(Out<float> c, In<float> u, I nz, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x < 1 || x + 1 >= nx || y < 1 || y + 1 >= ny || z < 1 || z + 1 >= nz)
    return;
  float sum = 0;
  for (I k = -1; k < 2; k++)
    for (I j = -1; j < 2; j++)
      for (I i = -1; i < 2; i++)
        sum += u[AT(z + k, y + j, x + i)];
  c[AT(z, y, x)] = sum / 27;
}
