#include "lowering/decide/shape_block.h"

#include "lowering/decide/access_patterns.h"
#include "lowering/decide/row_alignment.h"
#include "runtime/device.h"

enum { BLOCK_THREADS = 256, FEWEST_BLOCKS = 256, LONG_ROW_BYTES = 512, SHALLOW = 4 };

// The power of two, `most` at most, that covers the tiles along an axis.
static int threads_along(Variant *v, int axis, int span, int most) {
  int threads = most;
  while (threads > 1 && !prefer(v, "%s > %d", v->grid[axis], threads / 2 * span))
    threads /= 2;
  return threads;
}

static int lanes_along_x(const Workload *work, const Plan *plan) {
  const Tile *tile = &plan->tile;
  bool is_square = (work->has_loop && tile->size[0] * tile->repeats > 1) || mostly_gathers(work);
  int lanes = is_crosswise(work) && tile->size[0] > 1 ? 8 : is_square ? 16 : WARP_THREADS;
  if (tile->size[0] == 1 && !work->has_loop && has_staggered_stores(work))
    return BLOCK_THREADS;
  // Where rows do not start at cache lines, each block ends its own in the middle of one. Such a
  // store costs as much as several whole lines, so the block's rows should be long.
  const Access *leader = leading_access(work);
  if (!leader || !leader->is_store || plan->skew.sum || (work->has_loop && !leader->loop_depth) ||
      has_rows_of_whole_lines(work, leader))
    return lanes;
  int64_t wanted = is_crosswise(work) ? LONG_ROW_BYTES / 2 : LONG_ROW_BYTES;
  while (2 * leader->bytes * lanes * tile->size[0] * tile->repeats <= wanted)
    lanes *= 2;
  return lanes;
}

void shape_block(const Workload *work, Plan *plan) {
  Variant *v = work->in->v;
  const Tile *tile = &plan->tile;
  bool is_heavy = copies_in(tile) > 4 && cost_of(work, tile, true).live_words > FEW_WORDS;
  int total = BLOCK_THREADS / (plan->masks_edges ? 4 : is_heavy || plan->stages_rows ? 2 : 1);
  // A few long threads are spread over all multiprocessors.
  while (work->has_loop && total > WARP_THREADS &&
         !prefer(v, "%s >= %d", thread_count(v), FEWEST_BLOCKS * total * copies_in(tile)))
    total /= 2;

  int most[3] = {is_flat(v) ? total : MIN(total, lanes_along_x(work, plan)), total, MAX_BLOCK_Z};
  // Blocks run z last, so a short z that shares data is better within one.
  bool is_shallow = !is_flat(v) && prefer(v, "%s <= %d", v->grid[2], SHALLOW * tile->size[2]);
  for (int turn = 0; turn < 3; turn++) {
    int axis = is_shallow && turn ? 3 - turn : turn;
    int span = tile->size[axis] * (axis ? 1 : tile->repeats);
    plan->block[axis] = threads_along(v, axis, span, MIN(most[axis], total));
    total /= plan->block[axis];
  }
  if (total > 1 && plan->block[0] == most[0])
    plan->block[0] = threads_along(v, 0, tile->size[0] * tile->repeats, total * plan->block[0]);
}
