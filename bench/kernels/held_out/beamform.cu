#include "../peer.h"

KERNEL(Out<float> beams, In<float> weights, In<float> signals, I ny, I nx, I antennas) {
  I sample = GLOBAL_ID(x), beam = GLOBAL_ID(y);
  if (sample >= nx || beam >= ny)
    return;
  float real = 0, imaginary = 0;
  for (I k = 0; k < antennas; k++) {
    I w = 2 * (beam * antennas + k), s = 2 * (k * nx + sample);
    float weight_re = weights[w], weight_im = weights[w + 1];
    float signal_re = signals[s], signal_im = signals[s + 1];
    real += weight_re * signal_re + weight_im * signal_im;
    imaginary += weight_re * signal_im - weight_im * signal_re;
  }
  beams[2 * (beam * nx + sample)] = real;
  beams[2 * (beam * nx + sample) + 1] = imaginary;
}
