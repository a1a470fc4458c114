#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> c, In<__half> a, In<float> cosines, In<float> sines, I tokens, I heads,
       I pairs) {
  I i = GLOBAL_ID(x), width = 2 * pairs;
  if (i >= tokens * heads * width)
    return;
  I d = i % width, head = i / width % heads, token = i / width / heads;
  I at = (token * heads + head) * width + d, angle = token * pairs + d % pairs;
  float partner = d < pairs ? -float(a[at + pairs]) : float(a[at - pairs]);
  c[at] = float(a[at]) * cosines[angle] + partner * sines[angle];
}
