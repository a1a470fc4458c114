#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> c, In<__half> a, In<float> scale, In<float> shift, int pixels, I images,
       I channels) {
  I i = GLOBAL_ID(x);
  if (i >= images * channels * pixels)
    return;
  I channel = i / pixels % channels;
  c[i] = fmaxf(float(a[i]) * scale[channel] + shift[channel], 0);
}
