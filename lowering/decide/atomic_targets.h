// Which arrays' atomics can be combined before they reach global memory, and where.
#pragma once

#include "lowering/analysis/indices.h"

enum { MOST_IN_WINDOW = 2048 }; // the elements in the table of a raw pointer

typedef enum Identity {
  ZERO,
  ALL_ONES,
  LEAST,
  GREATEST,
  NEGATIVE_ZERO,
  NEGATIVE_INFINITY,
  POSITIVE_INFINITY,
  NOT_A_NUMBER
} Identity;

typedef struct Operation {
  int64_t instruction; // LLVM's AtomicBinOp
  const char *op, *reduction;
  Identity identity;
} Operation;

// The atomics on one array, which nothing else touches.
typedef struct Target {
  Value pointer;
  const Argument *argument;
  const Operation *operation;
  Type element;
  Ops atomics;
  int64_t table_bytes; // 0 if its updates are kept in registers
  const char *table_length;
} Target;
typedef LIST(Target) Targets;

// A block will do the work of many along `axis`. It may add guards.
Targets find_atomic_targets(Indices *in, int axis);

int64_t element_bytes(const Target *target);
bool is_same_in_warp(Variant *v, Form address);
bool may_miss_table(Indices *in, const Target *target, Op atomic);
