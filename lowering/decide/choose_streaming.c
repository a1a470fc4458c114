// Requires: accesses are widened.
// Ensures:  where a kernel gathers from a table of about L2's size, the arrays that it passes over
//           once are marked to leave the caches first. Nowhere else was that hint seen to pay.
// Before:   y[i] = table[index[i]]
// After:    the same, with #kernel.stream on the accesses to `y` and `index`
#include "lowering/decide/tile_cost.h"
#include "lowering/optimize/edge_tiles.h"

enum { SMALLEST_TABLE = 24 << 20, LARGEST_TABLE = 64 << 20, FEWEST_THREADS = 1 << 20 };

static bool gathers_from_table(Variant *v, const Access *access) {
  const Argument *array = array_behind(v, access->base);
  if (!array || access->is_store || is_on_edge(access->op) || !is_gathered(access->address))
    return false;
  int number = argument_number(v, array);
  return prefer(v, "arg%d.reach >= %ld && arg%d.reach <= %ld", number,
                SMALLEST_TABLE / access->bytes, number, LARGEST_TABLE / access->bytes);
}

// Each warp takes whole lines of it, which no other wants. Loops hold the tiles on an edge.
static bool is_passed_once(Accesses accesses, const Access *access, Point point) {
  EACH (other, accesses)
    if (SAME(other->base, access->base) && !other->loop_depth &&
        (other->bytes != WIDEST_ACCESS || form_varies(other->address) != 1 ||
         other->address.sum != access->address.sum ||
         (other->address.constant - access->address.constant) % (WIDEST_ACCESS * WARP_THREADS) ||
         stride_along(other, point, GLOBAL_ID, 0) + stride_along(other, point, THREAD_ID, 0) !=
             WIDEST_ACCESS))
      return false;
  return !access->loop_depth && access->space == SPACE_GLOBAL;
}

static Status choose_streams(Variant *v) {
  Variant probe = scratch_copy(v);
  Indices in = analyse_indices(&probe);
  Accesses accesses = accesses_in(&in, v->entry);
  const Access *gather = nullptr;
  EACH (access, accesses)
    gather = !gather && gathers_from_table(v, access) ? access : gather;
  if (!gather || !is_large_launch(v, FEWEST_THREADS))
    return OK;
  Point point = middle_of_launch(v);
  bool is_chosen = false;
  EACH (access, accesses)
    if (array_behind(v, access->base) && !has_own_hint(v->arena, access) &&
        is_passed_once(accesses, access, point)) {
      add_hint(v->arena, access, "stream");
      is_chosen = true;
    }
  if (is_chosen)
    explain(v->c, gather->op, "#kernel.stream on the other arrays, so that L2 keeps this table");
  return OK;
}

Status choose_streaming(Compilation *c, Op entry) { return run_on_tuned(c, entry, choose_streams); }
