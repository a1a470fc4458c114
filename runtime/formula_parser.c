// Turns the text of a formula into steps, and reuses those that earlier formulas have.
#include "runtime/formula_steps.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 200 };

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
