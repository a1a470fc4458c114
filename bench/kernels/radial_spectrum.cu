#include "peer.h"

KERNEL(Out<double> power, In<double> modes, I ny, I nx, I shells) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  int kx = x <= nx / 2 ? x : x - nx, ky = y <= ny / 2 ? y : y - ny;
  // In f32, the last bits of the root would decide the shell of some modes.
  I shell = int(sqrt(double(kx * kx + ky * ky)) + 0.5);
  if (shell < shells) {
    double real = modes[2 * (y * nx + x)], imaginary = modes[2 * (y * nx + x) + 1];
    atomicAdd(&power[shell], real * real + imaginary * imaginary);
  }
}
