// The plan for threads that stand alone. Its numbers were measured on Hopper.
#include "lowering/decide/access_patterns.h"
#include "lowering/decide/row_alignment.h"
#include "lowering/decide/shape_block.h"

enum {
  BYTES_IN_FLIGHT = 32,     // for each thread, to hide the latency of memory
  TILES_IN_LONG_ROW = 1024, // in which few warps meet an edge
  MOST_ACCESSES = 400, // past which a thread has enough in flight, and planning would take long
  FEWEST_STAGED_THREADS = 1 << 11,
  MOST_SLOW_WORDS = 8, // in a wide tile, past which arithmetic is the limit
  MOST_WORDS = 140,
  MOST_WORDS_IN_LOOP = 80,
  LARGE_TILE = 16, // whose masks no longer fit the predicate registers
};

static const double WORTHWHILE = 0.89;

// The share to which doubling a tile must cut its accesses. Once registers run short it must do
// more, though less so along z, where the tile is finished plane by plane.
static double share_needed(const Workload *work, Cost cost, int axis) {
  if (cost.live_words <= FEW_WORDS)
    return work->has_loop ? 0.95 : WORTHWHILE;
  return axis == 2 ? 0.86 : 0.78;
}

static int most_words(const Workload *work, const Tile *tile) {
  if (work->has_loop)
    return tile->size[0] > 1 ? MOST_WORDS_IN_LOOP : MOST_WORDS_IN_LOOP * 3 / 4;
  return tile->size[2] == 1 ? MOST_WORDS : tile->size[0] > 1 ? 2 * MOST_WORDS : MOST_WORDS * 5 / 4;
}

static bool can_grow(const Workload *work, const Tile *tile, int axis, Cost cost) {
  Variant *v = work->in->v;
  int span = tile->size[axis] * (axis ? 4 : tile->repeats * WARP_THREADS / 2);
  return !((work->unshared_loops | (work->has_loop ? work->divided_axes : 0)) & (1U << axis)) &&
         is_affordable(work, tile, cost, most_words(work, tile)) &&
         (copies_in(tile) <= 2 * LARGE_TILE || work->has_loop ||
          work->accesses.count <= FEW_ACCESSES) &&
         (prefer(v, "%s >= %d", v->grid[axis], span) ||
          (axis &&
           prefer(v, "%s %% %d == 0", grouped(v->arena, v->grid[axis]), tile->size[axis]))) &&
         has_threads_for(v, copies_in(tile));
}

// More neighbours along x would not coalesce, so there the tile repeats.
static Tile doubled(Tile tile, int axis) {
  *(axis ? &tile.size[axis] : &tile.repeats) *= 2;
  return tile;
}

// Neighbours along x that cannot share a wide access still share loads, as in a convolution.
static int unaligned_width(const Workload *work, int most) {
  Tile tile = {GLOBAL_ID, {1, 1, 1}, 1};
  for (double needed = 0.85; tile.size[0] < MIN(most, 4); needed = work->has_loop ? 0.8 : 0.6) {
    Tile wider = tile, repeated = doubled(tile, 0);
    wider.size[0] *= 2;
    if (cost_of(work, &wider, false).accesses >= needed * cost_of(work, &repeated, false).accesses)
      break;
    tile = wider;
  }
  return tile.size[0];
}

// Doubles the tile along whichever axis saves most, while that is worthwhile.
static void grow_for_reuse(const Workload *work, Tile *tile, bool is_aligned) {
  for (;;) {
    Tile best = *tile;
    double now = cost_of(work, tile, is_aligned).accesses, least = now;
    for (int axis = 2; axis >= (work->has_loop ? 0 : 1); axis--) {
      Tile larger = doubled(*tile, axis);
      Cost cost = cost_of(work, &larger, is_aligned);
      double needed = now * share_needed(work, cost, axis);
      // Past this, a row of threads that share their loads is limited by arithmetic.
      bool is_long = !axis && larger.size[0] * larger.repeats >= LARGE_TILE;
      if (!is_long && cost.accesses < MIN(least, needed) && can_grow(work, &larger, axis, cost)) {
        best = larger;
        least = cost.accesses;
      }
    }
    if (copies_in(&best) == copies_in(tile))
      return;
    *tile = best;
  }
}

