// Builders and queries that the conversions of device code share.
#pragma once

#include "lowering/pass.h"

// Marks an approximation that is refined to an exact result. That is proved only for a GPU's own.
#define FIRST_GUESS "kopt.first_guess"

// ---- Scalars

typedef enum FloatPredicate { OLT = 4, OLE = 5, ONE = 6 } FloatPredicate; // false for a NaN

Type element_type(Type type); // of a vector; any other type is its own
Type llvm_struct_of(const Builder *b, Types fields);
Value i32_constant(Builder *b, int64_t number);
Value float_constant(Builder *b, Type type, double number);
Value unary(Builder *b, const char *name, Value x);
Value cmpf(Builder *b, FloatPredicate predicate, Value x, Value y);
Value call_intrinsic(Builder *b, const char *name, Type returns, Values operands);

// An `scf.while` that carries one value. The caller fills and ends both blocks.
Op build_while(Builder *b, Value initial);

// ---- Values as bits

// The width of an integer, a float, a pointer or a 1-D vector of the first two; else 0.
int64_t bit_width(Type type);
// The bits of `value`, low ones first, as integers of `bits` bits. The last is padded with zeros.
Values split_bits(Builder *b, Value value, int bits);
Value join_bits(Builder *b, Values pieces, Type type);

// ---- Symbols and memory

typedef struct Global {
  const char *name; // a number is added if it is taken
  Type type;
  AddressSpace space;
  int64_t alignment;
  Attr value; // makes it a constant
  bool is_external;
} Global;

// Adds an `llvm.mlir.global` to the `gpu.module` that `b` is in.
Op add_global(Builder *b, Global global);
Value pointer_to_global(Builder *b, Op global);
Op enclosing_device_module(const Builder *b);
const char *unused_symbol(Arena *arena, Op module, const char *name);

// `function`, and each function with a body that it may call.
Ops reachable_functions(Arena *arena, Op function);

// The llvm dialect's orderings. Those past RELEASE both acquire and release.
enum { MONOTONIC = 2, ACQUIRE = 4, RELEASE = 5, SEQ_CST = 7 };

// Completes a `build_while` over the bits at `address`, from the end of its first block: stores
// `desired` if they are unchanged, and otherwise goes round again. Returns the `llvm.cmpxchg`.
Op swap_or_retry(Builder *attempt, Value address, Value desired, Attr scope);
