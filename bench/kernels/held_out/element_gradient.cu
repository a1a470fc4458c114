#include "../peer.h"

KERNEL(Out<double> along_x, Out<double> along_y, Out<double> along_z, In<double> u,
       In<double> derivatives, I elements) {
  __shared__ double local[8][8][8], weights[8][8];
  I element = blockIdx.x, x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  I node = ((element * 8 + z) * 8 + y) * 8 + x;
  local[z][y][x] = u[node];
  if (z == 0)
    weights[y][x] = derivatives[y * 8 + x];
  __syncthreads();
  double dx = 0, dy = 0, dz = 0;
  for (I k = 0; k < 8; k++) {
    dx += weights[x][k] * local[z][y][k];
    dy += weights[y][k] * local[z][k][x];
    dz += weights[z][k] * local[k][y][x];
  }
  along_x[node] = dx;
  along_y[node] = dy;
  along_z[node] = dz;
}
