#include "peer.h"

KERNEL(Out<double> c, In<double> a, In<double> b, double alpha, double beta, I nz, I ny, I nx,
       I nk) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  double sum = 0;
  for (I k = 0; k < nk; k++)
    sum += a[(z * nk + k) * nx + x] * b[(z * ny + y) * nk + k];
  c[AT(z, y, x)] = alpha * sum + beta * c[AT(z, y, x)];
}
