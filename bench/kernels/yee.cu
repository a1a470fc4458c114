#include "peer.h"

KERNEL(Out<float> Hx, Out<float> Hy, In<float> Ez, float dt, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  I i = y * nx + x;
  if (x < nx && y + 1 < ny)
    Hx[i] -= dt * (Ez[i + nx] - Ez[i]);
  if (x + 1 < nx && y < ny)
    Hy[y * (nx - 1) + x] += dt * (Ez[i + 1] - Ez[i]);
}
