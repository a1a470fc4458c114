#include "../peer.h"

#define COARSE(x, y, z) coarse[((z) * (ny / 2 + 1) + (y)) * (nx / 2 + 1) + (x)]

KERNEL(Out<double> fine, In<double> coarse, I nz, I ny, I nx) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  // Along an axis where the point lies on the coarse grid, both neighbours are the same.
  int west = x / 2, east = (x + 1) / 2, south = y / 2, north = (y + 1) / 2;
  int down = z / 2, up = (z + 1) / 2;
  double below = COARSE(west, south, down) + COARSE(east, south, down) + COARSE(west, north, down) +
                 COARSE(east, north, down);
  double above = COARSE(west, south, up) + COARSE(east, south, up) + COARSE(west, north, up) +
                 COARSE(east, north, up);
  fine[AT(z, y, x)] += 0.125 * (below + above);
}
