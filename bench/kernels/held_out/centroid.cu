#include "../peer.h"

KERNEL(Out<double> moments, In<float> image, float threshold, I ny, I nx) {
  int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  float pixel = image[y * nx + x];
  if (pixel > threshold) {
    double mass = pixel;
    atomicAdd(&moments[0], mass);
    atomicAdd(&moments[1], mass * x);
    atomicAdd(&moments[2], mass * y);
  }
}
