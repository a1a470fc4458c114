#include "peer.h"

KERNEL(Out<float> c, In<float> table, In<float> means, I samples, I n) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (y >= n || x > y)
    return;
  float mean_x = means[x], mean_y = means[y], sum = 0;
  for (I sample = 0; sample < samples; sample++)
    sum += (table[sample * n + x] - mean_x) * (table[sample * n + y] - mean_y);
  float estimate = sum / int(samples - 1);
  c[y * n + x] = estimate;
  c[x * n + y] = estimate;
}
