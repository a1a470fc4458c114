// Requires: coordinates are found.
// Ensures:  axes that only ever give one place in dense arrays are one axis, so that rows have
//           no edges and need no alignment.
// Before:   if (x < n && y < m) c[y * n + x] = a[y * n + x]
// After:    c[x] = a[x] {kernel.grid = ["n * m", "1"]}
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/analysis/bounds.h"
#include "lowering/optimize/reindex.h"
#include "lowering/optimize/simplify_indices.h"

enum { FEWEST_THREADS = 1 << 16, MOST_USES = 1000 };

// An axis whose threads do nothing from `length` on, and use their id only in addresses and tests.
typedef struct Axis {
  int number;
  Form id, length;
  Ops tests;         // of the id against the length
  LIST(Form) places; // the addresses that it is part of, and what other tests compare
} Axis;

// Whether the comparison says that the id is less than an invariant length.
static bool is_bound(Indices *in, Comparison comparison, Form id, Form *length) {
  Form gap = comparison.difference;
  if (comparison.is_negated)
    gap = plus_constant(scale_form(&in->algebra, gap, -1), -1);
  *length = plus_constant(add_forms(&in->algebra, gap, id), 1);
  return !comparison.is_equality && is_invariant(*length);
}

static bool follow_uses(Indices *in, Value value, Axis *axis, Map *seen) {
  Arena *arena = in->v->arena;
  EACH (user, users_of(arena, value)) {
    Form length;
    Comparison comparison;
    if (map_get(seen, user->ptr))
      continue;
    map_set(seen, user->ptr, user->ptr);
    if (is_op(*user, "llvm.getelementptr")) {
      PUSH(arena, axis->places, form_of(in, result(*user, 0)));
    } else if (!comparison_of(in, *user, &comparison)) {
      if (!IS_ONE_OF(*user, "arith.addi", "arith.subi", "arith.muli", "arith.index_cast",
                     "arith.extsi", "arith.trunci") ||
          seen->count > MOST_USES || !follow_uses(in, result(*user, 0), axis, seen))
        return false;
    } else if (is_bound(in, comparison, axis->id, &length) &&
               (!axis->tests.count || same_form(length, axis->length))) {
      axis->length = length;
      PUSH(arena, axis->tests, *user);
    } else {
      PUSH(arena, axis->places, comparison.difference);
    }
  }
  return true;
}

static bool is_under_test(Arena *arena, Op op, const Axis *axis) {
  EACH (holds, bounding_at(arena, op).tests)
    EACH (test, axis->tests)
      if (SAME(*holds, *test))
        return true;
  return false;
}

static bool find_axis(Indices *in, int number, Axis *axis) {
  Variant *v = in->v;
  Ops reads = reads_of(v, "gpu.global_id", number);
  if (reads.count == 0)
    return false;
  *axis = (Axis){number, atom_form(&in->algebra, id_atom(in, GLOBAL_ID, number)),
                 invariant_form(in, v->grid[number], (Range){1, INT64_MAX})};
  Map seen = {.arena = v->arena};
  EACH (read, reads)
    if (!follow_uses(in, result(*read, 0), axis, &seen))
      return false;
  EACH (op, axis->tests.count ? ops_in(v->arena, v->entry, nullptr) : (Ops){})
    if (!region_count(*op) && effects_within(*op) & ~(READS | MAY_TRAP) && !is_decision(*op) &&
        !is_under_test(v->arena, *op, axis))
      return false;
  return true;
}

// Axes in order, the fastest first.
typedef struct Chain {
  const Axis *axes[3];
  int count;
} Chain;

// Whether a step along each axis moves `place` as far as all of the one before does.
static bool is_dense(Indices *in, const Chain *chain, Form place) {
  Form expected = {};
  for (int i = 0; i < chain->count; i++) {
    Form step = divide_form(&in->algebra, place, chain->axes[i]->id, &place);
    if (!is_invariant(step) || (i && !same_form(step, expected)))
      return false;
    expected = multiply_forms(&in->algebra, step, chain->axes[i]->length);
  }
  return true;
}

// Gives the length of the joined axis.
static bool can_join(Indices *in, const Chain *chain, Form *total) {
  Variant *v = in->v;
  Strings conditions = {};
  *total = CONSTANT_FORM(1);
  for (int i = 0; i < chain->count; i++) {
    const Axis *axis = chain->axes[i];
    EACH (place, axis->places)
      if (!is_dense(in, chain, *place))
        return false;
    const char *length = form_text(v->arena, axis->length);
    PUSH(v->arena, conditions,
         format(v->arena, "%s >= 1 && %s >= %s", length, v->grid[axis->number], length));
    *total = multiply_forms(&in->algebra, *total, axis->length);
  }
  return guard_all(v, conditions) && form_fits(in, *total, 32);
}

static void join(Indices *in, const Chain *chain, Form total) {
  Variant *v = in->v;
  Ops reads[3];
  for (int i = 0; i < chain->count; i++)
    reads[i] = reads_of(v, "gpu.global_id", chain->axes[i]->number);
  Builder b = builder_at_entry(v);
  Value id = gpu_id(&b, "gpu.global_id", chain->axes[0]->number),
        holds = constant(&b, int_type(&b, 1), 1);
  // These divisions cancel wherever the ids are used.
  for (int i = 0; i < chain->count; i++) {
    Value length = build_form(in, &b, chain->axes[i]->length);
    replace_reads(reads[i], i + 1 < chain->count ? binary(&b, "arith.remui", id, length) : id);
    id = binary(&b, "arith.divui", id, length);
    EACH (test, chain->axes[i]->tests)
      replace_uses(result(*test, 0), holds);
    v->grid[chain->axes[i]->number] = i ? "1" : form_text(v->arena, total);
  }
  explain(v->c, v->entry, "%d axes become one, since the arrays' rows follow each other",
          chain->count);
  simplify_entry(v);
}

static Status join_all(Variant *v) {
  if ((!reads_of(v, "gpu.global_id", 1).count && !reads_of(v, "gpu.global_id", 2).count) ||
      constraint_of(v->arena, v->entry).freedom != FREE || !has_coordinates(v, FREE) ||
      !is_large_launch(v, FEWEST_THREADS))
    return OK;
  erase_dead_ops(v->arena, v->entry);
  Indices in = analyse_indices(v);
  Axis axes[3];
  int count = 0;
  for (int number = 0; number < 3; number++)
    count += find_axis(&in, number, &axes[count]);
  for (int length = count; length >= 2; length--)
    for (int pair = 0; pair < count * count; pair++) {
      int first = pair / count, second = pair % count;
      int third = (6 - first - second) % 3; // the one that is left, if those two differ
      Chain chain = {{&axes[first], &axes[second], &axes[third]}, length};
      Form total;
      if (first != second && can_join(&in, &chain, &total)) {
        join(&in, &chain, total);
        return OK;
      }
    }
  return OK;
}

Status join_axes(Compilation *c, Op entry) { return run_on_tuned(c, entry, join_all); }
