#include "runtime/formula.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 200 };

typedef enum Operator : uint8_t {
  NUMBER,
  OR,
  AND,
  EQUAL,
  UNEQUAL,
  AT_MOST,
  AT_LEAST,
  LESS,
  MORE,
  PLUS,
  MINUS,
  TIMES,
  DIVIDED,
  MODULO,
  MINIMUM,
  MAXIMUM,
  CEILDIV,
  ABSOLUTE,
  LOG2,
  MAGIC,
} Operator;

typedef struct FormulaStep {
  Operator operation;
  int left, right;
  int64_t number;
} FormulaStep;

static const struct {
  const char *text;
  Operator operation;
  int precedence;
} infixes[] = {
    {"||", OR, 1},      {"&&", AND, 2},      {"==", EQUAL, 3}, {"!=", UNEQUAL, 3},
    {"<=", AT_MOST, 4}, {">=", AT_LEAST, 4}, {"<", LESS, 4},   {">", MORE, 4},
    {"+", PLUS, 5},     {"-", MINUS, 5},     {"*", TIMES, 6},  {"/", DIVIDED, 6},
    {"%", MODULO, 6},
};

static const struct {
  const char *text;
  Operator operation;
  bool is_binary;
} functions[] = {
    {"min(", MINIMUM, true},   {"max(", MAXIMUM, true}, {"ceildiv(", CEILDIV, true},
    {"abs(", ABSOLUTE, false}, {"log2(", LOG2, false},  {"magic(", MAGIC, false},
};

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

bool is_operand(const Formulas *formulas, int place) {
  EACH (step, formulas->steps)
    if (step->operation != NUMBER && (step->left == place || step->right == place))
      return true;
  return false;
}

typedef struct Parser {
  Formulas *formulas;
  const char *at;
  const char *failed_at; // null while all is well
  int depth;
} Parser;

static int give_up(Parser *p) {
  p->failed_at = p->failed_at ? p->failed_at : p->at;
  p->at = "";
  return 0;
}

static int add_step(Parser *p, FormulaStep step) {
  Formulas *formulas = p->formulas;
  uint64_t operands = step.operation == NUMBER ? (uint64_t)step.number
                                               : (uint64_t)step.left << 28 | (uint64_t)step.right;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a hash, which the comparison below confirms
  const void *key = (const void *)(uintptr_t)(operands << 8 | (step.operation + 1U));
  const int *known = map_get(&formulas->places, key);
  if (known) {
    FormulaStep other = formulas->steps.items[*known - formulas->signature->slot_count];
    if (other.left == step.left && other.right == step.right && other.number == step.number)
      return *known;
  }
  int *place = NEW(formulas->arena, int, 1);
  *place = value_count(formulas);
  PUSH(formulas->arena, formulas->steps, step);
  map_set(&formulas->places, key, place);
  return *place;
}

static int combine(Parser *p, Operator operation, int left, int right) {
  return add_step(p, (FormulaStep){operation, left, right});
}

static int literal(Parser *p, int64_t number) {
  return add_step(p, (FormulaStep){NUMBER, .number = number});
}

static bool accept(Parser *p, const char *text) {
  while (*p->at == ' ')
    p->at++;
  if (*p->at != *text || !starts_with(p->at, text))
    return false;
  p->at += strlen(text);
  return true;
}

static void expect(Parser *p, const char *text) {
  if (!accept(p, text))
    give_up(p);
}

// A number from 0 to `largest`.
static int64_t parse_number(Parser *p, int64_t largest) {
  char *end;
  errno = 0;
  long long number = strtoll(p->at, &end, 10);
  if (!isdigit((unsigned char)*p->at) || errno || number > largest)
    return give_up(p);
  p->at = end;
  return number;
}

static const Argument *parse_argument(Parser *p) {
  static const Argument none = {.kind = ARGUMENT_SCALAR};
  const Signature *signature = p->formulas->signature;
  expect(p, "arg");
  int64_t index = parse_number(p, signature->arguments.count - 1);
  return p->failed_at ? &none : &signature->arguments.items[index];
}

