// Works out the fact about each value from the op that gives it.
#include "lowering/analysis/indices.h"

#include "dialects/effects.h"
#include "runtime/device.h"

#include <mlir-c/Dialect/LLVM.h>
#include <stdlib.h>
#include <string.h>

Indices analyse_indices(Variant *v) {
  return (Indices){v, algebra_in(v->arena), .facts = {.arena = v->arena},
                   .dependences = {.arena = v->arena}};
}

bool is_analysed(Type type) {
  return is_pointer(type) || (integer_bits(type) >= 8 && integer_bits(type) <= 64);
}

static int bits_of(Value value) {
  return is_pointer(type_of(value)) ? 64 : integer_bits(type_of(value));
}

static Range intersect(Range a, Range b) { return (Range){MAX(a.low, b.low), MIN(a.high, b.high)}; }

static Fact exact(Form form) { return (Fact){form, form_range(form), true}; }

// Walks visit a shared atom once for each use, so this limit keeps them from growing exponentially.
enum { LARGEST_FORM = 1000 };

static int size_of(Form form) {
  int size = 0;
  EACH (term, terms_of(form))
    EACH_FACTOR (factor, term)
      size += factor->size;
  return size;
}

static Fact fact_of_atom(Indices *in, Atom key, Range range, unsigned varies,
                         const char *magnitude) {
  bool is_new;
  Atom *atom = intern_atom(&in->algebra, key, &is_new);
  if (is_new) {
    atom->range = range;
    atom->varies = varies;
    atom->size = 1 + size_of(key.left) + size_of(key.right);
    atom->magnitude =
        magnitude ? grouped(in->v->arena, magnitude) : nullptr; // it may become a factor
    atom->sample = key.formula ? peek(in->v, "%s", key.formula) : 0;
  }
  return (Fact){atom_form(&in->algebra, atom), atom->range, true};
}

Form invariant_form(Indices *in, const char *formula, Range range) {
  char *end;
  int64_t number = strtoll(formula, &end, 10);
  if (!*end)
    return CONSTANT_FORM(number);
  formula = grouped(in->v->arena, formula);
  const char *magnitude = range.low >= 0 ? formula : format(in->v->arena, "abs(%s)", formula);
  return fact_of_atom(in, (Atom){INVARIANT, .formula = formula}, range, 0, magnitude).form;
}

static Fact unknown(Indices *in, Value value, Range range, const char *magnitude) {
  return fact_of_atom(in, (Atom){UNKNOWN, .value = value},
                      intersect(range, range_of_bits(bits_of(value))), value_varies(in, value),
                      magnitude);
}

// `fact` is that of an unknown value.
static Fact with_choice(Indices *in, Fact fact, Choice choice) {
  Atom *atom = (Atom *)as_atom(fact.form);
  int size = 1 + size_of(choice.difference) + size_of(choice.sides[0]) + size_of(choice.sides[1]);
  if (atom && size <= LARGEST_FORM / 4) {
    atom->size = size;
    Choice *kept = NEW(in->v->arena, Choice, 1);
    *kept = choice;
    atom->choice = kept;
  }
  return fact;
}

static bool may_be_choice(Indices *in, Value value) {
  return in->v->sample && !(value_varies(in, value) & WITH_DATA);
}

// ---- Thread ids

const char *id_op_name(AtomKind kind) {
  return kind == GLOBAL_ID ? "gpu.global_id" : kind == THREAD_ID ? "gpu.thread_id" : "gpu.block_id";
}

const char *id_count(const Variant *v, AtomKind kind, int axis) {
  if (kind != GLOBAL_ID)
    return kind == THREAD_ID ? v->block[axis] : v->grid[axis];
  return equal(v->block[axis], "1")
             ? v->grid[axis]
             : format(v->arena, "%s * %s", grouped(v->arena, v->grid[axis]), v->block[axis]);
}

