#include "peer.h"

KERNEL(Out<float> below, In<float> above, In<uint8_t> winners, I planes, I ny, I nx) {
  I i = GLOBAL_ID(x), rows = (ny - 1) / 2, columns = (nx - 1) / 2;
  if (i >= planes * ny * nx)
    return;
  I x = i % nx, y = i / nx % ny, plane = i / nx / ny;
  I top = y < 3 ? 0 : (y - 3) / 2 + 1, bottom = min(y / 2 + 1, rows);
  I left = x < 3 ? 0 : (x - 3) / 2 + 1, right = min(x / 2 + 1, columns);
  float sum = 0;
  for (I row = top; row < bottom; row++)
    for (I column = left; column < right; column++) {
      I window = (plane * rows + row) * columns + column;
      if (winners[window] == (y - 2 * row) * 3 + (x - 2 * column))
        sum += above[window];
    }
  below[i] = sum;
}
