#include "lowering/optimize/lockstep_values.h"

#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/analysis/freedom.h"
#include "lowering/convert/device_builder.h"
#include "lowering/optimize/batch_divisions.h"
#include "lowering/optimize/simplify_indices.h"

Value any_of(Builder *b, const Value *masks, int count) {
  for (int k = 0; k < count; k++)
    if (IS_NULL(masks[k]))
      return (Value){};
  Value any = masks[0];
  for (int k = 1; k < count; k++) {
    int twin = 0;
    while (!SAME(masks[twin], masks[k]))
      twin++;
    if (twin == k)
      any = ori(b, any, masks[k]);
  }
  return any;
}

void yield_zeros(Builder *b, Op branch) {
  if (result_count(branch) == 0)
    return;
  Builder otherwise = builder_in(b, branch, 1);
  Values zeros = {};
  for (int i = 0; i < result_count(branch); i++)
    PUSH(b->arena, zeros, zero_of(&otherwise, type_of(result(branch, i))));
  yield(&otherwise, zeros);
}

// ---- Value numbering

typedef enum Meaning { EQUALS_FORM, IS_NONNEGATIVE, IS_NEGATIVE, IS_ZERO, IS_NONZERO } Meaning;

typedef struct Numbered {
  const struct Numbered *next; // with the same sum
  int64_t constant;
  Meaning meaning;
  Value value;
} Numbered;

static Value first_with(Lockstep *s, Builder *b, Form form, Meaning meaning, Value value) {
  const void *key = form.sum ? (const void *)form.sum : s;
  const Numbered *first = map_get(&s->numbered, key);
  for (const Numbered *known = first; known; known = known->next)
    if (known->constant == form.constant && known->meaning == meaning &&
        SAME(type_of(known->value), type_of(value)) &&
        encloses(mlirOperationGetBlock(defining_op(known->value)), b->block))
      return known->value;
  Numbered *added = NEW(b->arena, Numbered, 1);
  *added = (Numbered){first, form.constant, meaning, value};
  map_set(&s->numbered, key, added);
  return value;
}

static int decide(Lockstep *s, Form difference, bool is_equality) {
  int holds = settle_sign(difference, is_equality);
  return holds < 0 && s->assume ? s->assume(s->context, difference, is_equality) : holds;
}

static Value number_comparison(Lockstep *s, Builder *b, Comparison test, Value value) {
  int holds = decide(s, test.difference, test.is_equality);
  Form rounded =
      holds < 0 ? round_within_tile(s->in, test.difference, CONSTANT_FORM(0)) : test.difference;
  if (test.is_equality && !same_form(rounded, test.difference))
    holds = 0; // it lies between two multiples of the tile's width
  if (holds >= 0)
    return number_value(s, b, constant(b, type_of(value), holds != test.is_negated));
  return first_with(s, b, rounded, (test.is_equality ? IS_ZERO : IS_NONNEGATIVE) + test.is_negated,
                    value);
}

static Value decide_extreme(Lockstep *s, Op op) {
  Value x = operand(op, 0), y = operand(op, 1);
  if (IS_ONE_OF(op, "arith.minui", "arith.maxui") &&
      !(value_is_nonnegative(s->in, x) && value_is_nonnegative(s->in, y)))
    return result(op, 0);
  Form gap = subtract_forms(&s->in->algebra, exact_form_of(s->in, x), exact_form_of(s->in, y));
  int is_larger = form_fits(s->in, gap, 64) ? decide(s, gap, false) : -1;
  if (is_larger < 0)
    return result(op, 0);
  return is_larger == IS_ONE_OF(op, "arith.maxsi", "arith.maxui") ? x : y;
}