static int64_t most_ids(Indices *in, AtomKind kind, int axis) {
  char *end;
  int64_t fixed = strtoll(id_count(in->v, kind, axis), &end, 10);
  if (!*end && fixed > 0)
    return fixed;
  if (kind == THREAD_ID)
    return MAX_BLOCK_THREADS;
  if (in->v->kind == PLAIN) // only the hardware's grid limits it
    return (int64_t)(axis ? MAX_GRID_YZ : MAX_GRID_X) * (kind == GLOBAL_ID ? MAX_BLOCK_THREADS : 1);
  return guard(in->v, "%s <= %ld", id_count(in->v, kind, axis), I32_GUARDED) ? I32_GUARDED
                                                                             : INT64_MAX;
}

const Atom *id_atom(Indices *in, AtomKind kind, int axis) {
  Range range = {0, most_ids(in, kind, axis) - 1};
  const char *count = grouped(in->v->arena, id_count(in->v, kind, axis));
  return as_atom(fact_of_atom(in, (Atom){kind, axis}, range, 1U << axis, count).form);
}

static Fact fact_of_id(Indices *in, Op op) {
  AtomKind kind = IS_ONE_OF(op, "gpu.thread_id", "gpu.block_dim") ? THREAD_ID
                  : is_op(op, "gpu.global_id")                    ? GLOBAL_ID
                                                                  : BLOCK_ID;
  const Atom *id = id_atom(in, kind, axis_of(op));
  if (is_op(op, id_op_name(kind)))
    return exact(atom_form(&in->algebra, id));
  return exact(
      invariant_form(in, id_count(in->v, kind, axis_of(op)), (Range){1, id->range.high + 1}));
}

// ---- Arithmetic that wraps

static Fact wrapping(Form form, Range range, bool operands_are_exact, int bits) {
  bool fits = range_fits(range, bits);
  return (Fact){form, fits ? range : range_of_bits(bits), fits && operands_are_exact};
}

static Fact add_facts(Indices *in, Fact a, Fact b, int bits) {
  return wrapping(add_forms(&in->algebra, a.form, b.form), add_ranges(a.range, b.range),
                  a.is_exact && b.is_exact, bits);
}

static Fact multiply_facts(Indices *in, Fact a, Fact b, int bits) {
  return wrapping(multiply_forms(&in->algebra, a.form, b.form), multiply_ranges(a.range, b.range),
                  a.is_exact && b.is_exact, bits);
}

static Fact left(Indices *in, Op op) { return fact_of(in, operand(op, 0)); }
static Fact right(Indices *in, Op op) { return fact_of(in, operand(op, 1)); }
static int width(Op op) { return bits_of(result(op, 0)); }
static Fact give_up(Indices *in, Op op) { return unknown(in, result(op, 0), ANY_RANGE, nullptr); }

static Fact fact_of_sum(Indices *in, Op op) {
  return add_facts(in, left(in, op), right(in, op), width(op));
}

static Fact fact_of_difference(Indices *in, Op op) {
  Fact first = left(in, op);
  return add_facts(in, first, multiply_facts(in, right(in, op), exact(CONSTANT_FORM(-1)), 64),
                   width(op));
}

static Fact fact_of_product(Indices *in, Op op) {
  return multiply_facts(in, left(in, op), right(in, op), width(op));
}

static Fact fact_of_left_shift(Indices *in, Op op) {
  if (!shift_factor(op))
    return give_up(in, op);
  return multiply_facts(in, left(in, op), exact(CONSTANT_FORM(shift_factor(op))), width(op));
}

// A few such forms can be added and subtracted with no coefficient wrapping.
static bool is_moderate(Form form) { return numbers_fit(form, 61); }

static Fact exact_fact_of(Indices *in, Value value) {
  Fact fact = fact_of(in, value);
  if (!is_moderate(fact.form) ||
      (!fact.is_exact && !form_fits(in, fact.form, bits_of(value)) && !fits_stepwise(in, value)))
    return unknown(in, value, fact.range, fact.magnitude);
  fact.is_exact = true;
  fact.range = intersect(fact.range, form_range(fact.form));
  return fact;
}

