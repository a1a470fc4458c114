// What formula_parser.c makes of a formula, and formula.c evaluates.
#pragma once

#include "runtime/formula.h"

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