static int parse_argument_slot(Parser *p) {
  static const char *const parts[] = {[ARRAY_OFFSET] = ".offset",
                                      [ARRAY_LOW] = ".low",
                                      [ARRAY_HIGH] = ".high",
                                      [ARRAY_REACH] = ".reach"};
  const Argument *argument = parse_argument(p);
  int first = argument->first_slot;
  if (argument->kind != ARGUMENT_ARRAY)
    return first;
  for (int part = ARRAY_OFFSET; part < COUNT(parts); part++)
    if (accept(p, parts[part]))
      return first + part;
  if (accept(p, ".size"))
    return first + ARRAY_SIZES + (int)parse_number(p, argument->rank - 1);
  if (accept(p, ".stride"))
    return first + ARRAY_SIZES + argument->rank + (int)parse_number(p, argument->rank - 1);
  return first;
}

static int parse_disjoint(Parser *p) {
  const Argument *a = parse_argument(p);
  expect(p, ",");
  const Argument *b = parse_argument(p);
  expect(p, ")");
  if (a->kind != ARGUMENT_ARRAY || b->kind != ARGUMENT_ARRAY)
    return give_up(p);
  int a_first = combine(p, AT_MOST, a->first_slot + ARRAY_HIGH, b->first_slot + ARRAY_LOW);
  int b_first = combine(p, AT_MOST, b->first_slot + ARRAY_HIGH, a->first_slot + ARRAY_LOW);
  return combine(p, OR, a_first, b_first);
}

static int parse_axis(Parser *p, int first_slot) {
  for (int axis = 0; axis < 3; axis++)
    if (accept(p, (char[]){(char)('x' + axis), '\0'}))
      return first_slot + axis;
  return give_up(p);
}

static int parse_infix(Parser *p, int least_precedence);

static int parse_call(Parser *p, Operator operation, bool is_binary) {
  int left = parse_infix(p, 0), right = left;
  if (is_binary) {
    expect(p, ",");
    right = parse_infix(p, 0);
  }
  expect(p, ")");
  return combine(p, operation, left, right);
}

static int parse_operand(Parser *p) {
  enum { PREFIX_PRECEDENCE = 7 };
  for (int i = 0; i < COUNT(functions); i++)
    if (accept(p, functions[i].text))
      return parse_call(p, functions[i].operation, functions[i].is_binary);
  if (accept(p, "(")) {
    int inner = parse_infix(p, 0);
    expect(p, ")");
    return inner;
  }
  if (accept(p, "-") || accept(p, "!")) {
    Operator operation = p->at[-1] == '-' ? MINUS : EQUAL;
    int zero = literal(p, 0);
    return combine(p, operation, zero, parse_infix(p, PREFIX_PRECEDENCE));
  }
  if (accept(p, "disjoint("))
    return parse_disjoint(p);
  if (accept(p, "grid."))
    return parse_axis(p, SLOT_GRID);
  if (accept(p, "block."))
    return parse_axis(p, SLOT_BLOCK);
  if (accept(p, "origin."))
    return parse_axis(p, SLOT_ORIGIN);
  if (accept(p, "shared"))
    return SLOT_SHARED;
  if (accept(p, DEPENDENT))
    return literal(p, 1);
  return isdigit((unsigned char)*p->at) ? literal(p, parse_number(p, INT64_MAX))
                                        : parse_argument_slot(p);
}

static int parse_infix(Parser *p, int least_precedence) {
  if (++p->depth > MAX_DEPTH)
    return give_up(p);
  int left = parse_operand(p);
  for (int i = 0; i < COUNT(infixes); i++)
    if (infixes[i].precedence >= least_precedence && accept(p, infixes[i].text)) {
      left = combine(p, infixes[i].operation, left, parse_infix(p, infixes[i].precedence + 1));
      i = -1;
    }
  p->depth--;
  return left;
}

Status add_formula(Formulas *formulas, const char *text, int *place, Error *error) {
  Parser p = {formulas, text};
  *place = parse_infix(&p, 0);
  if (*p.at)
    give_up(&p);
  if (p.failed_at)
    return set_error(error, "cannot read the formula '%.200s' at column %d", text,
                     (int)(p.failed_at - text) + 1);
  return OK;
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
