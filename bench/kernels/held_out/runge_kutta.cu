#include "../peer.h"

KERNEL(Out<double> next, Out<double> error, In<double> state, In<double> k1, In<double> k2,
       In<double> k3, In<double> k4, double dt, double absolute, double relative, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  next[i] = state[i] + dt * (2.0 / 9 * k1[i] + 1.0 / 3 * k2[i] + 4.0 / 9 * k3[i]);
  double estimate = dt * (-5.0 / 72 * k1[i] + 1.0 / 12 * k2[i] + 1.0 / 9 * k3[i] - 0.125 * k4[i]);
  error[i] = estimate / (absolute + relative * fmax(fabs(state[i]), fabs(next[i])));
}
