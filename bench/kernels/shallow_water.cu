#include "peer.h"

__device__ float flux(float q, float h) { return q * q / h + 4.905f * h * h; }

KERNEL(Out<float> h2, Out<float> hu2, Out<float> hv2, In<float> h, In<float> hu, In<float> hv,
       float r, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1) {
    I i = y * nx + x;
    float he = h[i + 1], hw = h[i - 1], hn = h[i + nx], hs = h[i - nx];
    float ue = hu[i + 1], uw = hu[i - 1], un = hu[i + nx], us = hu[i - nx];
    float ve = hv[i + 1], vw = hv[i - 1], vn = hv[i + nx], vs = hv[i - nx];
    h2[i] = 0.25f * (he + hw + hn + hs) - r * (ue - uw + vn - vs);
    hu2[i] = 0.25f * (ue + uw + un + us) -
             r * (flux(ue, he) - flux(uw, hw) + un * vn / hn - us * vs / hs);
    hv2[i] = 0.25f * (ve + vw + vn + vs) -
             r * (flux(vn, hn) - flux(vs, hs) + ue * ve / he - uw * vw / hw);
  }
}