Form exact_form_of(Indices *in, Value value) { return exact_fact_of(in, value).form; }

static Fact fact_of_cast(Indices *in, Op op) {
  Value source = operand(op, 0);
  bool is_unsigned = IS_ONE_OF(op, "arith.extui", "arith.index_castui", "index.castu");
  int bits = integer_bits(type_of(source));
  if (is_analysed(type_of(source)) && bits >= width(op)) {
    Fact fact = left(in, op);
    return bits == width(op) ? fact : wrapping(fact.form, fact.range, fact.is_exact, width(op));
  }
  if (is_analysed(type_of(source)) && (!is_unsigned || value_is_nonnegative(in, source)))
    return exact_fact_of(in, source);
  Range range = range_of_bits(bits);
  return unknown(in, result(op, 0),
                 is_unsigned && bits < 64 ? (Range){0, range.high - range.low} : range, nullptr);
}

// ---- Division

// `dividend` is exact and `divisor` is positive. Rounds down.
static Fact quotient_of(Indices *in, Fact dividend, Form divisor, bool is_nonnegative) {
  if (same_form(divisor, CONSTANT_FORM(1)))
    return dividend;
  int64_t least = MAX(1, form_range(divisor).low);
  Range range = {is_nonnegative || dividend.range.low >= 0 ? 0 : dividend.range.low,
                 MAX(0, dividend.range.high) / least};
  Arena *arena = in->v->arena;
  if (!dividend.form.sum && !divisor.sum && is_nonnegative)
    return exact(CONSTANT_FORM(dividend.form.constant / least));
  if (is_invariant(dividend.form) && is_invariant(divisor) && is_nonnegative)
    return exact(invariant_form(
        in,
        format(arena, "(%s) / (%s)", form_text(arena, dividend.form), form_text(arena, divisor)),
        range));
  // Whole multiples come out: (4*x + 5) / 2 is 2*x + 2.
  Form rest, whole = divide_form(&in->algebra, dividend.form, divisor, &rest);
  Fact fact = {whole, range, true};
  if (!divisor.sum && !rest.sum && range_fits(form_range(whole), 64)) {
    fact.form = plus_constant(whole, rest.constant / least - (rest.constant % least < 0));
    return fact;
  }
  Form rounded = round_within_tile(in, dividend.form, divisor);
  const char *bound = value_magnitude(in, dividend);
  if (bound && is_invariant(divisor))
    bound = format(arena, "((%s) / (%s) + 1)", bound, form_text(arena, divisor));

  fact.form = fact_of_atom(in, (Atom){QUOTIENT, .left = rounded, .right = divisor}, range,
                           form_varies(rounded) | form_varies(divisor), bound)
                  .form;
  return fact;
}

static Fact remainder_of(Indices *in, Fact dividend, Form divisor, bool is_nonnegative) {
  Form multiple = multiply_forms(&in->algebra,
                                 quotient_of(in, dividend, divisor, is_nonnegative).form, divisor);
  return (Fact){subtract_forms(&in->algebra, dividend.form, multiple),
                {0, MAX(1, form_range(divisor).high) - 1},
                true,
                magnitude_of(in, divisor)};
}

// A signed quotient or remainder of any operands is no larger than its dividend.
static Fact within_dividend(Indices *in, Op op) {
  if (!IS_ONE_OF(op, "arith.divsi", "arith.remsi"))
    return give_up(in, op);
  Fact dividend = exact_fact_of(in, operand(op, 0));
  int64_t least = is_op(op, "arith.remsi") ? 1 : right(in, op).range.low;
  Range range =
      least > 0 ? (Range){MIN(0, dividend.range.low) / least, MAX(0, dividend.range.high) / least}
                : ANY_RANGE;
  return unknown(in, result(op, 0), range, value_magnitude(in, dividend));
}

