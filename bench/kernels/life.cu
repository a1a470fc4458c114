#include "peer.h"

KERNEL(Out<uint8_t> next, In<uint8_t> a, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I w = x == 0 ? nx - 1 : x - 1, e = x + 1 == nx ? 0 : x + 1;
  I s = y == 0 ? ny - 1 : y - 1, n = y + 1 == ny ? 0 : y + 1;
  uint8_t count = a[s * nx + w] + a[s * nx + x] + a[s * nx + e] + a[y * nx + w] + a[y * nx + e] +
                  a[n * nx + w] + a[n * nx + x] + a[n * nx + e];
  next[y * nx + x] = count == 2 ? a[y * nx + x] : count == 3;
}
