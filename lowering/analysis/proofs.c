// What can be shown about forms: from ranges where that is enough, and else by a guard.
#include "lowering/analysis/indices.h"

#include <stdlib.h>
#include <string.h>

// A small range gives a shorter guard than a formula would, and one that more values share. That of
// a block's size is too loose, since it scales the grid.
static const char *atom_magnitude(Arena *arena, const Atom *atom) {
  enum { SMALL_BITS = 12 };
  if ((atom->magnitude &&
       (!range_fits(atom->range, SMALL_BITS) || starts_with(atom->magnitude, "block."))) ||
      !range_fits(atom->range, 64))
    return atom->magnitude;
  return format(arena, "%ld", MAX(-atom->range.low, atom->range.high));
}

// Takes the remainders out of a form, since `a - 4 * (a / 4)` is small however large `a` is. The
// constant of the result is then a bound on theirs and the form's own together.
static Form without_remainders(Indices *in, Form form) {
  if (!range_fits((Range){form.constant, form.constant}, 48))
    return form;
  int64_t slack = 0;
  for (int i = terms_of(form).count - 1; i >= 0; i--) {
    const Term *term = &terms_of(form).items[i];
    const Atom *atom = term->factors[0];
    if (term->factors[1] || atom->kind != QUOTIENT || atom->right.sum ||
        term->coefficient % atom->right.constant || llabs(term->coefficient) > I32_SLACK)
      continue;
    Form shorter = add_forms(
        &in->algebra, subtract_forms(&in->algebra, form, term_form(&in->algebra, term)),
        scale_form(&in->algebra, (Form){atom->left.sum}, term->coefficient / atom->right.constant));
    if (is_too_complex(shorter) || terms_of(shorter).count >= terms_of(form).count ||
        llabs(atom->left.constant) > I32_SLACK)
      continue;
    slack += llabs(term->coefficient);
    form = plus_constant(shorter, term->coefficient / atom->right.constant * atom->left.constant);
    i = terms_of(form).count;
  }
  return (Form){form.sum, llabs(form.constant) + slack};
}

static const char *sum_of_magnitudes(Indices *in, Form form) {
  Text text = {.arena = in->v->arena};
  if (form.constant == INT64_MIN || is_too_complex(form))
    return nullptr;
  EACH (term, terms_of(form)) {
    if (term->coefficient == INT64_MIN)
      return nullptr;
    append(&text, "%s", text.length ? " + " : "");
    if (llabs(term->coefficient) != 1)
      append(&text, "%lld * ", llabs(term->coefficient));
    EACH_FACTOR (factor, term) {
      const char *bound = atom_magnitude(text.arena, factor);
      if (!bound)
        return nullptr;
      append(&text, "%s%s", factor_at > term->factors ? " * " : "", bound);
    }
  }
  if (form.constant || !text.length)
    append(&text, "%s%lld", text.length ? " + " : "", llabs(form.constant));
  return text.length < 4 * (size_t)MAX_FORMULA_LENGTH ? text.data : nullptr;
}

const char *magnitude_of(Indices *in, Form form) {
  return sum_of_magnitudes(in, without_remainders(in, form));
}

// Most values fit 32 bits, and one guard that says so serves every width.
static bool magnitude_fits(Indices *in, const char *magnitude, int64_t slack_used, int bits) {
  if (!magnitude || !in->v->sample)
    return false;
  if (bits < 32)
    return guard(in->v, "%s <= %ld", magnitude, range_of_bits(bits).high - slack_used);
  const char *narrow = format(in->v->arena, "%s <= %ld", magnitude, I32_GUARDED);
  if (bits < 64 || peek(in->v, "%s", narrow) == 1)
    return guard(in->v, "%s", narrow);
  return guard(in->v, "%s <= %ld", magnitude, INT64_MAX - I32_SLACK);
}

// A stencil's accesses differ by a few rows and planes. Rounded up, those share a guard.
static Form with_rough_offsets(Indices *in, Form form) {
  enum { STEP = 8 };
  Form rough = CONSTANT_FORM(form.constant);
  EACH (term, terms_of(form)) {
    Term raised = *term;
    raised.coefficient = 1;
    Form stride = term_form(&in->algebra, &raised);
    bool is_offset = is_invariant(stride) &&
                     range_fits((Range){term->coefficient, term->coefficient}, 16) &&
                     !is_invariant(divide_form(&in->algebra, form, stride, &(Form){}));
    raised.coefficient =
        is_offset ? __builtin_align_up(llabs(term->coefficient), STEP) : term->coefficient;
    rough = add_forms(&in->algebra, rough, term_form(&in->algebra, &raised));
  }
  return rough;
}

