#include "peer.h"

#define U(i, j) u[(j) * (nx + 4) + (i)]

__device__ double weight(double ideal, double curve, double slope) {
  double roughness = 1e-6 + 13.0 / 12 * curve * curve + 0.25 * slope * slope;
  return ideal / (roughness * roughness);
}

__device__ double face(double a, double b, double c, double d, double e) {
  double w0 = weight(0.1, a - 2 * b + c, a - 4 * b + 3 * c);
  double w1 = weight(0.6, b - 2 * c + d, b - d);
  double w2 = weight(0.3, c - 2 * d + e, 3 * c - 4 * d + e);
  return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) + w2 * (2 * c + 5 * d - e)) /
         (6 * (w0 + w1 + w2));
}

KERNEL(Out<double> east, Out<double> north, In<double> u, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= nx || y >= ny)
    return;
  I i = x + 2, j = y + 2;
  east[y * nx + x] = face(U(i - 2, j), U(i - 1, j), U(i, j), U(i + 1, j), U(i + 2, j));
  north[y * nx + x] = face(U(i, j - 2), U(i, j - 1), U(i, j), U(i, j + 1), U(i, j + 2));
}
