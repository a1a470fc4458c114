#include "peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

__device__ float block_total(float *partial, float mine) {
  I t = threadIdx.x;
  partial[t] = mine;
  __syncthreads();
  for (I reach = 128; reach > 0; reach /= 2) {
    if (t < reach)
      partial[t] += partial[t + reach];
    __syncthreads();
  }
  float total = partial[0];
  __syncthreads(); // the next call overwrites the total
  return total;
}

KERNEL(Out<__half> normed, In<__half> a, In<float> gain, In<float> bias, I rows, I width) {
  __shared__ float partial[256];
  I row = blockIdx.x, t = threadIdx.x;
  float count = int(width), sum = 0, squares = 0;
  for (I x = t; x < width; x += 256)
    sum += float(a[row * width + x]);
  float mean = block_total(partial, sum) / count;
  for (I x = t; x < width; x += 256) {
    float gap = float(a[row * width + x]) - mean;
    squares += gap * gap;
  }
  float scale = 1 / sqrtf(block_total(partial, squares) / count + 1e-5f);
  for (I x = t; x < width; x += 256)
    normed[row * width + x] = (float(a[row * width + x]) - mean) * scale * gain[x] + bias[x];
}
