// y = a x + y in CUDA, which clang compiles without the toolkit. docs/inputs.md has the commands.
#include <__clang_cuda_builtin_vars.h>

extern "C" __attribute__((global)) void saxpy(float *y, const float *x, float a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += a * x[i];
}
