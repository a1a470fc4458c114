#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> mapped, In<__half> scene, In<float> correction, float exposure, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I pixel = (y * nx + x) * 4;
  float red = scene[pixel], green = scene[pixel + 1], blue = scene[pixel + 2];
  for (I channel = 0; channel < 3; channel++) {
    float mixed = correction[3 * channel] * red + correction[3 * channel + 1] * green +
                  correction[3 * channel + 2] * blue;
    float light = exposure * fmaxf(mixed, 0);
    mapped[pixel + channel] = light / (1 + light);
  }
  mapped[pixel + 3] = scene[pixel + 3];
}
