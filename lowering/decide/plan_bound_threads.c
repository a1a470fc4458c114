// The plan for threads that work together. A tile within the block lets them share what they load
// from shared memory, or load it wide. Merging blocks keeps more loads in flight.
#include "dialects/effects.h"
#include "lowering/analysis/freedom.h"
#include "lowering/analysis/shared_memory.h"
#include "lowering/decide/access_patterns.h"
#include "runtime/device.h"

#include <stdlib.h>

enum {
  FEWEST_BLOCKS = 512,
  MOST_MERGED_BLOCKS = 8,        // each has addresses of its own, which take registers
  MOST_MERGED_BYTES = 40 * 1024, // of shared memory, so that several blocks fit a multiprocessor
  BYTES_IN_FLIGHT = 32,
  STORE_WEIGHT = 3, // of a line that is written in part, against one that is read so
  MOST_WORDS = 40,  // a block of 1,024 threads has 64 registers for each
};

static const double WORTHWHILE = 0.85;

// The copies of a tile meet a barrier once, so each loop around one must be shared as it is.
static Op barrier_obstacle(Indices *in) {
  EACH (barrier, ops_in(in->v->arena, in->v->entry, "gpu.barrier"))
    for (Op outer = parent_op(*barrier); !is_function(outer); outer = parent_op(outer)) {
      if (!is_op(outer, "scf.if") && !is_op(outer, "scf.for"))
        return outer;
      for (int bound = 0; is_op(outer, "scf.for") && bound < 3; bound++)
        if (!is_analysed(type_of(operand(outer, bound))) ||
            !is_invariant(form_of(in, operand(outer, bound))) ||
            integer_bits(type_of(operand(outer, bound))) < 32)
          return outer;
    }
  return (Op){};
}

static bool divides_block(Variant *v, const Tile *tile) {
  for (int axis = 0; axis < 3; axis++)
    if (peek(v, "%s %% %d", v->block[axis], tile->size[axis]) != 0)
      return false;
  return true;
}

static bool has_room_for(Variant *v, int copies, int fewest_in_block) {
  return block_threads(v) / copies >= fewest_in_block && has_threads_for(v, copies);
}

// Such a block loads nothing for most of its life, so it needs more threads and more loads.
static bool waits_often(Variant *v) { return ops_in(v->arena, v->entry, "gpu.barrier").count > 2; }

// A tile along x pays only if every access that follows x becomes a wide one.
static Tile tile_for_width(const Workload *work) {
  Indices *in = work->in;
  Tile one = {THREAD_ID, {1, 1, 1}, 1}, tile = {THREAD_ID, {WIDEST_ACCESS, 1, 1}, 1};
  Form x = atom_form(&in->algebra, id_atom(in, THREAD_ID, 0));
  EACH (access, work->accesses)
    tile.size[0] = (int)MIN(tile.size[0], MAX(1, WIDEST_ACCESS / access->bytes));
  if (waits_often(in->v))
    tile.size[0] = MIN(tile.size[0], 2);
  while (tile.size[0] > 1 &&
         !(divides_block(in->v, &tile) && has_room_for(in->v, tile.size[0], 2 * WARP_THREADS)))
    tile.size[0] /= 2;
  if (tile.size[0] == 1 || !is_affordable(work, &tile, (Cost){}, MOST_WORDS))
    return one;
  EACH (access, work->accesses) {
    Form start, stride = divide_form(&in->algebra, access->address, x, &start);
    if (!is_geometric(subtract_forms(&in->algebra, start, form_of(in, access->base))) ||
        mentions(start, MINIMUM) || mentions(start, MAXIMUM) || mentions(start, QUOTIENT))
      return one;
    if (!same_form(stride, CONSTANT_FORM(0)) &&
        (!same_form(stride, CONSTANT_FORM(access->bytes)) ||
         address_residue(in, access, start, tile.size[0] * access->bytes) < 0))
      return one;
  }
  return tile;
}

static Tile tile_for_reuse(const Workload *work) {
  Variant *v = work->in->v;
  Tile tile = {THREAD_ID, {1, 1, 1}, 1};
  while (has_room_for(v, 2 * copies_in(&tile), work->has_loop ? WARP_THREADS : 2 * WARP_THREADS)) {
    Tile best = tile;
    double least = cost_of(work, &tile, false).accesses * WORTHWHILE;
    for (int axis = 2; axis >= 0; axis--) {
      Tile larger = tile;
      larger.size[axis] *= 2;
      Cost cost = cost_of(work, &larger, false);
      if (cost.accesses < least && !(work->unshared_loops & (1U << axis)) &&
          divides_block(v, &larger) && is_affordable(work, &larger, cost, 8 * MOST_WORDS)) {
        best = larger;
        least = cost.accesses;
      }
    }
    if (copies_in(&best) == copies_in(&tile))
      break;
    tile = best;
  }
  return tile;
}

static Tile tile_within(const Workload *work) {
  if (work->has_loop)
    return tile_for_reuse(work);
  Tile wide = tile_for_width(work);
  return copies_in(&wide) > 1 || waits_often(work->in->v) ? wide : tile_for_reuse(work);
}