// One that rounds towards zero, of a dividend that may be negative.
static Fact signed_quotient(Indices *in, Op op, Form divisor) {
  Fact fact = within_dividend(in, op);
  if (!is_op(op, "arith.divsi") || !may_be_choice(in, result(op, 0)))
    return fact;
  Fact dividend = exact_fact_of(in, operand(op, 0));
  Form raised = add_forms(&in->algebra, dividend.form, plus_constant(divisor, -1));
  if (!form_fits(in, raised, 64))
    return fact;
  return with_choice(in, fact,
                     (Choice){dividend.form,
                              false,
                              {quotient_of(in, exact(raised), divisor, false).form,
                               quotient_of(in, dividend, divisor, false).form}});
}

static Fact fact_of_division(Indices *in, Op op) {
  Form divisor = exact_form_of(in, operand(op, 1));
  if (!form_is_nonnegative(in, plus_constant(divisor, -1)))
    return within_dividend(in, op);
  if (!value_is_nonnegative(in, operand(op, 0)))
    return signed_quotient(in, op, divisor);
  Fact dividend = exact_fact_of(in, operand(op, 0));
  if (IS_ONE_OF(op, "arith.remsi", "arith.remui"))
    return remainder_of(in, dividend, divisor, true);
  if (IS_ONE_OF(op, "arith.ceildivsi", "arith.ceildivui")) {
    Form raised = add_forms(&in->algebra, dividend.form, plus_constant(divisor, -1));
    if (!form_fits(in, raised, 64))
      return give_up(in, op);
    dividend = exact(raised);
  }
  return quotient_of(in, dividend, divisor, true);
}

static Fact fact_of_right_shift(Indices *in, Op op) {
  if (!shift_factor(op) || (is_op(op, "arith.shrui") && !value_is_nonnegative(in, operand(op, 0))))
    return give_up(in, op);
  Fact dividend = exact_fact_of(in, operand(op, 0));
  return quotient_of(in, dividend, CONSTANT_FORM(shift_factor(op)), dividend.range.low >= 0);
}

// ---- Bits and bytes

// Setting or flipping low bits that are known, as in `4 * i | 1`, adds a constant.
static Fact fact_of_or(Indices *in, Op op) {
  Fact source = left(in, op);
  Form mask = right(in, op).form;
  if (mask.sum || mask.constant < 0 || mask.constant > INT8_MAX)
    return give_up(in, op);
  EACH (term, terms_of(source.form))
    if ((int64_t)1 << __builtin_ctzll((uint64_t)term->coefficient | 128) <= mask.constant)
      return give_up(in, op);
  int64_t low = source.form.constant & INT8_MAX;
  int64_t change = (is_op(op, "arith.ori") ? low | mask.constant : low ^ mask.constant) - low;
  return add_facts(in, source, (Fact){CONSTANT_FORM(change), {change, change}, true}, width(op));
}

static bool is_power_of_two(int64_t number) { return number > 0 && (number & (number - 1)) == 0; }

// A mask of low bits takes a remainder, and one of high bits rounds down.
static Fact fact_of_and(Indices *in, Op op) {
  int64_t mask;
  int side = constant_int(operand(op, 1), &mask) ? 0 : 1;
  if ((side && !constant_int(operand(op, 0), &mask)) || mask == INT64_MAX || mask == INT64_MIN)
    return give_up(in, op);
  if (!is_power_of_two(mask + 1) && !is_power_of_two(-mask))
    return unknown(in, result(op, 0), mask >= 0 ? (Range){0, mask} : ANY_RANGE, nullptr);
  Fact source = exact_fact_of(in, operand(op, side));
  Fact low =
      remainder_of(in, source, CONSTANT_FORM(mask < 0 ? -mask : mask + 1), source.range.low >= 0);
  if (mask >= 0)
    return low;
  Range range = {source.range.low & mask, source.range.high};
  return (Fact){subtract_forms(&in->algebra, source.form, low.form), range, true};
}

static Fact fact_of_bit_count(Indices *in, Op op) {
  return unknown(in, result(op, 0), (Range){0, width(op)}, nullptr);
}

