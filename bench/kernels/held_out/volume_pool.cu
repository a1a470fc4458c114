#include "../peer.h"

KERNEL(Out<float> pooled, In<float> volume, I depth, I height, I width) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y), z = GLOBAL_ID(z);
  I nz = (depth + 1) / 2, ny = (height + 1) / 2, nx = (width + 1) / 2;
  if (x >= nx || y >= ny || z >= nz)
    return;
  I front = max(2 * z - 1, I(0)), back = min(2 * z + 2, depth);
  I top = max(2 * y - 1, I(0)), bottom = min(2 * y + 2, height);
  I left = max(2 * x - 1, I(0)), right = min(2 * x + 2, width);
  float squares = 0;
  for (I k = front; k < back; k++)
    for (I j = top; j < bottom; j++)
      for (I i = left; i < right; i++) {
        float voxel = volume[(k * height + j) * width + i];
        squares += voxel * voxel;
      }
  float count = int((back - front) * (bottom - top) * (right - left));
  pooled[AT(z, y, x)] = sqrtf(squares / count);
}
