// Requires: accesses are lowered.
// Ensures:  in a tuned variant, a loop of a few turns is written out. A size that bounds such a
//           loop becomes a guard. That includes a window that is uneven or cut off, and a block
//           or a warp that strides along a row.
// Before:   scf.for %i = 0 to %k { load a[%x + %i] }, launched with %k = 3
// After:    load a[%x]; load a[%x + 1]; load a[%x + 2] {kernel.guards = ["arg2 == 3"]}
#include "dialects/clone.h"
#include "lowering/analysis/spans.h"
#include "lowering/optimize/loops.h"
#include "lowering/optimize/simplify_indices.h"

enum {
  MOST_TURNS = 40,
  MOST_INNER_TURNS = 16, // of a loop within another, which more would leave no room for a tile
  MOST_OPTIONAL_TURNS = 16,
  FEWEST_THREADS = 1 << 15, // that are worth a variant for each length
  MOST_OPS = 1500,          // that one loop may become
};

static void map_arguments(Map *map, Block block, Values values) {
  for (int i = 0; i < values.count; i++)
    map_value(map, argument(block, i), values.items[i]);
}

static bool is_in_loop(Op op) {
  for (op = parent_op(op); !is_function(op); op = parent_op(op))
    if (IS_ONE_OF(op, "scf.for", "scf.while"))
      return true;
  return false;
}

typedef struct Turns {
  int64_t count;    // -1 if the loop is not worth writing out
  int64_t optional; // the last so many, which some threads skip
} Turns;

// For a loop that starts within its first step, and ends at a size.
static Turns count_strides(Indices *in, Op loop, int64_t step, int64_t most) {
  Variant *v = in->v;
  Range start = fact_of(in, operand(loop, 0)).range;
  Form end = exact_form_of(in, operand(loop, 1));
  if (start.low < 0 || start.high >= step || !is_invariant(end) ||
      !is_large_launch(v, FEWEST_THREADS))
    return (Turns){-1};
  const char *length = grouped(v->arena, form_text(v->arena, end));
  int64_t count = peek(v, "ceildiv(%s, %ld)", length, step);
  if (!prefer(v, "%s <= %ld", length, MIN(most, MOST_OPTIONAL_TURNS) * step) || count < 1 ||
      !range_fits((Range){0, count * step}, integer_bits(type_of(operand(loop, 0)))) ||
      !guard(v, "ceildiv(%s, %ld) == %ld", length, step, count))
    return (Turns){-1};
  return (Turns){count, !guard(v, "%s == %ld", length, count * step)};
}

static Turns turns_to_write_out(Indices *in, Op loop) {
  Variant *v = in->v;
  int64_t step;
  if (has_attr(loop, "unsignedCmp") || !is_analysed(type_of(operand(loop, 0))) ||
      !constant_int(operand(loop, 2), &step) || step <= 0 || step > I32_SLACK)
    return (Turns){-1};
  Form first = exact_form_of(in, operand(loop, 0)), end = exact_form_of(in, operand(loop, 1));
  Form span = subtract_forms(&in->algebra, end, first);
  int64_t most = MIN(is_in_loop(loop) ? MOST_INNER_TURNS : MOST_TURNS,
                     MOST_OPS / ops_in(v->arena, loop, nullptr).count);
  bool is_cut = !is_invariant(span);
  // A skipped turn's counter must not wrap round to below the end.
  if (is_cut && !(step == 1 && bound_span(in, MOST_OPTIONAL_TURNS, &span) &&
                  form_fits(in, plus_constant(first, MOST_OPTIONAL_TURNS),
                            integer_bits(type_of(operand(loop, 0))))))
    return count_strides(in, loop, step, most);
  const char *text = form_text(v->arena, span);
  if (span.sum ? !is_large_launch(v, FEWEST_THREADS) || !prefer(v, "%s <= %ld", text, most * step)
               : span.constant > most * step)
    return (Turns){-1};
  int64_t length = sample_form(span, nullptr);
  if (span.sum && (length <= 0 || !guard(v, "%s == %ld", text, length)))
    return (Turns){-1};
  int64_t count = length <= 0 ? 0 : (length + step - 1) / step;
  return (Turns){count, is_cut ? count : 0};
}