// The neighbours along x that a tile should start with.
static int first_width(const Workload *work) {
  bool has_gather = false;
  EACH (access, work->accesses)
    has_gather |= is_gathered(access->address);
  // A thread with enough under way has no reason to spend registers on gathers, or to split stores.
  bool is_busy =
      (has_gather || has_staggered_stores(work)) && fresh_bytes(work) >= 2L * BYTES_IN_FLIGHT;
  return is_busy || work->adds_to_rows || stores_part_of_records(work) ||
                 (has_patchy_store(work) && work->accesses.count <= FEW_ACCESSES) ||
                 mostly_gathers(work)
             ? 1
             : natural_width(work);
}

// A tile that repeats is on an edge in every lane of a row's last warp, so a tested one should not.
static void grow_for_latency(const Workload *work, Tile *tile, bool is_aligned, unsigned axes) {
  if (work->has_loop || stores_part_of_records(work))
    return;
  int64_t fresh = fresh_bytes(work);
  while (fresh * copies_in(tile) < BYTES_IN_FLIGHT) {
    Tile best = *tile;
    double least = 1e30;
    for (int axis = 0; axis < 3; axis++) {
      Tile larger = doubled(*tile, axis);
      Cost cost = cost_of(work, &larger, is_aligned);
      // Repeats need long rows.
      double score = cost.accesses * (axis ? 1 : 1.01);
      if (axes & (1U << axis) && score < least &&
          (axis || prefer(work->in->v, "%s >= %d", work->in->v->grid[0],
                          64 * larger.size[0] * larger.repeats)) &&
          can_grow(work, &larger, axis, cost)) {
        best = larger;
        least = score;
      }
    }
    if (copies_in(&best) == copies_in(tile))
      return;
    *tile = best;
  }
}

static void explain_single(const Workload *work, Plan *plan) {
  plan->obstacle = work->in->v->entry;
  plan->reason = "a tile would save too few accesses";
  if (!has_threads_for(work->in->v, 2)) {
    plan->reason = "the grid is too small to fill the device";
  } else if (!IS_NULL(work->allocation)) {
    plan->obstacle = work->allocation;
    plan->reason = "each copy would need its own stack memory";
  } else if (work->accesses.count > MOST_ACCESSES) {
    plan->reason = "one thread has hundreds of accesses already";
  } else if (!IS_NULL(work->cutoff)) {
    plan->obstacle = work->cutoff;
    plan->reason = "a whole tile would take this branch whenever one of its threads does";
  } else if (walks_own_row(work)) {
    plan->reason = "each thread walks a row of its own";
  } else if (work->unshared_loops) {
    plan->obstacle = work->unshared_loop;
    plan->reason = "neighbouring threads take different turns of this loop";
  }
}

static bool has_long_rows(const Workload *work, int width) {
  Variant *v = work->in->v;
  return prefer(v, "%s >= %d", v->grid[0], TILES_IN_LONG_ROW * width);
}

static unsigned axes_of(const Tile *tile) {
  return (tile->size[0] * tile->repeats > 1) | (tile->size[1] > 1) << 1U |
         (tile->size[2] > 1) << 2U;
}

