#include "../peer.h"

#define Q(i, j, k) q[((k) * (ny + 4) + (j)) * (nx + 4) + (i)]
#define U(x, y, z) u[((z) * ny + (y)) * (nx + 1) + (x)]
#define V(x, y, z) v[((z) * (ny + 1) + (y)) * nx + (x)]

__device__ double flux(double speed, double far_left, double left, double right, double far_right) {
  double from_left = 5 * left + 2 * right - far_left, from_right = 5 * right + 2 * left - far_right;
  return speed * (speed > 0 ? from_left : from_right) / 6;
}

KERNEL(Out<double> rate, In<double> q, In<double> u, In<double> v, In<double> w,
       In<double> thickness, double per_spacing, I nz, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  I i = x + 2, j = y + 2, k = z + 2;
  double west = flux(U(x, y, z), Q(i - 2, j, k), Q(i - 1, j, k), Q(i, j, k), Q(i + 1, j, k));
  double east = flux(U(x + 1, y, z), Q(i - 1, j, k), Q(i, j, k), Q(i + 1, j, k), Q(i + 2, j, k));
  double south = flux(V(x, y, z), Q(i, j - 2, k), Q(i, j - 1, k), Q(i, j, k), Q(i, j + 1, k));
  double north = flux(V(x, y + 1, z), Q(i, j - 1, k), Q(i, j, k), Q(i, j + 1, k), Q(i, j + 2, k));
  double bottom = flux(w[AT(z, y, x)], Q(i, j, k - 2), Q(i, j, k - 1), Q(i, j, k), Q(i, j, k + 1));
  double top = flux(w[AT(z + 1, y, x)], Q(i, j, k - 1), Q(i, j, k), Q(i, j, k + 1), Q(i, j, k + 2));
  rate[AT(z, y, x)] = (west - east + south - north) * per_spacing + (bottom - top) / thickness[z];
}
