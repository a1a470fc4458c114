#include "peer.h"

__device__ float separation(float a, float b) {
  float direct = fabsf(a - b);
  return fminf(direct, 1 - direct);
}

__device__ float spline(float q) {
  if (q < 1)
    return 1 - 1.5f * q * q + 0.75f * q * q * q;
  float rest = 2 - q;
  return 0.25f * rest * rest * rest;
}

KERNEL(Out<float> density, In<float> particles, float h, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  float x = particles[4 * i], y = particles[4 * i + 1], z = particles[4 * i + 2], sum = 0;
  for (I j = 0; j < n; j++) {
    float dx = separation(x, particles[4 * j]), dy = separation(y, particles[4 * j + 1]),
          dz = separation(z, particles[4 * j + 2]);
    float squared = dx * dx + dy * dy + dz * dz;
    if (squared < 4 * h * h)
      sum += particles[4 * j + 3] * spline(sqrtf(squared) / h);
  }
  density[i] = sum / (3.14159265f * h * h * h);
}