// Masks cost registers. An edge tile that runs one by one delays its whole warp, which matters
// along x.
static unsigned axes_to_test(const Workload *work, const Plan *plan) {
  Variant *v = work->in->v;
  const Tile *tile = &plan->tile;
  if (plan->stages_rows || plan->masks_edges)
    return ALL_AXES;
  // An edge tile's atomics would have addresses that `combine-atomics` cannot follow.
  if (work->has_loop || work->sum_axes & axes_of(tile) ||
      (copies_in(tile) == 1 && !(work->wraps && has_threads_for(v, 1))))
    return 0;
  if (work->has_clamp || plan->skew_unit || stores_records(work) ||
      (tile->size[0] >= LARGE_TILE && work->accesses.count > FEW_ACCESSES) ||
      (tile->size[0] > 1 && !rows_end_evenly(work)))
    return ALL_AXES;
  if (tile->size[1] * tile->size[2] <= (work->accesses.count > MOST_SKEWED_ACCESSES ? 1 : 2))
    return 0;
  return has_long_rows(work, tile->size[0]) ? ALL_AXES : ALL_AXES & ~1U;
}

// Sharing costs each warp a vote, which pays unless a row has many more warps than a tile has
// threads. Shared atomics would have addresses that `combine-atomics` cannot follow.
static bool should_share_edges(const Workload *work, const Plan *plan) {
  Variant *v = work->in->v;
  int copies = copies_in(&plan->tile);
  return plan->tested_axes & 1 && copies > 2 && !work->has_atomics && !plan->masks_edges &&
         plan->block[0] * plan->block[1] * plan->block[2] % WARP_THREADS == 0 && !is_flat(v) &&
         prefer(v, "%s <= %d", v->grid[0], 3 * copies * plan->tile.size[0] * WARP_THREADS);
}

static int widest_tile(const Workload *work, const Access *leader) {
  Tile tile = {GLOBAL_ID, {first_width(work), 1, 1}, 1};
  while (tile.size[0] > 1 && !can_grow(work, &tile, 0, cost_of(work, &tile, true)))
    tile.size[0] /= 2;
  while (tile.size[0] > 4 && tile.size[0] * work->slow_words > MOST_SLOW_WORDS)
    tile.size[0] /= 2;
  // Lanes whose records lie far apart take a cache line each, for every piece.
  while (tile.size[0] > 1 && tile.size[0] * longest_record(work) > LINE_BYTES / 2 &&
         tile.size[0] * fresh_bytes(work) >= 2L * BYTES_IN_FLIGHT)
    tile.size[0] /= 2;
  // A transposition cannot be skewed, but half a piece is better than none.
  while (tile.size[0] > 4 && is_crosswise(work) && !has_even_rows(work, leader, tile.size[0]))
    tile.size[0] /= 2;
  // As for a wide stencil on arrays with a halo, which has better use for its registers.
  if (tile.size[0] > 2 && !work->has_loop && work->accesses.count > MOST_SKEWED_ACCESSES &&
      has_even_rows(work, leader, tile.size[0]) && !mostly_even_rows(work, tile.size[0]) &&
      mostly_even_rows(work, tile.size[0] / 2))
    tile.size[0] /= 2;
  return tile.size[0];
}

static bool shares_loads(const Workload *work, const Tile *tile) { // between its rows
  Tile row = {GLOBAL_ID, {tile->size[0], 1, 1}, 1};
  return cost_of(work, tile, true).accesses < WORTHWHILE * cost_of(work, &row, true).accesses;
}

// Replaces a plan for uneven rows by one with sheared tiles, if those share enough loads.
static void try_shear(const Workload *work, const Access *leader, int width, Plan *plan) {
  Plan sheared = {{GLOBAL_ID, {width, 1, 1}, 1}};
  if (!shear_tiles(work, leader, width, &sheared))
    return;
  grow_for_reuse(work, &sheared.tile, true);
  Tile pair = doubled(sheared.tile, 1);
  if (copies_in(&sheared.tile) == width && shares_loads(work, &pair) &&
      can_grow(work, &pair, 1, cost_of(work, &pair, true)))
    sheared.tile = pair;
  double share = cost_of(work, &sheared.tile, true).accesses /
                 cost_of(work, &plan->tile, plan->skew_unit).accesses;

  int copies = copies_in(&sheared.tile);
  // A shear puts more tiles on the edges, where large ones are slow.
  if (copies == width || (!plan->skew_unit && share > 0.7) ||
      (copies >= LARGE_TILE && !has_long_rows(work, width)))
    return;
  sheared.loads_early = sheared.tile.size[2] > 1;
  *plan = sheared;
}