static Values clone_turn_if_due(Builder *b, Op loop, Value counter, Values carried) {
  Op branch = build_if(b, cmpi(b, SLT, counter, operand(loop, 1)), types_of(b->arena, carried),
                       carried.count > 0);
  Builder due = builder_in(b, branch, 0);
  yield(&due, clone_turn(&due, loop, counter, carried));
  if (carried.count) {
    Builder past = builder_in(b, branch, 1);
    yield(&past, carried);
  }
  return results_of(b->arena, branch);
}

static bool write_out_for(Indices *in, Op loop) {
  Turns turns = turns_to_write_out(in, loop);
  if (turns.count < 0)
    return false;
  Builder b = builder_before(in->v->arena, loop);
  Values carried = operands_from(b.arena, loop, 3);
  Value counter = operand(loop, 0);
  for (int64_t turn = 1; turn <= turns.count; turn++) {
    carried = turn > turns.count - turns.optional ? clone_turn_if_due(&b, loop, counter, carried)
                                                  : clone_turn(&b, loop, counter, carried);
    counter = addi(&b, counter, operand(loop, 2));
  }
  for (int i = 0; i < carried.count; i++)
    replace_uses(result(loop, i), carried.items[i]);
  explain(in->v->c, loop, "the %ld turns of this loop are written out", turns.count);
  return true;
}

// Its condition must be known in each turn, as it is in a tree of sums over a block of a fixed
// size.
static bool write_out_while(Indices *in, Op loop) {
  Builder b = builder_before(in->v->arena, loop);
  Block test = region_block(loop, 0), body = region_block(loop, 1);
  Op compare = defining_op(operand(last_op(test), 0));
  int64_t size = ops_in(b.arena, loop, nullptr).count;
  if (!is_op(compare, "arith.cmpi") || !is_inside(compare, loop))
    return false;

  Values carried = operands_from(b.arena, loop, 0);
  // The turns go into a scratch region until it is clear that they end.
  Op scratch = build_op(&b, (OpSpec){"scf.execute_region", .regions = 1});
  Builder ahead = builder_at_end(&b, add_block(&b, scratch, 0, (Types){}));
  for (int64_t turn = 0; turn <= MIN(MOST_TURNS, MOST_OPS / size); turn++) {
    Map map = {.arena = b.arena};
    map_arguments(&map, test, carried);
    Values passed = clone_body(&ahead, &map, test);
    Value known = simplified_result(in, &ahead, defining_op(passed.items[0]));
    passed = (Values){passed.items + 1, passed.count - 1};
    if (IS_NULL(known))
      break;
    if (is_constant(known, 0)) {
      EACH_OP (op, ahead.block)
        move_op(&b, op);
      for (int i = 0; i < passed.count; i++)
        replace_uses(result(loop, i), passed.items[i]);
      explain(in->v->c, loop, "the %ld turns of this loop are written out", turn);
      erase_op(scratch);
      return true;
    }
    map_arguments(&map, body, passed);
    carried = clone_body(&ahead, &map, body);
  }
  erase_op(scratch);
  return false;
}

static Status unroll(Variant *v) {
  Ops ops = ops_in(v->arena, v->entry, nullptr), loops = {};
  for (int i = ops.count - 1; i >= 0; i--)
    if (IS_ONE_OF(ops.items[i], "scf.for", "scf.while"))
      PUSH(v->arena, loops, ops.items[i]);
  bool changed = false;
  EACH (loop, loops) {
    Indices in = analyse_indices(v);
    if (is_innermost_loop(*loop) &&
        (is_op(*loop, "scf.for") ? write_out_for(&in, *loop) : write_out_while(&in, *loop))) {
      erase_op(*loop);
      changed = true;
    }
  }
  if (changed)
    simplify_entry(v);
  return OK;
}

Status unroll_short_loops(Compilation *c, Op entry) { return run_on_tuned(c, entry, unroll); }
