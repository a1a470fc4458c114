#include "peer.h"

__device__ float relax(float f, float share, float along, float speed2, float omega) {
  float equilibrium = share * (1 + 3 * along + 4.5f * along * along - 1.5f * speed2);
  return f + omega * (equilibrium - f);
}

KERNEL(Out<float> next, In<float> f, In<uint8_t> kind, float omega, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I w = (x + nx - 1) % nx, e = (x + 1) % nx, s = (y + ny - 1) % ny, n = (y + 1) % ny;
  float f0 = f[AT(0, y, x)], f1 = f[AT(1, y, w)], f2 = f[AT(2, s, x)], f3 = f[AT(3, y, e)],
        f4 = f[AT(4, n, x)], f5 = f[AT(5, s, w)], f6 = f[AT(6, s, e)], f7 = f[AT(7, n, e)],
        f8 = f[AT(8, n, w)];
  if (kind[y * nx + x] == 0) {
    next[AT(0, y, x)] = f0;
    next[AT(1, y, x)] = f3;
    next[AT(2, y, x)] = f4;
    next[AT(3, y, x)] = f1;
    next[AT(4, y, x)] = f2;
    next[AT(5, y, x)] = f7;
    next[AT(6, y, x)] = f8;
    next[AT(7, y, x)] = f5;
    next[AT(8, y, x)] = f6;
  } else {
    float rho = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8;
    float ux = (f1 + f5 + f8 - (f3 + f6 + f7)) / rho;
    float uy = (f2 + f5 + f6 - (f4 + f7 + f8)) / rho;
    float speed2 = ux * ux + uy * uy;
    next[AT(0, y, x)] = relax(f0, 4.f / 9 * rho, 0, speed2, omega);
    next[AT(1, y, x)] = relax(f1, 1.f / 9 * rho, ux, speed2, omega);
    next[AT(2, y, x)] = relax(f2, 1.f / 9 * rho, uy, speed2, omega);
    next[AT(3, y, x)] = relax(f3, 1.f / 9 * rho, -ux, speed2, omega);
    next[AT(4, y, x)] = relax(f4, 1.f / 9 * rho, -uy, speed2, omega);
    next[AT(5, y, x)] = relax(f5, 1.f / 36 * rho, ux + uy, speed2, omega);
    next[AT(6, y, x)] = relax(f6, 1.f / 36 * rho, uy - ux, speed2, omega);
    next[AT(7, y, x)] = relax(f7, 1.f / 36 * rho, -ux - uy, speed2, omega);
    next[AT(8, y, x)] = relax(f8, 1.f / 36 * rho, ux - uy, speed2, omega);
  }
}
