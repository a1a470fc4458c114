// Requires: long loops are unrolled.
// Ensures:  where a loop has several long branches in a row, their tests come first, so that they
//           overlap, and one jump leads to a body without them for the usual case. A test moves
//           only past what cannot change it.
// Before:   t0 = near(p[j]); if (t0) {...}; t1 = near(p[j + 1]); if (t1) {...}
// After:    t0 = near(p[j]); t1 = near(p[j + 1]); if (t0 | t1) { if (t0) {...}; if (t1) {...} }
#include "dialects/clone.h"
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/convert/region_edits.h"
#include "lowering/optimize/batch_divisions.h"
#include "lowering/optimize/edge_tiles.h"
#include "lowering/optimize/loops.h"
#include "lowering/optimize/reindex.h"

enum { LONG_BRANCH_OPS = 12 }; // ptxas turns shorter ones into predicates

typedef struct Test {
  Value condition;
  bool usually_holds;
} Test;
typedef LIST(Test) Tests;

static bool is_idle(Block block) {
  if (!IS_NULL(block))
    EACH_OP (op, block)
      if (operand_count(op) && !SAME(op, last_op(block)))
        return false;
  return true;
}

// One with much to do on one side, and nothing on the other.
static bool is_long_branch(Arena *arena, Op op) {
  return is_op(op, "scf.if") && (is_idle(region_block(op, 0)) || is_idle(region_block(op, 1))) &&
         (slow_words_in(arena, op) || ops_in(arena, op, nullptr).count > LONG_BRANCH_OPS);
}

// A test of indices, such as `j != i`, skips few turns. One of data, such as a cutoff, skips most.
static bool tests_indices(Indices *in, Value condition) {
  Op op = defining_op(condition);
  while (IS_ONE_OF(op, "arith.andi", "arith.ori", "arith.select")) // of masks, the innermost test
    op = defining_op(operand(op, 1));
  Comparison test;
  return comparison_of(in, op, &test) && is_predictable(test.difference);
}

// Builds what is left of the turn when all `tests` go their usual way.
static Values build_usual(Builder *b, Tests tests, Block rest) {
  Map known = {.arena = b->arena};
  EACH (test, tests)
    map_value(&known, test->condition, constant(b, type_of(test->condition), test->usually_holds));
  Op terminator = last_op(rest);
  EACH_OP (op, rest) {
    if (SAME(op, terminator))
      break;
    int64_t holds;
    bool is_decided = is_op(op, "scf.if") && constant_int(mapped(&known, operand(op, 0)), &holds);
    Values given = !is_decided ? results_of(b->arena, clone_op(b, &known, op))
                   : IS_NULL(region_block(op, !holds))
                       ? (Values){}
                       : clone_body(b, &known, region_block(op, !holds));
    for (int i = 0; i < given.count; i++)
      map_value(&known, result(op, i), given.items[i]);
  }
  return mapped_operands(&known, terminator);
}

static void branch_once(Arena *arena, Op first, Tests tests) {
  Builder b = builder_before(arena, first);
  Op end = last_op(b.block);
  Values carried = operands_from(arena, end, 0);
  Value is_unusual = constant(&b, int_type(&b, 1), 0);
  EACH (test, tests)
    is_unusual =
        ori(&b, is_unusual, test->usually_holds ? not_i1(&b, test->condition) : test->condition);
  Op jump = build_if(&b, is_unusual, types_of(arena, carried), true);
  Builder unusual = builder_in(&b, jump, 0), usual = builder_in(&b, jump, 1);
  yield(&unusual, carried);
  move_body(&b, unusual.block);
  yield(&usual, build_usual(&usual, tests, unusual.block));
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
  if (effects & ~(READS | WRITES | ATOMIC | MAY_TRAP))
    return;
  Turn turn = {in, effects & (WRITES | ATOMIC)};
  Ops branches = {};
  EACH_OP (op, region_block(loop, 0))
    if (is_long_branch(v->arena, op))
      PUSH(v->arena, branches, op);
  Tests tests = {};
  EACH (branch, branches)
    if (hoist_with(operand(*branch, 0), branches.items[0], may_load_early, &turn))
      PUSH(v->arena, tests,
           {operand(*branch, 0),
            tests_indices(in, operand(*branch, 0)) == is_idle(region_block(*branch, 1))});
  if (tests.count < 2 && branches.count > 1)
    report(v->c, SEVERITY_DECLINED, branches.items[1],
           "this branch is tested by itself: an earlier one may change its test");
  if (tests.count < 2)
    return;
  explain(v->c, loop, "%d branches of this loop are tested together", tests.count);
  branch_once(v->arena, branches.items[0], tests);
}

static Status batch(Variant *v) {
  Indices in = analyse_indices(v);
  EACH (loop, ops_in(v->arena, v->entry, "scf.for"))
    if (is_innermost_loop(*loop) && !is_on_edge(*loop))
      batch_in_loop(&in, *loop);
  return OK;
}

Status batch_branches(Compilation *c, Op entry) { return run_on_tuned(c, entry, batch); }
