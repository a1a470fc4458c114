// From forms back to IR, and to numbers.
#include "lowering/analysis/indices.h"

static Value build_quotient(Indices *in, Builder *b, const Atom *atom) {
  Value dividend = build_form(in, b, atom->left), divisor = build_form(in, b, atom->right);
  int64_t number = atom->right.constant;
  if (!atom->right.sum && (number & (number - 1)) == 0)
    return binary(b, "arith.shrsi", dividend, index_constant(b, __builtin_ctzll((uint64_t)number)));
  return binary(b, "arith.divui", dividend,
                divisor); // only those make an atom of a negative dividend
}

static Value build_atom(Indices *in, Builder *b, const Atom *atom) {
  Type index = index_type(b);
  switch (atom->kind) {
  case INVARIANT:
    return resize(b,
                  IS_NULL(atom->value) ? parameter_for(in->v, int_type(b, 64), atom->formula)
                                       : atom->value,
                  index);
  case PROGRESS: {
    Op loop = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(atom->value));
    return subi(b, resize(b, atom->value, index), resize(b, operand(loop, 0), index));
  }
  case QUOTIENT:
    return build_quotient(in, b, atom);
  case MINIMUM:
  case MAXIMUM: {
    Value first = build_form(in, b, atom->left);
    return binary(b, atom->kind == MINIMUM ? "arith.minsi" : "arith.maxsi", first,
                  build_form(in, b, atom->right));
  }
  case UNKNOWN:
    return resize(b, atom->value, index);
  default:
    return gpu_id(b, id_op_name(atom->kind), atom->axis);
  }
}

Value build_form(Indices *in, Builder *b, Form form) {
  Value total = index_constant(b, 0);
  EACH (term, terms_of(form)) {
    Value product = index_constant(b, term->coefficient);
    EACH_FACTOR (factor, term)
      product = muli(b, product, build_atom(in, b, factor));
    total = addi(b, total, product);
  }
  return addi(b, total, index_constant(b, form.constant));
}

static int64_t sample_unknown(const Atom *atom, const Point *point) {
  if (atom->choice) {
    int64_t difference = sample_form(atom->choice->difference, point);
    return sample_form(
        atom->choice->sides[atom->choice->is_equality ? difference == 0 : difference >= 0], point);
  }
  uint64_t hash = (uint64_t)atom->number;
  for (int axis = 0; axis < 3; axis++)
    for (int kind = GLOBAL_ID; kind <= BLOCK_ID && atom->varies & (1U << axis); kind++)
      hash = hash * 1000003 + (uint64_t)point->ids[kind][axis];
  if (atom->varies & WITH_LOOP)
    hash = hash * 1000003 + (uint64_t)point->turn;
  return (int64_t)(hash * 0x9E3779B97F4A7C15U >> 44 << 8);
}

static int64_t sample_atom(const Atom *atom, const Point *point) {
  int64_t left = sample_form(atom->left, point), right = sample_form(atom->right, point);
  switch (atom->kind) {
  case INVARIANT:
    return atom->sample;
  case PROGRESS:
    return (int64_t)((uint64_t)left * (uint64_t)point->turn);
  case QUOTIENT:
    return left / MAX(1, right) - (left % MAX(1, right) < 0);
  case MINIMUM:
    return MIN(left, right);
  case MAXIMUM:
    return MAX(left, right);
  case UNKNOWN:
    return sample_unknown(atom, point);
  default:
    return point->ids[atom->kind][atom->axis];
  }
}

int64_t sample_form(Form form, const Point *point) {
  uint64_t total = (uint64_t)form.constant;
  EACH (term, terms_of(form)) {
    uint64_t product = (uint64_t)term->coefficient;
    EACH_FACTOR (factor, term)
      product *= (uint64_t)sample_atom(factor, point);
    total += product;
  }
  return (int64_t)total;
}
