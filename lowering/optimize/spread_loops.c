// Requires: coordinates are found.
// Ensures:  a loop that is all that a thread does, and whose turns do not depend on each other, is
//           an axis of the launch. That covers a thread that walks a row. A grid-stride loop
//           lengthens its axis instead, which may then be split as any linear id.
// Before:   for j in 0..n { y[x * n + j] = a[x * n + j] }
// After:    j = global_id y; y[x * n + j] = a[x * n + j]
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/analysis/freedom.h"
#include "lowering/optimize/find_coordinates.h"
#include "lowering/optimize/loops.h"
#include "lowering/optimize/reindex.h"
#include "lowering/optimize/simplify_indices.h"

#include <stdlib.h>

enum {
  FEWEST_TURNS = 16, // if all threads take the same; fewer are better written out
  FEWEST_THREADS = 1 << 16,
  MOST_REPEATED_OPS = 8,
};

// Each turn will repeat what lies outside the loop, so that must be cheap and change nothing.
static bool is_all_the_work(Indices *in, Op loop) {
  int costly = 0;
  EACH (op, ops_in(in->v->arena, in->v->entry, nullptr)) {
    Access access;
    if (is_inside(*op, loop) || is_decision(*op))
      continue;
    bool is_load = access_of(in, *op, &access) && access.is_readonly;
    if ((effects_of(*op) & ~MAY_TRAP && !is_load) || (region_count(*op) && !is_op(*op, "scf.if")))
      return false;
    costly += is_load + MOST_REPEATED_OPS / 2 *
                            (is_op(*op, "arith.divf") ||
                             (in_dialect(*op, "math") && !is_op(*op, "math.fma")));
  }
  return is_unused(loop) && result_count(loop) == 0 && costly <= MOST_REPEATED_OPS;
}

// Whether one turn's bytes at this sum, `width` of them and all that inner loops add, end before
// the next turn's begin.
static bool turns_keep_apart(Indices *in, Op loop, Form address, int64_t width, int64_t element) {
  Form rest, inner = {},
             pace = divide_form(&in->algebra, address,
                                atom_form(&in->algebra, progress_of(in, loop)), &rest);
  EACH (term, terms_of(rest)) {
    Form alone = term_form(&in->algebra, term);
    if (is_known_before(alone, loop))
      continue;
    int counters = 0;
    EACH_FACTOR (factor, term)
      counters += factor->kind == PROGRESS ? 1 : factor->kind == INVARIANT ? 0 : 2;
    if (counters != 1 || term->factors[1] || llabs(term->coefficient) < element)
      return false;
    inner = add_forms(&in->algebra, inner, alone);
  }
  // A counter stops one short of its magnitude, which leaves room for one element.
  const char *spread = magnitude_of(in, plus_constant(inner, inner.sum ? width - element : width));
  Form distance = multiply_forms(&in->algebra, pace, exact_form_of(in, operand(loop, 2)));
  return spread && is_invariant(distance) &&
         guard(in->v, "%s <= abs(%s)", spread, form_text(in->v->arena, distance));
}

static bool has_independent_turns(Indices *in, Op loop) {
  Accesses accesses = accesses_in(in, loop);
  int plain_count = accesses.count;
  EACH (op, ops_in(in->v->arena, loop, nullptr))
    if (is_op(*op, "llvm.atomicrmw") && is_unused(*op))
      PUSH(in->v->arena, accesses,
           access_through(in, *op, operand(*op, 0), type_of(result(*op, 0)), true));
    else if (effects_of(*op) & ~MAY_TRAP && !access_of(in, *op, &(Access){}))
      return false;
  for (int i = 0; i < accesses.count; i++)
    for (int j = 0; accesses.items[i].is_store && j < accesses.count; j++) {
      const Access *store = &accesses.items[i], *other = &accesses.items[j];
      // Atomics of one kind may come in any order.
      if (MIN(i, j) >= plain_count && SAME(attr(store->op, "bin_op"), attr(other->op, "bin_op")) &&
          int_attr_or(store->op, "bin_op", 0))
        continue;
      int64_t gap = llabs(store->address.constant - other->address.constant),
              element = MAX(store->bytes, other->bytes);
      if (store->address.sum == other->address.sum
              ? !turns_keep_apart(in, loop, store->address, gap + element, element)
              : may_alias(in, store, other))
        return false;
    }
  return true;
}

// An invariant that no thread's distance from `first` to `end` exceeds.
static bool longest_span(Indices *in, Form first, Form end, Form *span) {
  const Atom *atom = as_atom(end);
  if (atom && atom->kind == MINIMUM)
    return longest_span(in, first, atom->left, span) || longest_span(in, first, atom->right, span);
  Form difference = subtract_forms(&in->algebra, end, first);
  *span = CONSTANT_FORM(difference.constant);
  EACH (term, terms_of(difference)) {
    Form alone = term_form(&in->algebra, term);
    if (is_invariant(alone))
      *span = add_forms(&in->algebra, *span, alone);
    else if (!is_geometric(alone) || !form_is_nonnegative(in, scale_form(&in->algebra, alone, -1)))
      return false;
  }
  return !is_too_complex(difference);
}

