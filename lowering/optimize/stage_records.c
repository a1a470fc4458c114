// Requires: accesses are widened. It acts where `coarsen-threads` has planned for it.
// Ensures:  where each thread stores a record of several pieces, such as pixels' channels, a whole
//           warp hands them over in shared memory, so that each store fills the sectors that it
//           touches.
// Before:   each lane stores p[3 * x], p[3 * x + 1], p[3 * x + 2]
// After:    the lanes store p[3 * first + lane], then 32 and 64 further on
#include "lowering/optimize/reindex.h"
#include "lowering/optimize/runs.h"

enum { SHORTEST_RECORD_BYTES = 24 };

static bool is_record(const Run *run) {
  return run->pieces.items[0].is_store && bytes_in(run) >= SHORTEST_RECORD_BYTES &&
         same_form(run->stride, CONSTANT_FORM(bytes_in(run)));
}

// Whether all lanes get to `op`, which lies in branches alone. They vote on each while they do.
static Value is_whole_warp(Arena *arena, Op op) {
  Op branch = parent_op(op);
  Builder b = is_function(branch) ? builder_at_start(arena, region_block(branch, 0))
                                  : builder_before(arena, branch);
  Type i1 = int_type(&b, 1);
  if (is_function(branch))
    return constant(&b, i1, 1);
  Op vote = build_if(&b, is_whole_warp(arena, branch), TYPES(i1), true);
  Builder all = builder_in(&b, vote, 0), some = builder_in(&b, vote, 1);
  Value lanes = ballot(&all, operand(branch, 0));
  bool is_then = SAME(mlirOperationGetBlock(op), region_block(branch, 0));
  yield(&all, VALUES(cmpi(&all, EQ, lanes, constant(&all, type_of(lanes), is_then ? -1 : 0))));
  yield(&some, VALUES(constant(&some, i1, 0)));
  return result(vote, 0);
}

static void store_together(Builder *b, const Stand *stand, const Run *run) {
  const Access *here = piece_at_place(run);
  int count = run->pieces.count;
  Value own =
      offset_pointer(b, stand->buffer, here->type, muli(b, stand->lane, index_constant(b, count)));
  for (int i = 0; i < count; i++)
    store(b, operand(run->pieces.items[i].op, 0), offset_bytes(b, own, i * here->bytes),
          here->bytes);
  synchronize_warp(b);
  Value staged = offset_pointer(b, stand->buffer, here->type, stand->lane);
  Value global = offset_pointer(b, operand(here->op, 1), here->type,
                                muli(b, stand->lane, index_constant(b, 1 - count)));
  for (int64_t i = 0; i < count; i++) {
    Value value =
        load(b, here->type, offset_bytes(b, staged, i * WARP_THREADS * here->bytes), here->bytes);
    store(b, value,
          offset_bytes(b, global, (i * WARP_THREADS - (here - run->pieces.items)) * here->bytes),
          alignment_of_access(b, here->op, here->type));
  }
  synchronize_warp(b);
}

static void stage_record(Arena *arena, const Stand *stand, const Run *run, Value is_whole) {
  Builder b = builder_before(arena, run->place);
  Op choice = build_if(&b, is_whole, (Types){}, true);
  Builder together = builder_in(&b, choice, 0), alone = builder_in(&b, choice, 1);
  store_together(&together, stand, run);
  EACH (piece, run->pieces)
    move_op(&alone, piece->op);
  yield(&together, (Values){});
  yield(&alone, (Values){});
}

static void find_records(Indices *in, Block block, Runs *runs) {
  find_runs(in, block, is_record, runs);
  EACH_OP (op, block)
    for (int side = 0; is_op(op, "scf.if") && side < 2 && !IS_NULL(region_block(op, side)); side++)
      find_records(in, region_block(op, side), runs);
}

static Status stage(Variant *v) {
  if (!has_attr(v->entry, "kernel.stages_records"))
    return OK;
  Indices in = analyse_indices(v);
  Runs runs = {};
  find_records(&in, region_block(v->entry, 0), &runs);
  int64_t longest = 0;
  EACH (run, runs)
    longest = MAX(longest, bytes_in(run));
  if (!longest || peek(v, "%s %% %d", v->block[0], WARP_THREADS) != 0 ||
      longest * block_threads(v) > MOST_STAGED_BYTES)
    return OK;
  Stand stand = add_stands(v, longest * WARP_THREADS);
  Block block = {};
  Value is_whole = {};
  EACH (run, runs) {
    if (!SAME(block, mlirOperationGetBlock(run->place)))
      is_whole = is_whole_warp(v->arena, run->place);
    block = mlirOperationGetBlock(run->place);
    explain(v->c, run->place, "a warp stores its records together, through shared memory");
    stage_record(v->arena, &stand, run, is_whole);
  }
  return OK;
}

Status stage_records(Compilation *c, Op entry) { return run_on_tuned(c, entry, stage); }
