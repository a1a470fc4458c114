#include "../peer.h"

KERNEL(Out<float> field, In<float> probes, In<float> places, In<float> currents, float core_squared,
       I n, I elements) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  float bx = 0, by = 0, bz = 0;
  for (I j = 0; j < elements; j++) {
    float dx = probes[3 * i] - places[3 * j];
    float dy = probes[3 * i + 1] - places[3 * j + 1];
    float dz = probes[3 * i + 2] - places[3 * j + 2];
    float squared = dx * dx + dy * dy + dz * dz + core_squared;
    float falloff = 1 / (squared * sqrtf(squared));
    float jx = currents[3 * j], jy = currents[3 * j + 1], jz = currents[3 * j + 2];
    bx += (jy * dz - jz * dy) * falloff;
    by += (jz * dx - jx * dz) * falloff;
    bz += (jx * dy - jy * dx) * falloff;
  }
  field[3 * i] = bx;
  field[3 * i + 1] = by;
  field[3 * i + 2] = bz;
}
