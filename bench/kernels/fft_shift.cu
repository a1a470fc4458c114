#include "peer.h"

KERNEL(Out<float> centred, In<float> a, I nz, I ny, I nx) {
  I i = GLOBAL_ID(x);
  if (i >= nz * ny * nx)
    return;
  I x = i % nx, y = i / nx % ny, z = i / (nx * ny);
  I to = AT((z + nz / 2) % nz, (y + ny / 2) % ny, (x + nx / 2) % nx);
  float real = a[2 * i], imaginary = a[2 * i + 1];
  centred[2 * to] = real;
  centred[2 * to + 1] = imaginary;
}
