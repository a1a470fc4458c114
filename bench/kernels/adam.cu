#include "peer.h"

KERNEL(Out<float> w, Out<float> m, Out<float> v, In<float> gradient, float rate, float beta1,
       float beta2, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  float g = gradient[i];
  float mean = m[i] = beta1 * m[i] + (1 - beta1) * g;
  float square = v[i] = beta2 * v[i] + (1 - beta2) * g * g;
  w[i] -= rate * mean / (sqrtf(square) + 1e-8f);
}
