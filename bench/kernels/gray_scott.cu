#include "peer.h"

__device__ float laplacian(const float *a, I south, I y, I north, I west, I x, I east, I nx) {
  float sides = a[y * nx + west] + a[y * nx + east] + a[south * nx + x] + a[north * nx + x];
  float corners =
      a[south * nx + west] + a[south * nx + east] + a[north * nx + west] + a[north * nx + east];
  return 0.2f * sides + 0.05f * corners - a[y * nx + x];
}

KERNEL(Out<float> next_u, Out<float> next_v, In<float> u, In<float> v, float feed, float kill,
       float dt, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I west = x > 0 ? x - 1 : x, east = x < nx - 1 ? x + 1 : x;
  I south = y > 0 ? y - 1 : y, north = y < ny - 1 ? y + 1 : y;
  float u_here = u[y * nx + x], v_here = v[y * nx + x], reaction = u_here * v_here * v_here;
  float u_spread = laplacian(u, south, y, north, west, x, east, nx);
  float v_spread = laplacian(v, south, y, north, west, x, east, nx);
  next_u[y * nx + x] = u_here + dt * (u_spread - reaction + feed * (1 - u_here));
  next_v[y * nx + x] = v_here + dt * (0.5f * v_spread + reaction - (feed + kill) * v_here);
}
