#include "../peer.h"

KERNEL(Out<float> forces, In<float> places, In<int> starts, In<int> others, In<float> rest_lengths,
       float stiffness, I n) {
  I node = GLOBAL_ID(x);
  if (node >= n)
    return;
  float x = places[2 * node], y = places[2 * node + 1], fx = 0, fy = 0;
  int first = starts[node], end = starts[node + 1];
  for (int link = first; link < end; link++) {
    I other = others[link];
    float dx = places[2 * other] - x, dy = places[2 * other + 1] - y;
    float length = fmaxf(sqrtf(dx * dx + dy * dy), 1e-6f);
    float pull = stiffness * (length - rest_lengths[link]) / length;
    fx += pull * dx;
    fy += pull * dy;
  }
  forces[2 * node] = fx;
  forces[2 * node + 1] = fy;
}