static void choose_tile(const Workload *work, Plan *plan) {
  const Access *leader = leading_access(work);
  int width = leader ? widest_tile(work, leader) : 1;
  bool is_aligned = !leader || align_tiles(work, leader, width, plan), is_skewed = plan->skew_unit;
  Tile *tile = &plan->tile, repeated = doubled(*tile, 0);
  if (is_aligned)
    tile->size[0] = width;
  else if (!(leader->is_store && leader->loop_depth))
    tile->size[0] = unaligned_width(work, width);
  if (!is_aligned && tile->size[0] == 1 && !work->has_loop &&
      (is_crosswise(work) || has_short_rows(work)) && can_grow(work, &repeated, 0, (Cost){}))
    *tile = repeated; // so that a warp's stores end fewer lines halfway
  if (!is_skewed)
    grow_for_reuse(work, tile, is_aligned);
  bool shares_planes = tile->size[2] > 1;
  grow_for_latency(work, tile, is_aligned,
                   !is_skewed          ? ALL_AXES
                   : work->has_atomics ? ALL_AXES & ~work->sum_axes
                                       : ALL_AXES & ~1U);
  // A thread with dozens of loads needs no tile to keep memory busy, only registers.
  plan->loads_early =
      (is_aligned && tile->size[0] > 1 && shares_planes) ||
      (!work->has_loop && copies_in(tile) == 1 && work->accesses.count > 2 * MOST_SKEWED_ACCESSES);
  try_shear(work, leader, width, plan);
}

static void take_tile(const Workload *work, const Tuning *asked, Plan *plan) {
  const Access *leader = leading_access(work);
  const int *size = asked->tile;
  plan->tile =
      (Tile){GLOBAL_ID, {size[0], MAX(1, size[1]), MAX(1, size[2])}, MAX(1, asked->repeats)};
  bool is_aligned = !leader ||
                    (shares_loads(work, &plan->tile) && shear_tiles(work, leader, size[0], plan)) ||
                    align_tiles(work, leader, size[0], plan);
  plan->loads_early =
      is_aligned && (!plan->skew_unit || plan->is_sheared) && size[0] > 1 && size[2] > 1;
}

Plan plan_free_threads(Indices *in) {
  Variant *v = in->v;
  const Tuning *asked = &v->c->options.tuning;
  Workload work = workload_of(in, GLOBAL_ID);
  Plan plan = {{GLOBAL_ID, {1, 1, 1}, 1}};
  if (asked->tile[0])
    take_tile(&work, asked, &plan);
  else if (work.accesses.count <= MOST_ACCESSES && IS_NULL(work.allocation) &&
           IS_NULL(work.cutoff) && !walks_own_row(&work) && has_threads_for(v, 2))
    choose_tile(&work, &plan);
  int copies = copies_in(&plan.tile);
  if (copies == 1)
    explain_single(&work, &plan);
  plan.stages_rows = copies == 1 && !work.unshared_loops && IS_NULL(work.allocation) &&
                     walks_own_row(&work) && is_large_launch(v, FEWEST_STAGED_THREADS);
  plan.stages_records = stores_records(&work) && !work.has_loop && !work.has_atomics &&
                        (copies > 1 || has_threads_for(v, 1));
  plan.masks_edges = work.has_loop && !work.unshared_loops && copies >= LARGE_TILE;
  plan.tested_axes = axes_to_test(&work, &plan);
  shape_block(&work, &plan);
  for (int axis = 0; asked->threads[0] && axis < 3; axis++)
    plan.block[axis] = asked->threads[axis];
  plan.shares_edges = should_share_edges(&work, &plan);
  return plan;
}
