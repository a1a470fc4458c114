#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> c, In<__half> a, I images, I height, I width, I channels) {
  I i = GLOBAL_ID(x), ny = (height + 1) / 2, nx = (width + 1) / 2;
  if (i >= images * ny * nx * channels)
    return;
  I channel = i % channels, x = i / channels % nx, y = i / channels / nx % ny,
    image = i / channels / nx / ny;
  I top = max(2 * y - 1, I(0)), bottom = min(2 * y + 2, height);
  I left = max(2 * x - 1, I(0)), right = min(2 * x + 2, width);
  float most = -INFINITY;
  for (I row = top; row < bottom; row++)
    for (I column = left; column < right; column++)
      most = fmaxf(most, float(a[((image * height + row) * width + column) * channels + channel]));
  c[AT(image, y, x) * channels + channel] = most;
}