// The axis along which the loop strides by the whole grid, from the thread's id on; or -1.
static int strided_axis(Indices *in, Op loop) {
  const Atom *id = as_atom(exact_form_of(in, operand(loop, 0)));
  Form step = exact_form_of(in, operand(loop, 2));
  return id && id->kind == GLOBAL_ID && is_invariant(step) &&
                 guard(in->v, "%s == %s", form_text(in->v->arena, step), in->v->grid[id->axis])
             ? id->axis
             : -1;
}

// A formula for the most turns that a thread takes, or null.
static const char *count_turns(Indices *in, Op loop) {
  Variant *v = in->v;
  if (has_attr(loop, "unsignedCmp") || !is_analysed(type_of(operand(loop, 0))) ||
      !progress_of(in, loop))
    return nullptr;
  Form span, step = exact_form_of(in, operand(loop, 2)),
             first = exact_form_of(in, operand(loop, 0));
  if (!is_invariant(step) || !longest_span(in, first, exact_form_of(in, operand(loop, 1)), &span))
    return nullptr;
  const char *turns =
      format(v->arena, "ceildiv(%s, %s)", form_text(v->arena, span), form_text(v->arena, step));
  bool is_uniform =
      is_invariant(subtract_forms(&in->algebra, exact_form_of(in, operand(loop, 1)), first));
  bool is_worthwhile = (strided_axis(in, loop) >= 0 ||
                        prefer(v, "%s >= %d", turns, is_uniform ? FEWEST_TURNS : 2)) &&
                       (v->c->options.tuning.tile[0] ||
                        prefer(v, "%s * %s >= %d", turns, thread_count(v), FEWEST_THREADS));
  return is_worthwhile && guard(v, "%s >= 1", turns) &&
                 form_fits(in, add_forms(&in->algebra, first, add_forms(&in->algebra, span, step)),
                           64)
             ? turns
             : nullptr;
}

// Makes `axis` `turns` times as long. Gives the new id, of which the old one is the remainder.
static Value lengthen_axis(Variant *v, int axis, const char *turns) {
  Ops reads = reads_of(v, "gpu.global_id", axis);
  Builder b = builder_at_entry(v);
  Value id = gpu_id(&b, "gpu.global_id", axis);
  replace_reads(reads, binary(&b, "arith.remui", id, launch_value(v, &b, v->grid[axis])));
  v->grid[axis] = format(v->arena, "%s * %s", turns, grouped(v->arena, v->grid[axis]));
  return id;
}

static Value add_axis(Variant *v, Builder *b, Op loop, int axis, const char *turns) {
  Type index = index_type(b);
  v->grid[axis] = turns;
  return addi(b, resize(b, operand(loop, 0), index),
              muli(b, gpu_id(b, "gpu.global_id", axis), resize(b, operand(loop, 2), index)));
}

static bool spread(Variant *v, Op loop) {
  Indices in = analyse_indices(v);
  const char *turns = is_all_the_work(&in, loop) ? count_turns(&in, loop) : nullptr;
  int strided = turns ? strided_axis(&in, loop) : -1;
  int axis = turns && strided < 0 ? spare_axis(v, GLOBAL_ID) : strided;
  if (axis < 0)
    return false;
  if (!guard(v, "%s == 1", turns) && !has_independent_turns(&in, loop)) {
    report(v->c, SEVERITY_DECLINED, loop,
           "this loop stays in one thread: a turn may touch what another writes");
    return false;
  }
  Builder b = builder_before(v->arena, loop);
  Type index = index_type(&b);
  Value counter = strided >= 0 ? lengthen_axis(v, axis, turns) : add_axis(v, &b, loop, axis, turns);
  Builder inside = builder_in(
      &b,
      build_if(&b, cmpi(&b, SLT, counter, resize(&b, operand(loop, 1), index)), (Types){}, false),
      0);
  clone_turn(&inside, loop, resize(&inside, counter, type_of(operand(loop, 0))), (Values){});
  yield(&inside, (Values){});
  explain(v->c, loop,
          "each turn of this loop is a thread of its own, since none depends on another");
  erase_op(loop);
  simplify_entry(v);
  if (strided >= 0)
    split_linear_ids(v);
  return true;
}

static Status spread_outer_loops(Variant *v) {
  Ops loops = ops_in(v->arena, v->entry, "scf.for");
  if (loops.count == 0 || constraint_of(v->arena, v->entry).freedom != FREE ||
      !has_coordinates(v, FREE))
    return OK;
  while (loops.count && spread(v, loops.items[0]))
    loops = ops_in(v->arena, v->entry, "scf.for");
  return OK;
}

Status spread_loops(Compilation *c, Op entry) { return run_on_tuned(c, entry, spread_outer_loops); }
