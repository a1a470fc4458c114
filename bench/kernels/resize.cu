#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> c, In<uint8_t> a, float scale, I ny, I nx, I height, I width) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  float sx = (int(x) + 0.5f) * scale - 0.5f, sy = (int(y) + 0.5f) * scale - 0.5f;
  int column = sx, row = sy;
  float fx = sx - column, fy = sy - row;
  I x0 = column, y0 = row, x1 = min(x0 + 1, width - 1), y1 = min(y0 + 1, height - 1);
  for (I k = 0; k < 3; k++) {
    float top = (1 - fx) * a[(y0 * width + x0) * 3 + k] + fx * a[(y0 * width + x1) * 3 + k];
    float bottom = (1 - fx) * a[(y1 * width + x0) * 3 + k] + fx * a[(y1 * width + x1) * 3 + k];
    c[AT(k, y, x)] = ((1 - fy) * top + fy * bottom) * (1.f / 255);
  }
}