// An index that wraps round, as on a periodic grid, does so only at the edges.
static Value decide_remainder(Lockstep *s, Builder *b, Op op) {
  Form dividend = exact_form_of(s->in, operand(op, 0)),
       divisor = exact_form_of(s->in, operand(op, 1));
  if (!s->assume || !is_invariant(divisor) || !is_geometric(dividend) ||
      !value_is_nonnegative(s->in, operand(op, 0)))
    return result(op, 0);
  Form past = subtract_forms(&s->in->algebra, dividend, divisor),
       twice = subtract_forms(&s->in->algebra, past, divisor);
  int wraps = form_fits(s->in, twice, 64) && form_is_nonnegative(s->in, divisor)
                  ? decide(s, past, false)
                  : -1;
  if (wraps == 0)
    return operand(op, 0);
  return wraps == 1 && decide(s, twice, false) == 0 ? subi(b, operand(op, 0), operand(op, 1))
                                                    : result(op, 0);
}

// A signed division by a power of two is a shift, except at an edge.
static Value decide_quotient(Lockstep *s, Builder *b, Op op) {
  int64_t divisor;
  if (!constant_int(operand(op, 1), &divisor) || divisor < 2 || (divisor & (divisor - 1)) ||
      value_is_nonnegative(s->in, operand(op, 0)))
    return result(op, 0);
  Form dividend = exact_form_of(s->in, operand(op, 0));
  return decide(s, dividend, false) == 1
             ? number_value(
                   s, b,
                   binary(b, "arith.shrsi", operand(op, 0),
                          constant(b, type_of(operand(op, 0)), __builtin_ctzll((uint64_t)divisor))))
             : result(op, 0);
}

// Decides what happens only at an edge. Gives the op's own result if there is nothing to decide.
static Value decide_index(Lockstep *s, Builder *b, Op op) {
  if (IS_ONE_OF(op, "arith.remsi", "arith.remui"))
    return decide_remainder(s, b, op);
  if (IS_ONE_OF(op, "arith.minsi", "arith.maxsi", "arith.minui", "arith.maxui"))
    return decide_extreme(s, op);
  return is_op(op, "arith.divsi") ? decide_quotient(s, b, op) : result(op, 0);
}

Value number_value(Lockstep *s, Builder *b, Value value) {
  Op op = defining_op(value);
  Type type = type_of(value);
  Comparison test;
  int64_t number;
  if (constant_int(value, &number))
    return first_with(s, b, CONSTANT_FORM(number), EQUALS_FORM, value);
  if (IS_NULL(op) || !in_dialect(op, "arith"))
    return value;
  if (comparison_of(s->in, op, &test))
    return number_comparison(s, b, test, value);
  // Narrow integers are data, and not worth the guards.
  bool is_index = integer_bits(type) >= 32 && is_analysed(type);
  Value decided = is_index && result_count(op) == 1 ? decide_index(s, b, op) : value;
  if (!SAME(decided, value))
    return decided;
  Value simpler = simplified_result(s->in, b, op);
  if (!IS_NULL(simpler))
    return constant_int(simpler, &number) ? number_value(s, b, simpler) : simpler;
  return is_index ? first_with(s, b, form_of(s->in, value), EQUALS_FORM, value) : value;
}

// ---- Single ops

static bool has_same_operands(const Values *a, const Values *b) {
  for (int i = 0; i < a->count; i++)
    if (!SAME(a->items[i], b->items[i]))
      return false;
  return true;
}

static Op build_under_mask(Builder *b, Map *copy, Op op, Value mask) {
  bool gives = !is_unused(op); // an atomic's result must not come to look used
  Op branch =
      build_if(b, mask, gives ? types_of(b->arena, results_of(b->arena, op)) : (Types){}, gives);
  Builder inside = builder_in(b, branch, 0);
  Values results = results_of(b->arena, clone_op(&inside, copy, op));
  yield(&inside, gives ? results : (Values){});
  yield_zeros(b, branch);
  return branch;
}

static bool is_load_or_store(Op op) {
  return IS_ONE_OF(op, "llvm.load", "llvm.store", "kernel.masked_load", "kernel.masked_store");
}

