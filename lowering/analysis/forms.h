// Polynomials over atoms, such as `4*x + 4*y*arg0.size1 + 8`. Coefficients wrap at 64 bits.
#pragma once

#include "dialects/builder.h"
#include "support/map.h"

enum { MAX_DEGREE = 6 };

// Forms are interned, so two that differ by a constant have the same `sum`.
typedef struct Form {
  const struct Sum *sum; // null for a constant
  int64_t constant;
} Form;

typedef enum AtomKind {
  INVARIANT, // the same throughout a launch, and known to the launcher by a formula
  GLOBAL_ID, // these three have an axis
  THREAD_ID,
  BLOCK_ID,
  PROGRESS, // how far a loop's counter is from its start: a multiple of `left`, its step
  QUOTIENT, // `left` over `right`, which is positive, rounded down
  MINIMUM,  // of `left` and `right`
  MAXIMUM,
  UNKNOWN, // a value that the analysis does not look into
} AtomKind;

// What a value may change with: bit `axis` for the thread's position along it, and these.
enum {
  ALL_AXES = (1 << 3) - 1,
  WITH_LOOP = 1 << 3,
  WITH_DATA = 1 << 4,
  WITH_ANYTHING = (1 << 5) - 1
};

typedef struct Range {
  int64_t low, high; // both included
} Range;

// One of two forms, by whether `difference >= 0`, or `== 0`, holds. They serve to sample and to
// bound, and are never built: a side may divide a negative number, or use a value from a branch.
typedef struct Choice {
  Form difference;
  bool is_equality;
  Form sides[2]; // where it fails, and where it holds
} Choice;

// Stands for an integer, with no wrapping.
typedef struct Atom {
  AtomKind kind;
  int axis;
  Form left, right;
  const char *formula; // INVARIANT only
  Value value;         // UNKNOWN and parameters: the value itself; PROGRESS: the counter

  int number; // orders the atoms
  int size;   // the atoms that a walk through it meets, with itself
  unsigned varies;
  Range range;
  const char *magnitude; // a formula that bounds its absolute value, or null
  int64_t sample;        // INVARIANT only: its value in the variant's sample
  const Choice *choice;  // UNKNOWN only: what it equals, if that much is known
} Atom;

typedef struct Term {
  int64_t coefficient;
  const Atom *factors[MAX_DEGREE + 1]; // in order, and then nulls
} Term;

typedef struct Sum {
  const Term *items;
  int count;
} Sum;

typedef struct Algebra {
  Arena *arena;
  Map interned;
  int atom_count;
} Algebra;

Algebra algebra_in(Arena *arena);

// The one atom with these first six fields. The caller fills in the rest if `*is_new`.
Atom *intern_atom(Algebra *algebra, Atom key, bool *is_new);

#define CONSTANT_FORM(number) ((Form){nullptr, number})
#define EACH_FACTOR(factor, term)                                                                  \
  for (const Atom *const *factor##_at = (term)->factors, *factor; (factor = *factor##_at);         \
       factor##_at++)

Sum terms_of(Form form); // without its constant
Form atom_form(Algebra *algebra, const Atom *atom);
Form term_form(Algebra *algebra, const Term *term);
const Atom *as_atom(Form form); // null unless the form is one atom and nothing else
bool same_form(Form a, Form b);
Form plus_constant(Form form, int64_t number);

// A result with too many terms or factors is `is_too_complex`, as is all that follows from it.
Form add_forms(Algebra *algebra, Form a, Form b);
Form subtract_forms(Algebra *algebra, Form a, Form b);
Form multiply_forms(Algebra *algebra, Form a, Form b);
Form scale_form(Algebra *algebra, Form form, int64_t factor);
bool is_too_complex(Form form);

// Writes `form` as `quotient * divisor + rest`, where `rest` has the terms that the one term of
// `divisor` does not divide.
Form divide_form(Algebra *algebra, Form form, Form divisor, Form *rest);

bool is_invariant(Form form);            // it has only INVARIANT atoms
bool mentions(Form form, AtomKind kind); // directly, not inside another atom
bool is_geometric(Form form);            // it follows from thread ids and invariants alone
bool numbers_fit(Form form, int bits);   // its constant and its coefficients
bool is_predictable(Form form);          // each unknown value that it mentions is a choice
unsigned form_varies(Form form);
Range form_range(Form form); // all of int64 if it may leave that

// A formula, if the form is invariant; otherwise for people.
const char *form_text(Arena *arena, Form form);

static const Range ANY_RANGE = {INT64_MIN, INT64_MAX};
Range add_ranges(Range a, Range b); // these give ANY_RANGE on overflow
Range multiply_ranges(Range a, Range b);
Range range_of_bits(int bits);
bool range_fits(Range range, int bits); // false for ANY_RANGE
