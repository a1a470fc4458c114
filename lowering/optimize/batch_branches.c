// Requires: long loops are unrolled.
// Ensures:  where a loop has several long branches in a row, their tests come first, so that they
//           overlap, and one jump skips them all. A test moves only past what cannot change it.
// Before:   t0 = far(p[j]); if (t0) {...}; t1 = far(p[j + 1]); if (t1) {...}
// After:    t0 = far(p[j]); t1 = far(p[j + 1]); if (t0 | t1) { if (t0) {...}; if (t1) {...} }
#include "dialects/clone.h"
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/convert/region_edits.h"
#include "lowering/optimize/batch_divisions.h"
#include "lowering/optimize/edge_tiles.h"
#include "lowering/optimize/loops.h"
#include "lowering/optimize/reindex.h"

enum { LONG_BRANCH_OPS = 12 }; // ptxas turns shorter ones into predicates

// One with much to do if its test holds, and only constants to give if not.
static bool is_long_branch(Arena *arena, Op op) {
  if (!is_op(op, "scf.if"))
    return false;
  Block otherwise = region_block(op, 1);
  if (!IS_NULL(otherwise))
    EACH_OP (inner, otherwise)
      if (operand_count(inner) && !SAME(inner, last_op(otherwise)))
        return false;
  return slow_words_in(arena, op) || ops_in(arena, op, nullptr).count > LONG_BRANCH_OPS;
}

// Builds what is left of the turn when none of `tests` holds.
static Values build_without(Builder *b, Values tests, Block rest) {
  Map known = {.arena = b->arena};
  EACH (test, tests)
    map_value(&known, *test, constant(b, type_of(*test), 0));
  Op terminator = last_op(rest);
  EACH_OP (op, rest) {
    if (SAME(op, terminator))
      break;
    bool is_skipped = is_op(op, "scf.if") && is_constant(mapped(&known, operand(op, 0)), 0);
    Values given = !is_skipped                    ? results_of(b->arena, clone_op(b, &known, op))
                   : IS_NULL(region_block(op, 1)) ? (Values){}
                                                  : clone_body(b, &known, region_block(op, 1));
    for (int i = 0; i < given.count; i++)
      map_value(&known, result(op, i), given.items[i]);
  }
  return mapped_operands(&known, terminator);
}

static void skip_together(Arena *arena, Op first, Values tests) {
  Builder b = builder_before(arena, first);
  Op end = last_op(b.block);
  Values carried = operands_from(arena, end, 0);
  Value any = tests.items[0];
  for (int i = 1; i < tests.count; i++)
    any = ori(&b, any, tests.items[i]);
  Op jump = build_if(&b, any, types_of(arena, carried), true);
  Builder some = builder_in(&b, jump, 0), none = builder_in(&b, jump, 1);
  yield(&some, carried);
  move_body(&b, some.block);
  yield(&none, build_without(&none, tests, some.block));
  mlirOperationSetOperands(end, carried.count, results_of(arena, jump).items);
}

typedef struct Turn {
  Indices *in;
  bool writes;
} Turn;

static bool may_load_early(void *context, Op op) {
  const Turn *turn = context;
  Access load;
  return access_of(turn->in, op, &load) && (load.is_readonly || !turn->writes);
}

static void batch_in_loop(Indices *in, Op loop) {
  Variant *v = in->v;
  Effects effects = effects_within(loop);
  Turn turn = {in, effects & (WRITES | ATOMIC)};
  Ops branches = {};
  EACH_OP (op, region_block(loop, 0))
    if (!(effects & ~(READS | WRITES | ATOMIC | MAY_TRAP)) && is_long_branch(v->arena, op))
      PUSH(v->arena, branches, op);
  Values tests = {};
  EACH (branch, branches)
    if (hoist_with(operand(*branch, 0), branches.items[0], may_load_early, &turn))
      PUSH(v->arena, tests, operand(*branch, 0));
  if (tests.count < 2)
    return;
  explain(v->c, loop, "%d branches of this loop are tested together", tests.count);
  skip_together(v->arena, branches.items[0], tests);
}

static Status batch(Variant *v) {
  Indices in = analyse_indices(v);
  EACH (loop, ops_in(v->arena, v->entry, "scf.for"))
    if (is_innermost_loop(*loop) && !is_on_edge(*loop))
      batch_in_loop(&in, *loop);
  return OK;
}

Status batch_branches(Compilation *c, Op entry) { return run_on_tuned(c, entry, batch); }