// Four bytes, each times a constant weight, added to the last operand.
static Fact fact_of_byte_sum(Indices *in, Op op) {
  Op cast = defining_op(operand(op, 1));
  int64_t weights;
  if (!is_op(cast, "llvm.bitcast") || !constant_int(operand(cast, 0), &weights))
    return give_up(in, op);
  bool is_signed[2];
  for (int i = 0; i < 2; i++)
    is_signed[i] = strstr(attr_text(in->v->arena, attr(op, i ? "b_type" : "a_type")), "<signed>");
  Range range = fact_of(in, operand(op, 2)).range,
        byte = is_signed[0] ? range_of_bits(8) : (Range){0, UINT8_MAX};
  for (int lane = 0; lane < 4; lane++, weights >>= 8) {
    int64_t weight = is_signed[1] ? (int64_t)(int8_t)weights : (int64_t)(uint8_t)weights;
    range = add_ranges(range, multiply_ranges(byte, (Range){weight, weight}));
  }
  return unknown(in, result(op, 0), range_fits(range, 32) ? range : ANY_RANGE, nullptr);
}

// ---- Choices

static const char *larger_magnitude(Indices *in, Fact a, Fact b) {
  const char *first = value_magnitude(in, a), *second = value_magnitude(in, b);
  bool is_usable = first && second && strlen(first) + strlen(second) < MAX_FORMULA_LENGTH;
  return is_usable ? format(in->v->arena, "max(%s, %s)", first, second) : nullptr;
}

static Fact fact_of_extreme(Indices *in, Op op) {
  if (IS_ONE_OF(op, "arith.minui", "arith.maxui") &&
      !(value_is_nonnegative(in, operand(op, 0)) && value_is_nonnegative(in, operand(op, 1))))
    return give_up(in, op);
  bool is_minimum = IS_ONE_OF(op, "arith.minsi", "arith.minui");
  Fact a = exact_fact_of(in, operand(op, 0)), b = exact_fact_of(in, operand(op, 1));
  Range gap = form_range(subtract_forms(&in->algebra, a.form, b.form));
  if (gap.low >= 0 || gap.high <= 0)
    return (gap.high <= 0) == is_minimum ? a : b;
  Range range = is_minimum
                    ? (Range){MIN(a.range.low, b.range.low), MIN(a.range.high, b.range.high)}
                    : (Range){MAX(a.range.low, b.range.low), MAX(a.range.high, b.range.high)};
  Arena *arena = in->v->arena;
  if (is_invariant(a.form) && is_invariant(b.form)) {
    const char *first = form_text(arena, a.form), *second = form_text(arena, b.form);
    if (strlen(first) + strlen(second) < MAX_FORMULA_LENGTH)
      return exact(invariant_form(
          in, format(arena, "%s(%s, %s)", is_minimum ? "min" : "max", first, second), range));
  }
  return fact_of_atom(in, (Atom){is_minimum ? MINIMUM : MAXIMUM, .left = a.form, .right = b.form},
                      range, form_varies(a.form) | form_varies(b.form), larger_magnitude(in, a, b));
}

// `value` is `chosen` where the first operand of its op holds, and otherwise `other`.
static Fact fact_of_choice(Indices *in, Value value, Value chosen, Value other) {
  Fact a = exact_fact_of(in, chosen), b = exact_fact_of(in, other);
  Range range = {MIN(a.range.low, b.range.low), MAX(a.range.high, b.range.high)};
  Fact fact = unknown(in, value, range, larger_magnitude(in, a, b));
  Comparison test;
  if (!may_be_choice(in, value) ||
      !comparison_of(in, defining_op(operand(defining_op(value), 0)), &test))
    return fact;
  return with_choice(
      in, fact,
      (Choice){test.difference,
               test.is_equality,
               {test.is_negated ? a.form : b.form, test.is_negated ? b.form : a.form}});
}

static Fact fact_of_select(Indices *in, Op op) {
  if (is_pointer(type_of(result(op, 0))))
    return give_up(in, op);
  return fact_of_choice(in, result(op, 0), operand(op, 1), operand(op, 2));
}

