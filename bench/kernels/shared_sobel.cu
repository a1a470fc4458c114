#include "peer.h"

KERNEL(Out<uint8_t> edges, In<uint8_t> a, I ny, I nx) {
  __shared__ uint8_t tile[18][18];
  I tx = threadIdx.x, ty = threadIdx.y, left = I(blockIdx.x) * 16, top = I(blockIdx.y) * 16;
  for (I slot = ty * 16 + tx; slot < 18 * 18; slot += 256) {
    I row = slot / 18, column = slot % 18;
    I from_y = min(max(top + row - 1, I(0)), ny - 1),
      from_x = min(max(left + column - 1, I(0)), nx - 1);
    tile[row][column] = a[from_y * nx + from_x];
  }
  __syncthreads();
  I x = left + tx, y = top + ty;
  if (x >= nx || y >= ny)
    return;
  int north_west = tile[ty][tx], north = tile[ty][tx + 1], north_east = tile[ty][tx + 2];
  int west = tile[ty + 1][tx], east = tile[ty + 1][tx + 2];
  int south_west = tile[ty + 2][tx], south = tile[ty + 2][tx + 1],
      south_east = tile[ty + 2][tx + 2];
  int across = north_east + 2 * east + south_east - (north_west + 2 * west + south_west);
  int down = south_west + 2 * south + south_east - (north_west + 2 * north + north_east);
  edges[y * nx + x] = min(abs(across) + abs(down), 255);
}
