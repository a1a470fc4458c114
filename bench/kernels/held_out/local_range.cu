#include "../peer.h"

KERNEL(Out<uint8_t> spread, In<uint8_t> image, I ny, I nx) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  int darkest = 255, brightest = 0;
  for (int dy = -2; dy < 3; dy++)
    for (int dx = -2; dx < 3; dx++) {
      int row = y + dy, column = x + dx;
      if (row >= 0 && row < ny && column >= 0 && column < nx) {
        int pixel = image[row * nx + column];
        darkest = min(darkest, pixel);
        brightest = max(brightest, pixel);
      }
    }
  spread[y * nx + x] = brightest - darkest;
}
