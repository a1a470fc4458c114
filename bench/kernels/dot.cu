#include "peer.h"

KERNEL(Out<double> total, In<double> a, In<double> b, I n) {
  I i = GLOBAL_ID(x);
  if (i < n)
    atomicAdd(total, a[i] * b[i]);
}
