// Each kernel has a form that LLVM's optimiser gives to plain CUDA.
#define KERNEL extern "C" __attribute__((global)) void
#define ID(axis) int(blockIdx.axis * blockDim.axis + threadIdx.axis)
#include <__clang_cuda_builtin_vars.h>

KERNEL gather(int *__restrict__ y, const int *__restrict__ table, const int *__restrict__ keys) {
  y[ID(x)] = table[keys[ID(x)]];
}

// Its indices become shifts, and only they show that the two pointers are apart.
KERNEL swap_pairs(int *y, const int *x) {
  long i = ID(x);
  y[2 * i] = x[2 * i + 1];
  y[2 * i + 1] = x[2 * i];
}

// The clamp becomes `usub.sat`.
KERNEL behind(int *y, const int *x) {
  unsigned i = ID(x);
  y[i] = x[i] - x[i > 0 ? i - 1 : 0];
}

KERNEL relax(int *u, int colour, int rows, int columns) {
  int x = ID(x), y = ID(y), at = y * columns + x;
  if (x < 1 || x >= columns - 1 || y < 1 || y >= rows - 1)
    return;
  if ((x + y) % 2 == colour)
    u[at] += u[at - 1] + u[at + 1] + u[at - columns] + u[at + columns];
}

KERNEL sum(int *total, const int *x) { __atomic_fetch_add(total, x[ID(x)], __ATOMIC_RELAXED); }

extern __attribute__((shared)) int spare[];
KERNEL count_with_spare(int *__restrict__ bins, const unsigned char *keys) {
  spare[threadIdx.x] = keys[ID(x)];
  __syncthreads();
  __atomic_fetch_add(&bins[spare[threadIdx.x ^ 1]], 1, __ATOMIC_RELAXED);
}

KERNEL count(int *__restrict__ bins, const int *keys) {
  __atomic_fetch_add(&bins[keys[ID(x)]], 1, __ATOMIC_RELAXED);
}

struct Bin {
  int spare, count, total;
};

KERNEL count_in_structs(Bin *__restrict__ bins, const int *keys) {
  Bin *bin = bins + 100 + (keys[ID(x)] - 100);
  __atomic_fetch_add(&bin->count, 1, __ATOMIC_RELAXED);
  __atomic_fetch_add(&bin->total, 2, __ATOMIC_RELAXED);
}

extern "C" __attribute__((device)) int __nv_min(int, int), __nv_abs(int);
KERNEL clamp(int *y, const int *x, int last) { y[ID(x)] = __nv_abs(5 - x[__nv_min(ID(x), last)]); }

KERNEL count_bytes(int *bins, const unsigned char *keys) {
  __atomic_fetch_add(&bins[keys[ID(x)]], 1, __ATOMIC_RELAXED);
}

// CUDA's `atomicAdd` is this strong under clang.
KERNEL count_in_order(int *__restrict__ bins, const unsigned char *keys) {
  __atomic_fetch_add(&bins[keys[ID(x)]], 1, __ATOMIC_SEQ_CST);
}

KERNEL count_blocks(int *__restrict__ bins) {
  __atomic_fetch_add(&bins[blockIdx.y], 1, __ATOMIC_RELEASE);
}

KERNEL mixed_orders(int *total) {
  __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
  __atomic_fetch_add(total, 2, __ATOMIC_RELEASE);
}

KERNEL count_anywhere(int *bins, const int *keys) {
  __atomic_fetch_add(&bins[keys[ID(x)]], 1, __ATOMIC_RELAXED);
}
