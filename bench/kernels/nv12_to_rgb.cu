#include "peer.h"

__device__ uint8_t to_byte(int fixed) { return min(max((fixed + 128) >> 8, 0), 255); }

KERNEL(Out<uint8_t> rgb, In<uint8_t> luma, In<uint8_t> chroma, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I i = y * nx + x, pair = y / 2 * ((nx + 1) / 2) + x / 2;
  int light = 298 * (luma[i] - 16), u = chroma[2 * pair] - 128, v = chroma[2 * pair + 1] - 128;
  rgb[3 * i] = to_byte(light + 409 * v);
  rgb[3 * i + 1] = to_byte(light - 100 * u - 208 * v);
  rgb[3 * i + 2] = to_byte(light + 516 * u);
}
