#include "../peer.h"

KERNEL(Out<double> c, In<double> band, In<double> v, double alpha, double beta, I n, I diagonals) {
  I row = GLOBAL_ID(x);
  if (row >= n)
    return;
  I reach = diagonals / 2, first = max(row - reach, I(0)), end = min(row + reach + 1, n);
  double sum = 0;
  for (I column = first; column < end; column++)
    sum += band[column * diagonals + reach + row - column] * v[column];
  c[row] = alpha * sum + beta * c[row];
}
