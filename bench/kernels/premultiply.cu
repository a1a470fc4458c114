#include "peer.h"

KERNEL(Out<uint8_t> c, In<uint8_t> a, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  uint8_t alpha = a[4 * i + 3];
  for (I k = 0; k < 3; k++)
    c[4 * i + k] = (a[4 * i + k] * alpha + 127) / 255;
  c[4 * i + 3] = alpha;
}
