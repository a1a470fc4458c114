// The kernel dialect: loading it, reading its types and attributes, and verifying its ops.
#pragma once

#include "dialects/types.h"
#include "support/map.h"

// One for each MLIR context.
typedef struct KernelDialect {
  MlirContext context;
  Map arrays; // decoded array types
} KernelDialect;

// `arena` must last as long as the context.
Status load_kernel_dialect(Arena *arena, MlirContext context, KernelDialect *dialect);

// The parameters of a `!kernel.array`.
typedef struct ArrayType {
  Type memref;
  int index_bits; // 32 or 64; 0 leaves it to kopt
  AddressSpace space;
  bool is_const;
} ArrayType;

bool is_kernel_type(Type type);
const ArrayType *as_array(KernelDialect *dialect, Type type); // null for any other type
Type array_type(KernelDialect *dialect, ArrayType array);
const char *space_name(AddressSpace space);
bool space_named(const char *name, AddressSpace *space);

// `#kernel.NAME`, and back. `keyword_of` gives null for any other attribute.
Attr keyword_attr(const Builder *b, const char *name);
const char *keyword_of(Arena *arena, Attr attribute);
const char *keyword_or_string(Arena *arena, Attr attribute); // takes "NAME" too
bool is_cache_hint(const char *name);

Value build_cache(Builder *b, Value array, const char *hint);
Value packed_field(Op pack, int index); // seen through `kernel.member`
Value without_hints(Value value);       // what a chain of `kernel.cache` ops started from

bool is_decision(Op op); // about how a parameter reaches its kernel

// The keyword attribute `name` of the op `decision` that is applied to `parameter`: for instance
// the `mode` of its `kernel.pass`. Null if there is no such op.
const char *decision_for(Arena *arena, Value parameter, const char *decision, const char *name);

// The file name in the location of an error that the parser itself reports.
#define UNNAMED_SOURCE "-"

// Parses text or bytecode, and verifies it as upstream does. Returns null after an error.
Op parse_ir(Arena *arena, MlirContext context, const char *name, const char *bytes, size_t length);

// Checks what IRDL cannot say, and reports every error.
Status verify_kernel_dialect(KernelDialect *dialect, Arena *arena, Op root);
Status verify_kernel_attributes(Arena *arena, Op op); // of this one op