static Op build_masked_access(Builder *b, Op access, Values operands, Value mask) {
  if (in_dialect(access, "kernel")) // which has a mask already
    mask = choose(b, mask, operands.items[--operands.count], constant(b, type_of(mask), 0));
  PUSH(b->arena, operands, mask);
  return build_op(b, (OpSpec){result_count(access) ? "kernel.masked_load" : "kernel.masked_store",
                              operands, types_of(b->arena, results_of(b->arena, access)),
                              ATTRS({"alignment", attr(access, "alignment")})});
}

static bool is_safe_division(Lockstep *s, Op op, Values operands) {
  return region_count(op) == 0 && is_analysed(type_of(operands.items[1])) &&
         form_is_nonnegative(s->in, plus_constant(exact_form_of(s->in, operands.items[1]), -1));
}

bool is_erratic(Lockstep *s, Value condition) {
  return value_varies(s->in, condition) & (WITH_DATA | WITH_LOOP);
}

// A masked load gives zero, which would send a division down its slow path for nothing.
static void tame_operands(Lockstep *s, Builder *b, Op op, Value mask) {
  Builder before = builder_before(b->arena, op);
  for (int i = 0; i < operand_count(op); i++)
    if (value_varies(s->in, operand(op, i)))
      mlirOperationSetOperand(op, i,
                              choose(&before, mask, operand(op, i),
                                     float_constant(&before, type_of(operand(op, i)), 1)));
}

static Op build_one(Lockstep *s, Builder *b, int copy, Op op, Effects effects, Value mask) {
  Values operands = mapped_operands(&s->copies[copy], op);
  bool is_harmless = !(effects & ~ALLOCATES) && region_count(op) == 0;
  if (effects == MAY_TRAP && !IS_NULL(mask) && in_dialect(op, "arith"))
    is_harmless = is_safe_division(s, op, operands);
  if (!IS_NULL(mask) && !is_harmless)
    return is_load_or_store(op) ? build_masked_access(b, op, operands, mask)
                                : build_under_mask(b, &s->copies[copy], op, mask);
  Op built = clone_op(b, &s->copies[copy], op);
  if (!IS_NULL(mask) && is_slow_float_op(op) && is_erratic(s, mask))
    tame_operands(s, b, built, mask);
  // These promises were made only for threads that got here, and the value may now serve others.
  if (has_attr(built, "overflowFlags") && in_dialect(built, "arith"))
    set_attr(built, "overflowFlags", parse_attr(b, "#arith.overflow<none>"));
  set_attr(built, "isExact", (Attr){});
  return built;
}

void build_for_each_copy(Lockstep *s, Builder *b, Op op, const Masks *masks) {
  Effects effects = effects_within(op);
  bool can_share =
      region_count(op) == 0 && (!(effects & ~(READS | MAY_TRAP)) || is_module_shared_memory(op));
  Values operands[MAX_COPIES];
  bool is_built[MAX_COPIES] = {};
  for (int k = 0; k < s->count; k++)
    operands[k] = mapped_operands(&s->copies[k], op);
  for (int k = 0; k < s->count; k++) {
    if (is_built[k] || (is_op(op, "cf.assert") && is_constant(operands[k].items[0], -1)))
      continue;
    int sharers[MAX_COPIES] = {k}, count = 1;
    Value their_masks[MAX_COPIES] = {masks->of[k]};
    for (int other = k + 1; can_share && other < s->count; other++)
      if (has_same_operands(&operands[k], &operands[other])) {
        is_built[other] = true;
        their_masks[count] = masks->of[other];
        sharers[count++] = other;
      }
    bool needs_mask = (effects || region_count(op) || is_slow_float_op(op)) &&
                      !(count == s->count && masks->has_active);
    Op built =
        build_one(s, b, k, op, effects, needs_mask ? any_of(b, their_masks, count) : (Value){});
    if (is_load_or_store(op))
      set_attr(built, COPY_NUMBER, count == 1 ? int_attr(b, 32, k) : (Attr){});
    for (int i = 0; i < result_count(built); i++) {
      Value value = result_count(op) == 1 ? number_value(s, b, result(built, i)) : result(built, i);
      for (int j = 0; j < count; j++)
        map_value(&s->copies[sharers[j]], result(op, i), value);
    }
  }
}
