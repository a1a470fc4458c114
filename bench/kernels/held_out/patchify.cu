#include "../peer.h"
#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

KERNEL(Out<__half> patches, In<__half> images, int side, I count, I channels, I ny, I nx) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= int(count * channels * ny * nx))
    return;
  int down = int(ny) / side, across = int(nx) / side;
  int channel = i % int(channels), pixel = i / int(channels), patch = pixel / (side * side);
  int x = patch % across * side + pixel % side;
  int y = patch / across % down * side + pixel / side % side;
  int image = patch / (across * down);
  patches[i] = images[((image * channels + channel) * ny + y) * nx + x];
}
