#include "lowering/optimize/tile_ids.h"

#include "dialects/clone.h"

Value digit(Builder *b, Value number, int unit, int base) {
  int64_t known = 0;
  if (base == 1 || constant_int(number, &known))
    return index_constant(b, known / unit % base);
  return binary(b, "arith.remui", binary(b, "arith.divui", number, index_constant(b, unit)),
                index_constant(b, base));
}

void find_firsts(Coarsening *co, Builder *b, const Value *in_block) {
  const Tile *tile = &co->plan->tile;
  for (int axis = 0; axis < 3; axis++) {
    int64_t repeats = axis ? 1 : tile->repeats;
    Value position;
    if (in_block || repeats > 1) {
      Value block = gpu_id(b, "gpu.block_id", axis);
      position = muli(b, block, index_constant(b, co->plan->block[axis] * repeats));
      position = addi(b, position, in_block ? in_block[axis] : gpu_id(b, "gpu.thread_id", axis));
    } else {
      position = gpu_id(b, id_op_name(tile->kind), axis);
    }
    co->firsts[axis] = muli(b, position, index_constant(b, tile->size[axis]));
  }
}

// Copies go row by row: two stores that share a sector cost far less when one follows the other.
void map_ids(const Coarsening *co, Builder *b, Value copy, Map *map, Map *earlier) {
  const Tile *tile = &co->plan->tile;
  for (int axis = 0, unit = 1; axis < 3; unit *= tile->size[axis++]) {
    Value offset = digit(b, copy, unit, tile->size[axis]);
    if (axis == 0) {
      Value repeat = digit(b, copy, tile->size[0], tile->repeats);
      offset =
          addi(b, offset,
               muli(b, repeat, index_constant(b, (int64_t)co->plan->block[0] * tile->size[0])));
      unit = tile->repeats;
    }
    int64_t known = -1;
    constant_int(offset, &known);
    const void *key = (const char *)co + known * 3 + axis; // one for each axis and offset
    if (known < 0 || !map_get(earlier, key))
      map_set(earlier, key, addi(b, co->firsts[axis], offset).ptr);
    EACH (read, co->reads[axis])
      map_value(map, result(*read, 0), (Value){map_get(earlier, key)});
  }
}
