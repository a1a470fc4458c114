#include "peer.h"

KERNEL(Out<float> c, In<float> px, In<float> py, In<float> field, I n, I ny, I nx) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  float sx = px[i], sy = py[i];
  int x = min(int(sx), int(nx) - 2), y = min(int(sy), int(ny) - 2);
  float fx = sx - x, fy = sy - y;
  I at = y * nx + x;
  float south = (1 - fx) * field[at] + fx * field[at + 1];
  float north = (1 - fx) * field[at + nx] + fx * field[at + nx + 1];
  c[i] = (1 - fy) * south + fy * north;
}
