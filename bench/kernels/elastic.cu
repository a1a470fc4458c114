#include "peer.h"

#define AHEAD(a, s) (1.125f * (a[i + s] - a[i]) - (a[i + 2 * s] - a[i - s]) * (1.f / 24))
#define BEHIND(a, s) (1.125f * (a[i] - a[i - s]) - (a[i + s] - a[i - 2 * s]) * (1.f / 24))

KERNEL(Out<float> vx, Out<float> vy, Out<float> vz, In<float> sxx, In<float> syy, In<float> szz,
       In<float> sxy, In<float> sxz, In<float> syz, In<float> buoyancy, float dt, I nz, I ny,
       I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x < 2 || x >= nx - 2 || y < 2 || y >= ny - 2 || z < 2 || z >= nz - 2)
    return;
  I i = AT(z, y, x), plane = ny * nx;
  float b = dt * buoyancy[i];
  vx[i] += b * (AHEAD(sxx, 1) + BEHIND(sxy, nx) + BEHIND(sxz, plane));
  vy[i] += b * (BEHIND(sxy, 1) + AHEAD(syy, nx) + BEHIND(syz, plane));
  vz[i] += b * (BEHIND(sxz, 1) + BEHIND(syz, nx) + AHEAD(szz, plane));
}
