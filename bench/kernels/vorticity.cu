#include "peer.h"

KERNEL(Out<float> curl_x, Out<float> curl_y, Out<float> curl_z, In<float> u, In<float> v,
       In<float> w, In<float> weights, I nz, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  if (x >= nx || y >= ny || z >= nz)
    return;
  I row = nx + 6, plane = (ny + 6) * row, i = (z + 3) * plane + (y + 3) * row + x + 3;
  float about_x = 0, about_y = 0, about_z = 0;
  for (I r = 1; r <= 3; r++) {
    float weight = weights[r - 1];
    about_x += weight * ((w[i + r * row] - w[i - r * row]) - (v[i + r * plane] - v[i - r * plane]));
    about_y += weight * ((u[i + r * plane] - u[i - r * plane]) - (w[i + r] - w[i - r]));
    about_z += weight * ((v[i + r] - v[i - r]) - (u[i + r * row] - u[i - r * row]));
  }
  curl_x[AT(z, y, x)] = about_x;
  curl_y[AT(z, y, x)] = about_y;
  curl_z[AT(z, y, x)] = about_z;
}