// LLVM computes an index that a loop needs on both sides of the test around that loop.
static Fact fact_of_branch(Indices *in, Op branch, Value value) {
  int position = (int)mlirOpResultGetResultNumber(value);
  Value chosen = operand(last_op(region_block(branch, 0)), position),
        other = operand(last_op(region_block(branch, 1)), position);
  Form form = form_of(in, chosen);
  if (same_form(form, form_of(in, other)) && is_geometric(form))
    return wrapping(form, form_range(form), false, bits_of(value));
  return may_be_choice(in, value) ? fact_of_choice(in, value, chosen, other)
                                  : unknown(in, value, ANY_RANGE, nullptr);
}

// ---- Pointers

static Fact fact_of_same(Indices *in, Op op) { return left(in, op); }

static Fact fact_of_address(Indices *in, Op op) {
  Builder b = builder_before(in->v->arena, op);
  Type type = mlirTypeAttrGetValue(attr(op, "elem_type"));
  Attr positions = attr(op, "rawConstantIndices");
  Form address = form_of(in, operand(op, 0));
  for (int i = 0, next = 1; i < mlirDenseArrayGetNumElements(positions); i++) {
    int32_t position = mlirDenseI32ArrayGetElement(positions, i);
    if (i > 0 && mlirTypeIsALLVMStructType(type)) {
      address = plus_constant(address, field_offset(&b, type, position));
      type = mlirLLVMStructTypeGetElementType(type, position);
      continue;
    }
    if (i > 0)
      type = is_llvm_array(type) ? mlirLLVMArrayTypeGetElementType(type) : (Type){};
    Value index = position == INT32_MIN ? operand(op, next++) : (Value){};
    if (IS_NULL(type) || IS_NULL(llvm_type_of(&b, type)) ||
        (!IS_NULL(index) && !is_analysed(type_of(index))))
      return give_up(in, op);
    Form count = IS_NULL(index)         ? CONSTANT_FORM(position)
                 : bits_of(index) == 64 ? form_of(in, index)
                                        : exact_form_of(in, index);
    address =
        add_forms(&in->algebra, address, scale_form(&in->algebra, count, layout_of(&b, type).size));
  }
  return (Fact){address, ANY_RANGE};
}

static const struct {
  const char *name;
  Fact (*derive)(Indices *, Op);
} rules[] = {
    {"arith.addi", fact_of_sum},
    {"arith.muli", fact_of_product},
    {"arith.subi", fact_of_difference},
    {"arith.index_cast", fact_of_cast},
    {"llvm.getelementptr", fact_of_address},
    {"arith.index_castui", fact_of_cast},
    {"arith.extsi", fact_of_cast},
    {"arith.extui", fact_of_cast},
    {"arith.trunci", fact_of_cast},
    {"arith.shli", fact_of_left_shift},
    {"arith.shrsi", fact_of_right_shift},
    {"arith.shrui", fact_of_right_shift},
    {"arith.andi", fact_of_and},
    {"arith.ori", fact_of_or},
    {"arith.xori", fact_of_or},
    {"arith.divsi", fact_of_division},
    {"arith.divui", fact_of_division},
    {"arith.floordivsi", fact_of_division},
    {"arith.ceildivsi", fact_of_division},
    {"arith.ceildivui", fact_of_division},
    {"arith.remsi", fact_of_division},
    {"arith.remui", fact_of_division},
    {"arith.minsi", fact_of_extreme},
    {"arith.maxsi", fact_of_extreme},
    {"arith.minui", fact_of_extreme},
    {"arith.maxui", fact_of_extreme},
    {"arith.select", fact_of_select},
    {"math.ctpop", fact_of_bit_count},
    {"nvvm.dot.accumulate.4way", fact_of_byte_sum},
    {"kernel.cache", fact_of_same},
    {"gpu.global_id", fact_of_id},
    {"gpu.thread_id", fact_of_id},
    {"gpu.block_id", fact_of_id},
    {"gpu.block_dim", fact_of_id},
    {"gpu.grid_dim", fact_of_id},
};

