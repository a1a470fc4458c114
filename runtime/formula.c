// Evaluates formulas.
#include "runtime/formula_steps.h"

#include <stdlib.h>
#include <string.h>

static int64_t ceil_log2(int64_t x) { return x == 1 ? 0 : 64 - __builtin_clzll((uint64_t)x - 1); }

[[gnu::always_inline]] static inline int64_t apply(Operator operation, int64_t x, int64_t y) {
  int64_t exact;
  if (x == NO_VALUE || y == NO_VALUE)
    return NO_VALUE;
  switch (operation) {
  case OR:
    return x || y;
  case AND:
    return x && y;
  case EQUAL:
    return x == y;
  case UNEQUAL:
    return x != y;
  case AT_MOST:
    return x <= y;
  case AT_LEAST:
    return x >= y;
  case LESS:
    return x < y;
  case MORE:
    return x > y;
  case PLUS:
    return __builtin_add_overflow(x, y, &exact) ? NO_VALUE : exact;
  case MINUS:
    return __builtin_sub_overflow(x, y, &exact) ? NO_VALUE : exact;
  case TIMES:
    return __builtin_mul_overflow(x, y, &exact) ? NO_VALUE : exact;
  case DIVIDED:
    return y ? x / y : NO_VALUE;
  case MODULO:
    if (x >= 0 && y > 0 && (y & (y - 1)) == 0)
      return x & (y - 1); // the usual case, and ten times as fast
    return y ? x % y : NO_VALUE;
  case MINIMUM:
    return MIN(x, y);
  case MAXIMUM:
    return MAX(x, y);
  case CEILDIV:
    return y > 0 ? x / y + (x % y > 0) : NO_VALUE;
  case ABSOLUTE:
    return llabs(x);
  case LOG2:
    return x > 0 ? ceil_log2(x) : NO_VALUE;
  case MAGIC:
    return x > 0 && x <= INT32_MAX ? (int32_t)(((int64_t)1 << (31 + ceil_log2(x))) / x + 1)
                                   : NO_VALUE;
  default:
    return NO_VALUE;
  }
}

void evaluate_formulas(const Formulas *formulas, int64_t *values) {
  int64_t *next = values + formulas->signature->slot_count;
  EACH (step, formulas->steps)
    *next++ = step->operation == NUMBER
                  ? step->number
                  : apply(step->operation, values[step->left], values[step->right]);
}

MovingValues moving_values(const Formulas *formulas, Integers staying) {
  const Signature *signature = formulas->signature;
  Arena scratch = {};
  MovingValue *all = NEW(&scratch, MovingValue, value_count(formulas));
  EACH (place, staying)
    all[*place].must_stay = true;
  EACH (argument, signature->arguments)
    if (argument->kind == ARGUMENT_ARRAY) {
      MovingValue *own = all + argument->first_slot;
      own[ARRAY_POINTER].arrays = own[ARRAY_LOW].arrays = own[ARRAY_HIGH].arrays =
          argument_bit(argument - signature->arguments.items);
    }
  MovingValue *next = all + signature->slot_count;
  EACH (step, formulas->steps)
    next++->arrays =
        step->operation == NUMBER ? 0 : all[step->left].arrays | all[step->right].arrays;
  MovingValues moving = {};
  for (int place = 0; place < value_count(formulas); place++)
    if (all[place].arrays && (all[place].must_stay || place >= signature->slot_count))
      PUSH(formulas->arena, moving, {all[place].arrays, place, all[place].must_stay});
  arena_free(&scratch);
  return moving;
}

bool follow_arrays(const Formulas *formulas, MovingValues moving, uint64_t moved, int64_t *values) {
  int slot_count = formulas->signature->slot_count;
  EACH (value, moving) {
    if (!(value->arrays & moved))
      continue;
    if (value->place < slot_count)
      return false;
    const FormulaStep *step = &formulas->steps.items[value->place - slot_count];
    int64_t now = apply(step->operation, values[step->left], values[step->right]);
    if (value->must_stay && now != values[value->place])
      return false;
    values[value->place] = now;
  }
  return true;
}

Formulas formulas_for(Arena *arena, const Signature *signature) {
  return (Formulas){arena, signature, .places = {.arena = arena}};
}

int value_count(const Formulas *formulas) {
  return formulas->signature->slot_count + formulas->steps.count;
}

static void mark_if_slot(const Formulas *formulas, int place, bool *is_read) {
  if (place < formulas->signature->slot_count)
    is_read[place] = true;
}

void mark_read_slots(const Formulas *formulas, Integers places, bool *is_read) {
  EACH (place, places)
    mark_if_slot(formulas, (int)*place, is_read);
  EACH (step, formulas->steps)
    if (step->operation != NUMBER) {
      mark_if_slot(formulas, step->left, is_read);
      mark_if_slot(formulas, step->right, is_read);
    }
}

Status evaluate_once(const Signature *signature, const int64_t *slots, const char *text,
                     int64_t *value, Error *error) {
  Arena scratch = {};
  Formulas formulas = formulas_for(&scratch, signature);
  int place;
  Status status = add_formula(&formulas, text, &place, error);
  if (status == OK) {
    int64_t *values = NEW(&scratch, int64_t, value_count(&formulas));
    memcpy(values, slots, (size_t)signature->slot_count * sizeof *values);
    evaluate_formulas(&formulas, values);
    *value = values[place];
  }
  arena_free(&scratch);
  return status;
}

int64_t formula_value(const Signature *signature, const int64_t *slots, const char *text) {
  int64_t value;
  return evaluate_once(signature, slots, text, &value, &(Error){}) == OK ? value : NO_VALUE;
}
