#include "../peer.h"

KERNEL(Out<float> px, Out<float> py, In<float> vx, In<float> vy, In<float> modulus,
       In<float> damping_x, In<float> damping_y, float dt, I ny, I nx) {
  const float w1 = 1.1962891f, w2 = -0.079752604f, w3 = 0.0095703125f, w4 = -0.00069754464f;
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), i = y * nx + x;
  if (x < 4 || x >= nx - 3 || y < 4 || y >= ny - 3)
    return;
  float dvx = w1 * (vx[i] - vx[i - 1]) + w2 * (vx[i + 1] - vx[i - 2]) +
              w3 * (vx[i + 2] - vx[i - 3]) + w4 * (vx[i + 3] - vx[i - 4]);
  float dvy = w1 * (vy[i] - vy[i - nx]) + w2 * (vy[i + nx] - vy[i - 2 * nx]) +
              w3 * (vy[i + 2 * nx] - vy[i - 3 * nx]) + w4 * (vy[i + 3 * nx] - vy[i - 4 * nx]);
  float gain = dt * modulus[i], loss_x = damping_x[x], loss_y = damping_y[y];
  px[i] = ((1 - loss_x) * px[i] - gain * dvx) / (1 + loss_x);
  py[i] = ((1 - loss_y) * py[i] - gain * dvy) / (1 + loss_y);
}
