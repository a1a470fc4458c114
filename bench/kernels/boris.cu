#include "peer.h"

KERNEL(Out<double> x, Out<double> y, Out<double> z, Out<double> vx, Out<double> vy, Out<double> vz,
       In<double> ex, In<double> ey, In<double> ez, double kick, double t, double dt, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  double ax = kick * ex[i], ay = kick * ey[i];
  double ux = vx[i] + ax, uy = vy[i] + ay;
  double s = 2 * t / (1 + t * t);
  double px = ux + uy * t, py = uy - ux * t;
  double wx = ux + py * s + ax, wy = uy - px * s + ay, wz = vz[i] + 2 * kick * ez[i];
  vx[i] = wx;
  vy[i] = wy;
  vz[i] = wz;
  x[i] += dt * wx;
  y[i] += dt * wy;
  z[i] += dt * wz;
}
