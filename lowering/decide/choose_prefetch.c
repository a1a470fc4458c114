// Requires: accesses are widened.
// Ensures:  a load whose warp takes a little from many rows asks L2 for more of each row, which the
//           thread's next turns or its neighbours along y will want.
// Before:   llvm.load %row, where each thread walks its own
// After:    llvm.load ("kernel.cache"(%row) {hint = #kernel.prefetch_128})
#include "lowering/decide/tile_cost.h"
#include "lowering/target/targets.h"

#include <stdlib.h>

enum { FEWEST_THREADS = 1 << 12, FIRST_SM_WITH_256 = 80 };

static int64_t thread_stride(const Access *access, Point point, int axis) {
  return llabs(stride_along(access, point, GLOBAL_ID, axis) +
               stride_along(access, point, THREAD_ID, axis));
}

static const char *hint_for(Variant *v, const Access *load, Point point) {
  // Rows of unknown length may end at once, and a hint of the user's own stays alone.
  if (load->is_store || !load->is_readonly || has_own_hint(v->arena, load) ||
      !is_predictable(load->address) || thread_stride(load, point, 0) < 2L * LINE_BYTES)
    return nullptr;
  int64_t per_turn = llabs(stride_along(load, point, PROGRESS, 0)),
          per_row = thread_stride(load, point, 1);
  if (per_turn && per_turn <= 4L * LINE_BYTES)
    return form_varies(load->address) & 6 || peek(v, "%s * %s", v->block[1], v->block[2]) == 1
               ? "prefetch_128"
               : nullptr;
  if (per_row && per_row <= SECTOR_BYTES)
    return target_of(v->c)->sm >= FIRST_SM_WITH_256 ? "prefetch_256" : "prefetch_128";
  return nullptr;
}

static Status choose_hints(Variant *v) {
  Variant probe = scratch_copy(v);
  Indices in = analyse_indices(&probe);
  Point point = middle_of_launch(v);
  const char *explained = nullptr;
  EACH (load, accesses_in(&in, v->entry)) {
    const char *hint = hint_for(v, load, point);
    if (!hint || !is_large_launch(v, FEWEST_THREADS))
      continue;
    add_hint(v->arena, load, hint);
    if (!equal(explained, hint))
      explain(v->c, load->op,
              "#kernel.%s: a warp takes little from each row, and the rest is needed soon", hint);
    explained = hint;
  }
  return OK;
}

Status choose_prefetch(Compilation *c, Op entry) { return run_on_tuned(c, entry, choose_hints); }
