// The one analysis behind the optimiser: each integer and pointer of an entry as a form.
//
// With `%i = gpu.global_id x`, `%i * 3 + 1` has the form `3*x + 1`, and the address of element `%i`
// of an f32 array has `arg0 + 4*x`. Sums and products wrap just as their values do, so a value
// always equals its form modulo 2^bits. Where more is needed (a comparison, a division, a wider
// type) the form must be shown not to wrap: by ranges, or else by a guard on the variant.
//
// Facts are worked out on demand and remembered by address, so a pass erases no op while it uses
// them.
#pragma once

#include "lowering/analysis/forms.h"
#include "lowering/variant.h"

enum { MAX_FORMULA_LENGTH = 400 }; // nested formulas could otherwise double at each step

// Keeps the recursion within a small stack. Deeper values count as unknown.
enum { MAX_DEPTH = 300 };

enum { WARP_THREADS = 32 };

typedef struct Fact {
  Form form;
  Range range;           // of the value, as a signed number
  bool is_exact;         // the value is known to equal its form
  const char *magnitude; // a formula for a bound that is tighter than its form's, or null
} Fact;

typedef struct Indices {
  Variant *v;
  Algebra algebra;
  Map facts, dependences;
  int depth;
} Indices;

Indices analyse_indices(Variant *v);

bool is_analysed(Type type); // an integer of 8 to 64 bits, or a pointer
Fact fact_of(Indices *in, Value value);
Form form_of(Indices *in, Value value);          // equal to it modulo 2^bits
Form exact_form_of(Indices *in, Value value);    // equal to it; at worst an atom of its own
unsigned value_varies(Indices *in, Value value); // for any type

const Atom *id_atom(Indices *in, AtomKind kind, int axis);
Form invariant_form(Indices *in, const char *formula, Range range);
const char *id_op_name(AtomKind kind);
const char *id_count(const Variant *v, AtomKind kind, int axis); // a formula

// Whether all lanes of a warp reach `op` together. They differ only along x.
bool runs_in_whole_warps(Indices *in, Op op);

// ---- Proofs. Each may add guards.

bool form_fits(Indices *in, Form form, int bits);
bool value_fits(Indices *in, Value value, int bits);
bool fits_stepwise(Indices *in, Value value); // an i32 whose form has remainders multiplied out
bool form_is_nonnegative(Indices *in, Form form);
bool value_is_nonnegative(Indices *in, Value value);
const char *magnitude_of(Indices *in, Form form);    // a formula that bounds it, or null
const char *value_magnitude(Indices *in, Fact fact); // the tighter of that and its own

// The remainder of `form` by a power of two, or -1 unless all threads and turns have the same.
int64_t residue_of(Indices *in, Form form, int64_t modulus);

// Takes `form` down to the multiple of a tile's width below it, if its terms are all multiples of
// that width: 4*x + 3 becomes 4*x. That changes neither its sign nor, if `divisor` is a multiple
// too, its quotient. `divisor` may be the constant 0.
Form round_within_tile(Indices *in, Form form, Form divisor);

// 1 or 0 if ranges settle `difference >= 0` (or `== 0`), and otherwise -1.
int settle_sign(Form difference, bool is_equality);

// A comparison as `difference >= 0`, or as `difference == 0`; or the opposite of that.
typedef struct Comparison {
  Form difference;
  bool is_equality, is_negated;
} Comparison;
bool comparison_of(Indices *in, Op compare, Comparison *comparison);

// ---- Back to values and numbers

// Builds an `index` that equals `form`. Unknown values and counters in it must be in scope.
Value build_form(Indices *in, Builder *b, Form form);

// Where in the variant's sample launch to evaluate a form.
typedef struct Point {
  int64_t ids[BLOCK_ID + 1][3]; // by kind and axis
  int64_t turn;                 // of every loop
} Point;

// An unknown value that is no choice is taken to be far from any other, and to change with all that
// it may.
int64_t sample_form(Form form, const Point *point);
