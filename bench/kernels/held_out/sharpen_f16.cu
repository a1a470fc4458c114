#include "../peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

#define PIXEL(y, x) float(image[((y) * nx + (x)) * 3 + channel])

KERNEL(Out<__half> sharp, In<__half> image, float amount, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I left = max(x - 1, I(0)), right = min(x + 1, nx - 1);
  I up = max(y - 1, I(0)), down = min(y + 1, ny - 1);
  for (I channel = 0; channel < 3; channel++) {
    float centre = PIXEL(y, x);
    float around = PIXEL(y, left) + PIXEL(y, right) + PIXEL(up, x) + PIXEL(down, x);
    float boosted = centre + amount * (centre - 0.25f * around);
    sharp[(y * nx + x) * 3 + channel] = fminf(fmaxf(boosted, 0), 1);
  }
}