// How much of the work lies in rows that a merged block ends early, and so shares with another.
static double share_in_short_rows(const Workload *work, const Tile *tile) {
  double total = 0;
  EACH (access, work->accesses) {
    int64_t run = llabs(stride_along(access, work->middle, THREAD_ID, 0)) *
                  peek(work->in->v, "%s", work->in->v->block[0]);
    if (access->space != SPACE_GLOBAL || !run)
      continue;
    int blocks = 1;
    for (int axis = 0; axis < 3; axis++)
      if (llabs(stride_along(access, work->middle, BLOCK_ID, axis)) == run)
        blocks = tile->size[axis];
    total += (access->is_store ? STORE_WEIGHT : 1) / (double)(run * blocks);
  }
  return total;
}

// What a thread loads before it first waits for the others, without halos and other extras.
static int64_t bytes_before_wait(const Workload *work) {
  int64_t bytes = 0;
  EACH (access, work->accesses) {
    if (access->space == SPACE_SHARED && bytes)
      break;
    if (access->space == SPACE_GLOBAL && !access->is_store && access->loop_depth == 0 &&
        SAME(mlirOperationGetBlock(access->op), mlirOperationGetBlock(work->accesses.items[0].op)))
      bytes += access->bytes;
  }
  return bytes;
}

static Tile merged_blocks(Indices *in, int copies_within) {
  Variant *v = in->v;
  Workload work = workload_of(in, BLOCK_ID);
  Tile tile = {BLOCK_ID, {1, 1, 1}, 1};
  int64_t loaded = bytes_before_wait(&work) * copies_within;
  while (loaded && copies_in(&tile) < MOST_MERGED_BLOCKS &&
         loaded * copies_in(&tile) <
             BYTES_IN_FLIGHT * (waits_often(v) && copies_within > 1 ? 2L : 1)) {
    Tile best = tile;
    int blocks = 2 * copies_in(&tile);
    for (int axis = 0; axis < 3; axis++) {
      Tile larger = tile;
      larger.size[axis] *= 2;
      Tile all = larger;
      all.repeats = copies_within;
      if ((copies_in(&best) < blocks ||
           share_in_short_rows(&work, &larger) < share_in_short_rows(&work, &best)) &&
          !(work.unshared_loops & (1U << axis)) &&
          is_affordable(&work, &all, (Cost){0, work.carried_words * blocks}, MOST_WORDS) &&
          shared_bytes_in(v->arena, v->entry) * blocks <= MOST_MERGED_BYTES &&
          prefer(v, "%s >= %d", v->grid[axis], larger.size[axis]) &&
          prefer(v, "(%s) * (%s) * (%s) >= %d", v->grid[0], v->grid[1], v->grid[2],
                 FEWEST_BLOCKS * blocks))
        best = larger;
    }
    if (copies_in(&best) < blocks)
      break;
    tile = best;
  }
  return tile;
}

// `--repeats` multiplies `blocks`, as far as their buffers fit every GPU.
static void merge_as_asked(Variant *v, const Tile *blocks, Plan *merge) {
  Tile tile = *blocks;
  tile.kind = BLOCK_ID;
  tile.size[0] *= MAX(1, v->c->options.tuning.repeats);
  if (copies_in(&tile) > 1 &&
      shared_bytes_in(v->arena, v->entry) * copies_in(&tile) > MAX_STATIC_SHARED_BYTES)
    merge->reason = "merged blocks would need too much shared memory";
  else
    merge->tile = tile;
}

BoundPlan plan_bound_threads(Indices *in, bool keeps_warps) {
  Variant *v = in->v;
  const Tuning *forced = &v->c->options.tuning;
  Tile asked = {
      THREAD_ID, {MAX(1, forced->tile[0]), MAX(1, forced->tile[1]), MAX(1, forced->tile[2])}, 1};
  // Only a kernel's own buffers can be had once for each merged block.
  BoundPlan plan = {{{BLOCK_ID, {1, 1, 1}, 1},
                     .obstacle = module_shared_memory_in(v->arena, v->entry),
                     .reason = "merged blocks could not each have this shared memory"},
                    {{THREAD_ID, {1, 1, 1}, 1}}};
  Workload work = workload_of(in, THREAD_ID);
  if (!keeps_warps && IS_NULL(barrier_obstacle(in)) && divides_block(v, &asked))
    plan.within.tile = forced->tile[0] ? asked : tile_within(&work);
  if (!IS_NULL(plan.merge.obstacle))
    return plan;
  int copies_within = copies_in(&plan.within.tile);
  plan.merge.obstacle = v->entry;
  plan.merge.reason = "a tile would save too few accesses";
  if (forced->tile[0])
    merge_as_asked(v, copies_within == 1 ? &asked : &plan.merge.tile, &plan.merge);
  else if (copies_within == 1 || !work.has_loop)
    plan.merge.tile = merged_blocks(in, copies_within);
  if (copies_in(&plan.merge.tile) > 1 && !work.has_loop && !work.has_atomics)
    plan.merge.tested_axes = ALL_AXES;
  return plan;
}
