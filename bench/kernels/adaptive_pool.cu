#include "peer.h"

KERNEL(Out<float> pooled, In<float> a, I planes, I height, I width, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), plane = GLOBAL_ID(z);
  if (x >= nx || y >= ny || plane >= planes)
    return;
  I top = y * height / ny, bottom = ((y + 1) * height + ny - 1) / ny;
  I left = x * width / nx, right = ((x + 1) * width + nx - 1) / nx;
  float sum = 0;
  for (I row = top; row < bottom; row++)
    for (I column = left; column < right; column++)
      sum += a[(plane * height + row) * width + column];
  pooled[AT(plane, y, x)] = sum / int((bottom - top) * (right - left));
}
