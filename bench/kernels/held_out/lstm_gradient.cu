#include "../peer.h"

KERNEL(Out<float> d_gates, Out<float> d_cell, In<float> gates, In<float> old_cell, In<float> cell,
       In<float> d_hidden, I rows, I width) {
  I i = GLOBAL_ID(x);
  if (i >= rows * width)
    return;
  I first = i / width * 4 * width + i % width;
  float input = gates[first], forget = gates[first + width];
  float candidate = gates[first + 2 * width], output = gates[first + 3 * width];
  float squashed = tanhf(cell[i]), from_above = d_hidden[i];
  float total = d_cell[i] + from_above * output * (1 - squashed * squashed);
  d_gates[first] = total * candidate * input * (1 - input);
  d_gates[first + width] = total * old_cell[i] * forget * (1 - forget);
  d_gates[first + 2 * width] = total * input * (1 - candidate * candidate);
  d_gates[first + 3 * width] = from_above * squashed * output * (1 - output);
  d_cell[i] = total * forget;
}
