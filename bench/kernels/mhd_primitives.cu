#include "peer.h"

__device__ double squared_length(double x, double y, double z) { return x * x + y * y + z * z; }

KERNEL(Out<double> vx, Out<double> vy, Out<double> vz, Out<double> pressure, Out<double> speed,
       In<double> density, In<double> mx, In<double> my, In<double> mz, In<double> energy,
       In<double> bx, In<double> by, In<double> bz, double gamma, double least_pressure, I n) {
  I i = GLOBAL_ID(x);
  if (i >= n)
    return;
  double rho = density[i], volume = 1 / rho;
  double u = mx[i] * volume, v = my[i] * volume, w = mz[i] * volume;
  double flow_squared = squared_length(u, v, w),
         field_squared = squared_length(bx[i], by[i], bz[i]);
  double internal = energy[i] - 0.5 * (rho * flow_squared + field_squared);
  double p = fmax((gamma - 1) * internal, least_pressure);
  vx[i] = u;
  vy[i] = v;
  vz[i] = w;
  pressure[i] = p;
  speed[i] = sqrt(flow_squared) + sqrt((gamma * p + field_squared) * volume);
}
