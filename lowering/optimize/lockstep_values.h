// The part of lockstep that builds single ops, and lets copies share their results.
#pragma once

#include "lowering/optimize/lockstep.h"

typedef struct Masks {
  Value of[MAX_COPIES]; // whether each copy is on; null if it surely is
  bool has_active;      // at least one is
} Masks;

static inline Value in_copy(const Lockstep *s, int copy, Value original) {
  return mapped(&s->copies[copy], original);
}

void build_for_each_copy(Lockstep *s, Builder *b, Op op, const Masks *masks);

// A value just built, or a simpler or an earlier one that equals it.
Value number_value(Lockstep *s, Builder *b, Value value);

Value any_of(Builder *b, const Value *masks, int count); // null if one of them is
void yield_zeros(Builder *b, Op branch);                 // in its else, if it has results

// Whether copies may differ on it anywhere, and not only at the edges.
bool is_erratic(Lockstep *s, Value condition);
