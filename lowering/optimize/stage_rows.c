// Requires: accesses are widened. It acts where `coarsen-threads` has planned for it.
// Ensures:  where each thread of a whole warp reads or writes a run of its own row, the warp moves
//           the runs together, each along its lanes, and hands them over in shared memory.
// Before:   each lane loads a[x * n + k], a[x * n + k + 1], ...: 32 cache lines for each load
// After:    for each row, the lanes load a[row * n + k + lane] into shared memory;
//           then each reads its own row
#include "lowering/decide/tile_cost.h"
#include "lowering/optimize/reindex.h"
#include "lowering/optimize/runs.h"

#include <stdlib.h>

enum { SHORTEST_RUN_BYTES = 64 };

static bool is_own_row(const Run *run) {
  int count = run->pieces.count;
  return llabs(sample_form(run->stride, nullptr)) >= RUN_BYTES &&
         bytes_in(run) >= SHORTEST_RUN_BYTES && (count & (count - 1)) == 0;
}

// A spare piece at the end of each row keeps the lanes on different banks.
static Value staged_piece(Builder *b, const Stand *stand, const Run *run, Value row, Value column) {
  Value at = addi(b, muli(b, row, index_constant(b, run->pieces.count + 1)), column);
  return offset_pointer(b, stand->buffer, run->pieces.items[0].type, at);
}

static void move_run(Indices *in, const Stand *stand, const Run *run) {
  Builder b = builder_before(in->v->arena, run->place);
  const Access *here = piece_at_place(run);
  int count = run->pieces.count, rows_at_once = WARP_THREADS / count;
  int64_t bytes = here->bytes, alignment = alignment_of_access(&b, here->op, here->type);
  Value column = andi(&b, stand->lane, index_constant(&b, count - 1));
  Value row =
      binary(&b, "arith.shrui", stand->lane, index_constant(&b, __builtin_ctz((unsigned)count)));
  Value stride = build_form(in, &b, run->stride);
  Value along = muli(&b, subi(&b, column, index_constant(&b, here - run->pieces.items)),
                     index_constant(&b, bytes));
  Value global = offset_pointer(&b, operand(here->op, here->is_store), int_type(&b, 8),
                                addi(&b, muli(&b, subi(&b, row, stand->lane), stride), along));
  Value step = muli(&b, stride, index_constant(&b, rows_at_once));

  Values across = {}, own = {}, globals = {}, values = {};
  for (int i = 0; i < count; i++) {
    PUSH(b.arena, across,
         staged_piece(&b, stand, run, addi(&b, row, index_constant(&b, (int64_t)i * rows_at_once)),
                      column));
    PUSH(b.arena, own, staged_piece(&b, stand, run, stand->lane, index_constant(&b, i)));
    PUSH(b.arena, globals,
         i ? offset_pointer(&b, globals.items[i - 1], int_type(&b, 8), step) : global);
    PUSH(b.arena, values,
         here->is_store ? operand(run->pieces.items[i].op, 0)
                        : load(&b, here->type, globals.items[i], alignment));
  }
  for (int i = 0; i < count; i++)
    store(&b, values.items[i], here->is_store ? own.items[i] : across.items[i], bytes);
  synchronize_warp(&b);
  for (int i = 0; i < count; i++) {
    Value value = load(&b, here->type, here->is_store ? across.items[i] : own.items[i], bytes);
    if (here->is_store)
      store(&b, value, globals.items[i], alignment);
    else
      replace_uses(result(run->pieces.items[i].op, 0), value);
  }
  synchronize_warp(&b);
}

static Status stage(Variant *v) {
  enum { WARP_BYTES = WARP_THREADS * (RUN_BYTES + WIDEST_ACCESS) };
  int64_t warps = block_threads(v) / WARP_THREADS;
  if (!has_attr(v->entry, "kernel.stages_rows") || warps * WARP_BYTES > MOST_STAGED_BYTES)
    return OK;
  Indices in = analyse_indices(v);
  Runs runs = {};
  EACH (loop, ops_in(v->arena, v->entry, "scf.for"))
    if (runs_in_whole_warps(&in, last_op(region_block(*loop, 0))))
      find_runs(&in, region_block(*loop, 0), is_own_row, &runs);
  if (runs.count == 0)
    return OK;
  Stand stand = add_stands(v, WARP_BYTES);
  EACH (run, runs) {
    move_run(&in, &stand, run);
    explain(v->c, run->place, "a warp moves its 32 rows together, through shared memory");
  }
  EACH (run, runs)
    EACH (piece, run->pieces)
      erase_op(piece->op);
  return OK;
}

Status stage_rows(Compilation *c, Op entry) { return run_on_tuned(c, entry, stage); }
