#include "peer.h"

KERNEL(Out<float> c, In<float> u, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I p = nx + 4, i = (y + 2) * p + x + 2;
  float near = u[i - 1] + u[i + 1] + u[i - p] + u[i + p];
  float corners = u[i - p - 1] + u[i - p + 1] + u[i + p - 1] + u[i + p + 1];
  float far = u[i - 2] + u[i + 2] + u[i - 2 * p] + u[i + 2 * p];
  c[y * nx + x] = 20 * u[i] - 8 * near + 2 * corners + far;
}
