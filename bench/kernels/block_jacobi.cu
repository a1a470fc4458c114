#include "peer.h"

KERNEL(Out<double> solution, In<double> inverses, In<double> residual, double damping, I blocks,
       I order) {
  I i = GLOBAL_ID(x);
  if (i >= blocks * order)
    return;
  I block = i / order, row = i % order;
  double sum = 0;
  for (I column = 0; column < order; column++)
    sum += inverses[(block * order + column) * order + row] * residual[block * order + column];
  solution[i] += damping * sum;
}
