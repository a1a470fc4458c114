#include "peer.h"

KERNEL(Out<float> estimates, In<float> queries, In<float> known, In<float> values, float sharpness,
       I n, I m, I features) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  float sum = 0, weights = 0;
  for (I j = 0; j < m; j++) {
    float squared = 0;
    for (I k = 0; k < features; k++) {
      float gap = queries[i * features + k] - known[j * features + k];
      squared += gap * gap;
    }
    float weight = expf(-sharpness * squared);
    sum += weight * values[j];
    weights += weight;
  }
  estimates[i] = sum / weights;
}
