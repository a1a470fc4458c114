#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<float> c, In<uint8_t> w, In<__half> scales, In<float> v, I rows, I columns) {
  I i = GLOBAL_ID(x), groups = (columns + 63) / 64;
  if (i >= rows)
    return;
  float sum = 0;
  for (I k = 0; k < columns; k++) {
    float weight = (w[i * columns + k] - 128) * float(scales[i * groups + k / 64]);
    sum += weight * v[k];
  }
  c[i] = sum;
}
