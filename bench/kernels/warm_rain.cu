#include "peer.h"

KERNEL(Out<float> temperature, Out<float> vapour, Out<float> cloud, Out<float> rain,
       Out<float> heating, In<float> pressure, float dt, I nz, I ny, I nx) {
  const float kelvin_per_gram = 2.49f, freezing = 273;
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  I i = AT(z, y, x);
  float t = temperature[i], gas = vapour[i], droplets = cloud[i], shifted = t - 36;
  float saturated = 3800 / pressure[z] * expf(17.27f * (t - freezing) / shifted);
  float excess = (gas - saturated) / (1 + kelvin_per_gram * saturated * 4093 / (shifted * shifted));
  float condensed = fmaxf(excess, -droplets);
  droplets += condensed;
  if (droplets > 1) {
    float fallen = 0.001f * dt * (droplets - 1);
    rain[i] += fallen;
    droplets -= fallen;
  }
  float warming = kelvin_per_gram * condensed;
  temperature[i] = t + warming;
  vapour[i] = gas - condensed;
  cloud[i] = droplets;
  heating[i] = warming / dt;
}
