#include "../peer.h"

KERNEL(Out<float> next, In<float> time, In<float> slowness, float spacing, I ny, I nx) {
  I x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1) {
    float across = fminf(time[y * nx + x - 1], time[y * nx + x + 1]);
    float along = fminf(time[(y - 1) * nx + x], time[(y + 1) * nx + x]);
    float crossing = slowness[y * nx + x] * spacing, gap = across - along, arrival;
    if (fabsf(gap) >= crossing)
      arrival = fminf(across, along) + crossing;
    else
      arrival = 0.5f * (across + along + sqrtf(2 * crossing * crossing - gap * gap));
    next[y * nx + x] = fminf(time[y * nx + x], arrival);
  }
}
