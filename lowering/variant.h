// An entry while it is being made, and what it may assume.
//
// A tuned variant is compiled for one launch, its sample. A pass that needs a fact asks `guard`,
// which evaluates it on the sample and records it. The variant is then right for every launch that
// gives the same answers. Between passes all of this lives in the entry's attributes.
#pragma once

#include "lowering/pass.h"
#include "runtime/formula.h"

typedef enum VariantKind {
  PLAIN,   // NAME: assumes what the source annotates
  GENERAL, // NAME__v0: assumes nothing
  TUNED,   // NAME__v1 and up: assumes its guards
} VariantKind;

// Guards keep 32-bit values this far below 2^31, so adding a small constant needs no new guard.
constexpr int64_t I32_SLACK = 1 << 24;
constexpr int64_t I32_GUARDED = ((int64_t)1 << 31) - I32_SLACK;

typedef struct Variant {
  Compilation *c;
  Arena *arena;
  Op entry;
  VariantKind kind;
  Signature signature;
  const int64_t *sample; // slots; null unless it is tuned
  Strings guards, prefers, misses;
  const char *grid[3], *block[3]; // formulas for the geometry that its thread ids refer to
} Variant;

const char *variant_kind_name(VariantKind kind);

Attr strings_attr(const Builder *b, Strings strings); // null if there are none

// Runs `pass` on the variant that `entry` is, and writes back what it changed. `run_on_tuned`
// leaves untuned entries alone.
Status run_on_variant(Compilation *c, Op entry, Status (*pass)(Variant *));
Status run_on_tuned(Compilation *c, Op entry, Status (*pass)(Variant *));

// A copy to analyse with, whose new guards are not kept.
Variant scratch_copy(const Variant *v);

int64_t block_threads(Variant *v);                      // in the sample
const char *thread_count(const Variant *v);             // a formula
const char *grouped(Arena *arena, const char *formula); // in parentheses, if a factor needs them

// The formula's value in the sample, which commits to nothing. NO_VALUE if there is no sample.
PRINTF(2) int64_t peek(Variant *v, const char *formula, ...);

// Whether the variant may rely on a condition, or on all of them.
PRINTF(2) bool guard(Variant *v, const char *condition, ...);
bool guard_all(Variant *v, Strings conditions);

// Whether an array starts and ends at multiples of `bytes`, and the kernel stays within it.
bool guard_even_ends(Variant *v, const Argument *array, int64_t bytes);

// Makes any kind of entry rely on a condition, whether or not it holds in the sample.
PRINTF(2) void require(Variant *v, const char *condition, ...);

// A condition that decides what is fast, and not what is right.
PRINTF(2) bool prefer(Variant *v, const char *condition, ...);

bool is_flattened(const Variant *v); // whether its parameters are no longer the kernel's

// Prefers so many threads, unless the user has asked for a tile whatever the size.
bool is_large_launch(Variant *v, int64_t threads);

// The parameter that receives `formula`, which is added if there is none of that type.
Value parameter_for(Variant *v, Type type, const char *formula);
const char *formula_of_parameter(Value value); // null if it is not one that receives a number

// The array that a pointer parameter is the first element of, or null.
const Argument *array_behind(Variant *v, Value pointer);
const Argument *argument_behind(Variant *v, Value pointer); // the same, or a raw pointer
bool is_parameter_with(Value pointer, const char *attribute);
bool has_narrow_offsets(Value pointer); // whether it is a parameter that 32-bit offsets suit
bool is_restricted(Value pointer);      // a parameter with C's `restrict`
int argument_number(const Variant *v, const Argument *argument); // the N of "argN"

static inline bool is_bounded_array(const Argument *argument) {
  return argument->kind == ARGUMENT_ARRAY && argument->is_bounded;
}

static inline char axis_name(int axis) { return (char)('x' + axis); }