bool form_fits(Indices *in, Form form, int bits) {
  if (range_fits(form_range(form), bits))
    return true;
  form = without_remainders(in, form);
  // Leaving a small constant out lets neighbours share a guard.
  int64_t small = form.constant > -I32_SLACK && form.constant < I32_SLACK ? form.constant : 0;
  if (!in->v->sample)
    return false;
  form = plus_constant(form, -small);
  const char *rough = bits < 32 ? nullptr : sum_of_magnitudes(in, with_rough_offsets(in, form));
  bool has_room = rough && peek(in->v, "%s <= %ld", rough, I32_GUARDED / 2) == 1;
  return magnitude_fits(in, has_room ? rough : magnitude_of(in, form), llabs(small), bits);
}

bool value_fits(Indices *in, Value value, int bits) {
  Fact fact = fact_of(in, value);
  return range_fits(fact.range, bits) || magnitude_fits(in, fact.magnitude, 0, bits) ||
         form_fits(in, fact.form, bits);
}

const char *value_magnitude(Indices *in, Fact fact) {
  return fact.magnitude ? fact.magnitude : magnitude_of(in, fact.form);
}

// A bound on the value of the form, that follows the sums and products as they were written. The
// form's own is loose where it has multiplied out remainders.
static const char *stepwise_magnitude(Indices *in, Value value, int *steps) {
  Fact fact = fact_of(in, value);
  Op op = defining_op(value);
  if (fact.is_exact && (fact.magnitude || !mentions(fact.form, QUOTIENT)))
    return value_magnitude(in, fact);
  if (!IS_ONE_OF(op, "arith.addi", "arith.subi", "arith.muli") || --*steps < 0)
    return magnitude_of(in, fact.form);
  const char *first = stepwise_magnitude(in, operand(op, 0), steps),
             *second = stepwise_magnitude(in, operand(op, 1), steps);
  if (!first || !second || strlen(first) + strlen(second) > 4 * (size_t)MAX_FORMULA_LENGTH)
    return nullptr;
  return format(in->v->arena, "(%s) %c (%s)", first, is_op(op, "arith.muli") ? '*' : '+', second);
}

bool fits_stepwise(Indices *in, Value value) {
  int steps = 24;
  const char *bound =
      integer_bits(type_of(value)) == 32 && in->v->sample && mentions(form_of(in, value), QUOTIENT)
          ? stepwise_magnitude(in, value, &steps)
          : nullptr;
  return bound && guard(in->v, "%s <= %ld", bound, I32_GUARDED);
}

bool form_is_nonnegative(Indices *in, Form form) {
  if (form_range(form).low >= 0)
    return true;
  if (is_invariant(form))
    return form.sum && guard(in->v, "%s >= 0", form_text(in->v->arena, form));
  // Otherwise each term that varies must be, and so must the rest together.
  Strings conditions = {};
  Form rest = CONSTANT_FORM(form.constant);
  EACH (term, terms_of(form)) {
    Form alone = term_form(&in->algebra, term);
    if (is_invariant(alone)) {
      rest = add_forms(&in->algebra, rest, alone);
      continue;
    }
    if (term->coefficient < 0)
      return false;
    EACH_FACTOR (factor, term) {
      if (factor->range.low < 0 && factor->kind != INVARIANT)
        return false;
      if (factor->range.low < 0)
        PUSH(in->v->arena, conditions, format(in->v->arena, "%s >= 0", factor->formula));
    }
  }
  return !is_too_complex(form) && form_is_nonnegative(in, rest) && guard_all(in->v, conditions);
}

bool value_is_nonnegative(Indices *in, Value value) {
  return fact_of(in, value).range.low >= 0 || form_is_nonnegative(in, exact_form_of(in, value));
}

// ---- Divisibility

static int64_t floor_modulo(int64_t number, int64_t power_of_two) {
  return number & (power_of_two - 1);
}

// The largest power of two, `limit` at most, that divides every coefficient.
static int64_t common_power(Form form, int64_t limit) {
  int64_t bits = limit | form.constant;
  EACH (term, terms_of(form))
    bits |= term->coefficient;
  return bits & -bits;
}

// The condition that an invariant form has its sample's residue, which must be 0 unless `any`.
static int64_t invariant_residue(Indices *in, Form form, int64_t modulus, bool any,
                                 Strings *conditions) {
  int64_t common = common_power(form, modulus);
  if (common == modulus || !form.sum)
    return floor_modulo(form.constant, modulus);
  Form reduced = divide_form(&in->algebra, form, CONSTANT_FORM(common), &(Form){});
  if (!any && reduced.sum->items->coefficient < 0)
    reduced = scale_form(&in->algebra, reduced, -1);
  const char *text = grouped(in->v->arena, form_text(in->v->arena, reduced));
  // A negative number's remainder is negative too.
  int64_t residue = any ? peek(in->v, "%s %% %ld", text, modulus / common) : 0;
  if (residue == NO_VALUE)
    return -1;
  PUSH(in->v->arena, *conditions,
       format(in->v->arena, "%s %% %ld == %ld", text, modulus / common, residue));
  return floor_modulo(residue * common, modulus);
}

typedef struct Multiple {
  const Sum *varying; // a product of atoms
  Form coefficient;   // invariant
} Multiple;
typedef LIST(Multiple) Multiples;

