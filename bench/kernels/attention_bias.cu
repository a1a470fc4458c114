#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> biased, In<__half> scores, In<float> slopes, In<uint8_t> is_token, float scale,
       I sequences, I heads, I length) {
  I i = GLOBAL_ID(x);
  if (i >= sequences * heads * length * length)
    return;
  I key = i % length, query = i / length % length, head = i / (length * length) % heads,
    sequence = i / (length * length * heads);
  float score = float(scores[i]) * scale + slopes[head] * int(key - query);
  bool is_visible = (key <= query) & (is_token[sequence * length + key] != 0);
  biased[i] = is_visible ? score : -10000.f;
}
