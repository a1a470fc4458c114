#include "peer.h"

KERNEL(Out<double> u, In<double> f, double omega, int colour, I nz, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1 || z < 1 || z >= nz - 1)
    return;
  if ((x + y + z) % 2 == colour) {
    double around = u[AT(z, y, x - 1)] + u[AT(z, y, x + 1)] + u[AT(z, y - 1, x)] +
                    u[AT(z, y + 1, x)] + u[AT(z - 1, y, x)] + u[AT(z + 1, y, x)];
    double here = u[AT(z, y, x)];
    u[AT(z, y, x)] = here + omega * ((around - f[AT(z, y, x)]) / 6 - here);
  }
}
