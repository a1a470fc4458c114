#include "lowering/optimize/tile_test.h"

#include <stdlib.h>

enum { FEW_TILES = 4 };

static void place_along(const TileTest *test, Point *point, int axis, int64_t id) {
  point->ids[GLOBAL_ID][axis] = id;
  point->ids[BLOCK_ID][axis] = id / test->block[axis];
  point->ids[THREAD_ID][axis] = id % test->block[axis];
}

TileTest start_tile_test(Indices *in, const Coarsening *co, int64_t most_tiles) {
  const Plan *plan = co->plan;
  TileTest test = {in, plan->tested_axes, plan->tile.kind == BLOCK_ID};
  for (int axis = 0; axis < 3; axis++) {
    int64_t count = peek(in->v, "%s", id_count(in->v, GLOBAL_ID, axis)),
            block = MAX(1, peek(in->v, "%s", in->v->block[axis]));
    // With repeats, ids count physical threads, and the last block may be nearly empty.
    int64_t tiles = !axis && plan->tile.repeats > 1
                        ? (count > block ? count - block + 1 : count / 2)
                        : peek(in->v, "%s", co->extents[axis]) / plan->tile.size[axis] *
                              (test.is_for_block ? block : 1);
    int64_t used = MAX(1, MIN(most_tiles, tiles)), high = used - 1 - used / 8;
    // Along a very short axis, no tile is rare enough to be an edge.
    int64_t low = used < FEW_TILES ? 0 : MAX(1, used / 8);
    test.block[axis] = block;
    for (int corner = 0; corner < COUNT(test.corners); corner++)
      place_along(&test, &test.corners[corner], axis, corner & (1 << axis) ? high : low);
  }
  return test;
}

// A test that recurs, such as one of parity, may hold in all corners by chance. One of few values
// that holds throughout may fail often with the next launch's scalars.
static bool recurs(const TileTest *test, Form form) {
  enum { SAMPLES = 32, MOST_FAILURES = SAMPLES / 8, FEW_VALUES = 8 };
  const Point *low = &test->corners[0], *high = &test->corners[COUNT(test->corners) - 1];
  uint64_t random = 0;
  int failures = 0;
  Range seen = {INT64_MAX, INT64_MIN};
  for (int sample = 0; sample < SAMPLES; sample++) {
    Point point = {};
    for (int axis = 0; axis < 3; axis++) {
      random = random * 6364136223846793005U + 1442695040888963407U;
      int64_t first = low->ids[GLOBAL_ID][axis], last = high->ids[GLOBAL_ID][axis];
      place_along(test, &point, axis, first + (int64_t)(random >> 33) % MAX(1, last - first + 1));
    }
    int64_t value = sample_form(form, &point);
    failures += value < 0;
    seen = (Range){MIN(seen.low, value), MAX(seen.high, value)};
  }
  bool has_scalar = false;
  EACH (term, terms_of(form))
    has_scalar |= is_invariant(term_form(&test->in->algebra, term));
  uint64_t spread = (uint64_t)seen.high - (uint64_t)seen.low;
  return failures > MOST_FAILURES || (spread > 0 && spread < FEW_VALUES && has_scalar);
}

static bool is_usually_nonnegative(const TileTest *test, Form form) {
  for (int corner = 0; corner < COUNT(test->corners); corner++)
    if (sample_form(form, &test->corners[corner]) < 0)
      return false;
  return !mentions(form, QUOTIENT) || !recurs(test, form);
}

// Lowers `bound` to its value in the worst thread of a block, or else of the launch. False if that
// is not known, or leaves it varying within one.
static bool take_worst(Indices *in, Form *bound, bool of_block) {
  Algebra *algebra = &in->algebra;
  EACH (term, terms_of(*bound)) {
    const Atom *id = term->factors[0];
    bool is_id =
        id->kind == THREAD_ID || (!of_block && (id->kind == GLOBAL_ID || id->kind == BLOCK_ID));
    if (is_id && !term->factors[1] && llabs(term->coefficient) < I32_SLACK) {
      Form count =
          invariant_form(in, id_count(in->v, id->kind, id->axis), (Range){1, id->range.high + 1});
      *bound = add_forms(algebra, subtract_forms(algebra, *bound, term_form(algebra, term)),
                         scale_form(algebra, plus_constant(count, -1), MIN(0, term->coefficient)));
      continue;
    }
    EACH_FACTOR (factor, term)
      if (factor->kind != INVARIANT && !(of_block && factor->kind == BLOCK_ID))
        return false;
  }
  return true;
}

bool is_always_interior(TileTest *test) {
  Arena *arena = test->in->v->arena;
  Strings conditions = {};
  EACH (bound, test->bounds) {
    Form worst = *bound;
    if (!take_worst(test->in, &worst, false) || (!worst.sum && worst.constant < 0))
      return false;
    if (worst.sum)
      PUSH(arena, conditions, format(arena, "%s >= 0", form_text(arena, worst)));
  }
  return guard_all(test->in->v, conditions);
}

// Of the bounds that differ by a constant, the lowest implies the others.
static bool add_bound(TileTest *test, Form bound) {
  if ((test->is_for_block && (!take_worst(test->in, &bound, true) || is_invariant(bound))) ||
      !is_usually_nonnegative(test, bound) || !form_fits(test->in, bound, 64))
    return false;
  EACH (known, test->bounds)
    if (known->sum == bound.sum) {
      known->constant = MIN(known->constant, bound.constant);
      return true;
    }
  PUSH(test->in->v->arena, test->bounds, bound);
  return true;
}

int assume_interior(void *context, Form difference, bool is_equality) {
  TileTest *test = context;
  if (!is_geometric(difference) || is_invariant(difference) ||
      form_varies(difference) & ~test->axes)
    return -1;
  if (add_bound(test, plus_constant(difference, is_equality ? -1 : 0)))
    return !is_equality;
  return add_bound(test, plus_constant(scale_form(&test->in->algebra, difference, -1), -1)) ? 0
                                                                                            : -1;
}

Value build_tile_test(TileTest *test, Builder *b) {
  Value is_interior = constant(b, int_type(b, 1), 1);
  EACH (bound, test->bounds)
    is_interior =
        andi(b, is_interior, cmpi(b, SGE, build_form(test->in, b, *bound), index_constant(b, 0)));
  return is_interior;
}
