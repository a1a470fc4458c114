#include "../peer.h"

KERNEL(Out<int> counts, In<uint8_t> image, int dy, int dx, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), other_x = x + dx, other_y = y + dy;
  if (other_x < nx && other_y < ny) {
    int first = image[y * nx + x], second = image[other_y * nx + other_x];
    atomicAdd(&counts[first * 256 + second], 1);
  }
}
