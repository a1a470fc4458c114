#include "peer.h"

#define U(i, j, k) u[((k) * (ny + 4) + (j)) * (nx + 4) + (i)]

__device__ double laplacian(const double *u, I i, I j, I k, I ny, I nx) {
  return 4 * U(i, j, k) - (U(i - 1, j, k) + U(i + 1, j, k) + U(i, j - 1, k) + U(i, j + 1, k));
}

__device__ double limited(double flux, double rise) { return flux * rise > 0 ? 0 : flux; }

KERNEL(Out<double> next, In<double> u, In<double> strength, I nz, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  I i = x + 2, j = y + 2;
  double here = U(i, j, z), middle = laplacian(u, i, j, z, ny, nx);
  double east = limited(laplacian(u, i + 1, j, z, ny, nx) - middle, U(i + 1, j, z) - here);
  double west = limited(middle - laplacian(u, i - 1, j, z, ny, nx), here - U(i - 1, j, z));
  double north = limited(laplacian(u, i, j + 1, z, ny, nx) - middle, U(i, j + 1, z) - here);
  double south = limited(middle - laplacian(u, i, j - 1, z, ny, nx), here - U(i, j - 1, z));
  next[AT(z, y, x)] = here - strength[AT(z, y, x)] * (east - west + north - south);
}
