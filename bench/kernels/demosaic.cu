#include "peer.h"

#define RAW(y, x) raw[(y) * nx + (x)]

KERNEL(Out<uint8_t> rgb, In<uint8_t> raw, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1)
    return;
  int here = RAW(y, x), across = RAW(y, x - 1) + RAW(y, x + 1),
      down = RAW(y - 1, x) + RAW(y + 1, x);
  bool is_red_row = (y & 1) == 0;
  int green, own, other; // a row has green and one colour of its own
  if ((x + y) & 1) {
    green = here;
    own = (across + 1) >> 1;
    other = (down + 1) >> 1;
  } else {
    int corners = RAW(y - 1, x - 1) + RAW(y - 1, x + 1) + RAW(y + 1, x - 1) + RAW(y + 1, x + 1);
    green = (across + down + 2) >> 2;
    own = here;
    other = (corners + 2) >> 2;
  }
  rgb[(y * nx + x) * 3] = is_red_row ? own : other;
  rgb[(y * nx + x) * 3 + 1] = green;
  rgb[(y * nx + x) * 3 + 2] = is_red_row ? other : own;
}