// Gathers the terms by the atoms in them that vary. A loop's progress brings its step along.
static Multiples multiples_in(Indices *in, Form form) {
  Algebra *algebra = &in->algebra;
  Multiples multiples = {};
  EACH (term, terms_of(form)) {
    Form varying = CONSTANT_FORM(1), coefficient = CONSTANT_FORM(term->coefficient);
    EACH_FACTOR (factor, term) {
      Form *side = factor->kind == INVARIANT ? &coefficient : &varying;
      *side = multiply_forms(algebra, *side, atom_form(algebra, factor));
      if (factor->kind == PROGRESS && is_invariant(factor->left))
        coefficient = multiply_forms(algebra, coefficient, factor->left);
    }
    int at = 0;
    while (at < multiples.count && multiples.items[at].varying != varying.sum)
      at++;
    if (at == multiples.count)
      PUSH(in->v->arena, multiples, {varying.sum});
    multiples.items[at].coefficient =
        add_forms(algebra, multiples.items[at].coefficient, coefficient);
  }
  return multiples;
}

// One short condition for each factor serves many forms, where one for each form would not.
static bool is_multiple(Indices *in, Form form, int64_t modulus, Strings *conditions) {
  Strings each = {};
  bool by_factors = floor_modulo(form.constant, modulus) == 0 && !is_too_complex(form);
  EACH (term, terms_of(form)) {
    bool found = floor_modulo(term->coefficient, modulus) == 0;
    for (int i = MAX_DEGREE - 1; i >= 0 && !found; i--) {
      const Atom *factor = term->factors[i];
      if (!factor ||
          floor_modulo((int64_t)((uint64_t)factor->sample * (uint64_t)term->coefficient), modulus))
        continue;
      int64_t needed = modulus / common_power(CONSTANT_FORM(term->coefficient), modulus);
      found = invariant_residue(in, atom_form(&in->algebra, factor), needed, false, &each) == 0;
    }
    by_factors &= found;
  }
  EACH (condition, by_factors ? each : (Strings){})
    PUSH(in->v->arena, *conditions, *condition);
  return by_factors ||
         (!is_too_complex(form) && invariant_residue(in, form, modulus, false, conditions) == 0);
}

int64_t residue_of(Indices *in, Form form, int64_t modulus) {
  Strings conditions = {};
  int64_t residue = floor_modulo(form.constant, modulus);
  EACH (multiple, multiples_in(in, form)) {
    if (multiple->varying) {
      if (!is_multiple(in, multiple->coefficient, modulus, &conditions))
        return -1;
      continue;
    }
    EACH (term, terms_of(multiple->coefficient)) {
      Form alone = term_form(&in->algebra, term);
      bool is_whole = floor_modulo(sample_form(alone, nullptr), modulus) == 0 &&
                      is_multiple(in, alone, modulus, &conditions);
      int64_t part = is_whole ? 0 : invariant_residue(in, alone, modulus, true, &conditions);
      if (part < 0)
        return -1;
      residue += part;
    }
  }
  return !is_too_complex(form) && guard_all(in->v, conditions) ? floor_modulo(residue, modulus)
                                                               : -1;
}

Form round_within_tile(Indices *in, Form form, Form divisor) {
  enum { WIDEST_TILE = 16 };
  int64_t width = WIDEST_TILE;
  Form rest = {};
  EACH (multiple, multiples_in(in, form))
    if (multiple->varying)
      width = common_power(multiple->coefficient, width);
    else
      rest = multiple->coefficient;
  Strings conditions = {};
  bool rounds = !is_invariant(form) && floor_modulo(form.constant, width) &&
                is_invariant(divisor) && is_multiple(in, rest, width, &conditions) &&
                is_multiple(in, divisor, width, &conditions) && guard_all(in->v, conditions);
  return rounds ? plus_constant(form, -floor_modulo(form.constant, width)) : form;
}

bool comparison_of(Indices *in, Op compare, Comparison *comparison) {
  if (!is_op(compare, "arith.cmpi") || !is_analysed(type_of(operand(compare, 0))))
    return false;
  Predicate predicate = (Predicate)int_attr_or(compare, "predicate", EQ);
  Value a = operand(compare, 0), b = operand(compare, 1);
  if (predicate >= ULT) {
    if (!value_is_nonnegative(in, a) || !value_is_nonnegative(in, b))
      return false;
    predicate -= ULT - SLT;
  }
  Form first = exact_form_of(in, a), second = exact_form_of(in, b);
  bool is_reversed = predicate == SLE || predicate == SGT; // b - a >= 0
  Form difference =
      subtract_forms(&in->algebra, is_reversed ? second : first, is_reversed ? first : second);
  *comparison = (Comparison){difference, predicate <= NE,
                             predicate == NE || predicate == SLT || predicate == SGT};
  return form_fits(in, difference, 64);
}

int settle_sign(Form difference, bool is_equality) {
  Range range = form_range(difference);
  if (range.high < 0 || (is_equality && range.low > 0))
    return 0;
  return range.low >= 0 && (!is_equality || range.high == 0) ? 1 : -1;
}