// ---- Block arguments

static Fact fact_of_counter(Indices *in, Op loop, Value counter) {
  if (has_attr(loop, "unsignedCmp"))
    return unknown(in, counter, ANY_RANGE, nullptr);
  Fact first = exact_fact_of(in, operand(loop, 0)), end = exact_fact_of(in, operand(loop, 1));
  Range range = {first.range.low, MAX(first.range.low, MAX(end.range.high, INT64_MIN + 1) - 1)};
  Range distance = add_ranges(range, multiply_ranges(range, (Range){-1, -1}));
  const char *bound = larger_magnitude(in, first, end);
  Fact progress = fact_of_atom(
      in, (Atom){PROGRESS, .left = exact_form_of(in, operand(loop, 2)), .value = counter},
      (Range){0, distance.high}, WITH_LOOP,
      bound && !same_form(first.form, CONSTANT_FORM(0)) && form_range(first.form).low < 0
          ? format(in->v->arena, "2 * %s", bound)
          : bound);
  return (Fact){add_forms(&in->algebra, first.form, progress.form), range, true, bound};
}

static Fact fact_of_argument(Indices *in, Value value) {
  Op owner = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  const char *formula = formula_of_parameter(value);
  if (is_op(owner, "scf.for") && mlirBlockArgumentGetArgNumber(value) == 0)
    return fact_of_counter(in, owner, value);
  if (!formula || strstr(formula, "origin"))
    return unknown(in, value, ANY_RANGE, nullptr);
  Range range = range_of_bits(bits_of(value));
  bool is_size = starts_with(formula, "arg") && strstr(formula, ".size") && !strchr(formula, ' ');
  if (is_size || starts_with(formula, "grid.") || starts_with(formula, "block."))
    range.low = 0;
  Form form = invariant_form(in, formula, range);
  Atom *atom = (Atom *)as_atom(form);
  if (atom && IS_NULL(atom->value))
    atom->value = value;
  return (Fact){form, range, true};
}

static Fact derive_fact(Indices *in, Value value) {
  Op op = defining_op(value);
  int64_t number;
  if (constant_int(value, &number))
    return (Fact){CONSTANT_FORM(number), {number, number}, true};
  if (IS_NULL(op))
    return fact_of_argument(in, value);
  if (is_op(op, "scf.if") && in->depth < MAX_DEPTH && !is_pointer(type_of(value)))
    return fact_of_branch(in, op, value);
  for (int i = 0; in->depth < MAX_DEPTH && i < COUNT(rules); i++)
    if (is_op(op, rules[i].name))
      return rules[i].derive(in, op);
  return unknown(in, value, ANY_RANGE, nullptr);
}

Fact fact_of(Indices *in, Value value) {
  Fact *fact = map_get(&in->facts, value.ptr);
  if (fact)
    return *fact;
  in->depth++;
  Fact derived =
      is_analysed(type_of(value)) ? derive_fact(in, value) : unknown(in, value, ANY_RANGE, nullptr);
  in->depth--;
  if (is_too_complex(derived.form) || size_of(derived.form) > LARGEST_FORM)
    derived = unknown(in, value, derived.range, nullptr);
  derived.is_exact &= !derived.form.sum || is_moderate(derived.form);
  // Terms that cancel show a tighter range than the steps on the way.
  Range range = form_range(derived.form);
  if (!is_pointer(type_of(value)) && (derived.is_exact || range_fits(range, bits_of(value))))
    derived = (Fact){derived.form, intersect(derived.range, range), true, derived.magnitude};
  // A remainder's range comes from its divisor's atom, which a wider value may have made first.
  if (is_analysed(type_of(value)))
    derived.range = intersect(derived.range, range_of_bits(bits_of(value)));
  fact = NEW(in->v->arena, Fact, 1);
  *fact = derived;
  map_set(&in->facts, value.ptr, fact);
  return derived;
}

Form form_of(Indices *in, Value value) { return fact_of(in, value).form; }
