#include "peer.h"

#define U(y, x) u[(y) * (nx + 1) + (x)]
#define V(y, x) v[(y) * nx + (x)]

KERNEL(Out<double> next_u, Out<double> next_v, In<double> u, In<double> v, In<uint8_t> solid,
       double viscosity, double dt, double dx, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1)
    return;
  bool is_fluid = !solid[y * nx + x];
  if (is_fluid & !solid[y * nx + x - 1]) {
    double here = U(y, x), west = U(y, x - 1), east = U(y, x + 1), south = U(y - 1, x),
           north = U(y + 1, x);
    double v_mean = 0.25 * (V(y, x - 1) + V(y, x) + V(y + 1, x - 1) + V(y + 1, x));
    double carried = (here * (east - west) + v_mean * (north - south)) / (2 * dx);
    double spread = (west + east + south + north - 4 * here) / (dx * dx);
    next_u[y * (nx + 1) + x] = here + dt * (viscosity * spread - carried);
  } else {
    next_u[y * (nx + 1) + x] = 0;
  }
  if (is_fluid & !solid[(y - 1) * nx + x]) {
    double here = V(y, x), west = V(y, x - 1), east = V(y, x + 1), south = V(y - 1, x),
           north = V(y + 1, x);
    double u_mean = 0.25 * (U(y - 1, x) + U(y - 1, x + 1) + U(y, x) + U(y, x + 1));
    double carried = (u_mean * (east - west) + here * (north - south)) / (2 * dx);
    double spread = (west + east + south + north - 4 * here) / (dx * dx);
    next_v[y * nx + x] = here + dt * (viscosity * spread - carried);
  } else {
    next_v[y * nx + x] = 0;
  }
}
