// Formulas over the slots of a launch. Guards, geometry and parameters are all written in them.
//
//   slots      grid.x  block.y  origin.z  shared  arg0  arg0.size1  arg0.stride0
//              arg0.offset  arg0.low  arg0.high  arg0.reach
//   operators  C's  ! - * / % + - < <= > >= == != && ||  on 64-bit integers
//   functions  min(a, b)  max(a, b)  abs(a)  ceildiv(a, b)  disjoint(arg0, arg1)
//              magic(d): the low 32 bits of floor(2^(31 + log2(d)) / d) + 1
//              log2(d): rounded up
//
// A step that overflows or divides by zero gives NO_VALUE, and so does every step that uses it. A
// guard holds only if it gives 1.
#pragma once

#include "runtime/signature.h"
#include "support/map.h"

// A formula that always holds. Among an entry's prefers it says that dependent launch was asked
// for, and among its guards that the entry has it.
#define DEPENDENT "dependent"

constexpr int64_t NO_VALUE = INT64_MIN;

// Formulas that are evaluated together, and so share their common steps. Each formula is known by
// its place in an array of values, which starts with the slots.
typedef struct Formulas {
  Arena *arena;
  const Signature *signature;
  LIST(struct FormulaStep) steps;
  Map places; // of the steps so far
} Formulas;

Formulas formulas_for(Arena *arena, const Signature *signature);
Status add_formula(Formulas *formulas, const char *text, int *place, Error *error);
int value_count(const Formulas *formulas);
// Sets `is_read` for each slot that is among `places`, or is an operand of any step.
void mark_read_slots(const Formulas *formulas, Integers places, bool *is_read);

// `values` has `value_count` elements, and its slots are filled.
void evaluate_formulas(const Formulas *formulas, int64_t *values);

// A set of arguments. Those past the 63rd share a bit.
static inline uint64_t argument_bit(ptrdiff_t number) { return (uint64_t)1 << MIN(number, 63); }

// A value that depends on where arrays lie.
typedef struct MovingValue {
  uint64_t arrays;
  int place;
  bool must_stay;
} MovingValue;
typedef LIST(MovingValue) MovingValues;

// Those among the steps, and the slots among `staying`, which are the places that must stay.
MovingValues moving_values(const Formulas *formulas, Integers staying);

// Evaluates again the steps that depend on `moved` arrays, whose slots have changed. Gives up and
// returns false once a value that must stay does not.
bool follow_arrays(const Formulas *formulas, MovingValues moving, uint64_t moved, int64_t *values);

Status evaluate_once(const Signature *signature, const int64_t *slots, const char *text,
                     int64_t *value, Error *error);

// The same, with NO_VALUE for a malformed formula.
int64_t formula_value(const Signature *signature, const int64_t *slots, const char *text);
