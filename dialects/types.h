// What types look like in memory. Sizes and alignments are C's on both devices.
#pragma once

#include "dialects/builder.h"

enum { MAX_RANK = 16 };
constexpr int64_t DYNAMIC = INT64_MIN; // a `?` in a shape or a layout

// NVPTX's numbers.
typedef enum AddressSpace {
  SPACE_GENERIC = 0,
  SPACE_GLOBAL = 1,
  SPACE_SHARED = 3,
  SPACE_CONSTANT = 4,
  SPACE_LOCAL = 5,
} AddressSpace;

int integer_bits(Type type);    // 64 for `index`; 0 unless it is a signless integer
int64_t shift_factor(Op shift); // 2^count for a constant count within the width, or else 0
int64_t wrap_to_bits(int64_t number, int bits); // keeps the low bits and extends their sign
bool is_of_dialect(Type type, const char *dialect);
bool is_pointer(Type type);
AddressSpace pointer_space(Type pointer);
bool is_llvm_array(Type type);
int64_t llvm_array_length(Arena *arena, Type array);

// The type that upstream's conversion to LLVM gives `type`, or null if it has none.
Type llvm_type_of(const Builder *b, Type type);

typedef Type TypeChange(Builder *b, Type type);
Type change_function_type(Builder *b, Type function, TypeChange *change); // inputs and results
void change_value_types(Builder *b, Op op, TypeChange *change); // results and block arguments

typedef struct Layout {
  int64_t size, alignment; // in bytes; the size includes padding
} Layout;
Layout layout_of(const Builder *b, Type type);                       // `type` has an LLVM type
int64_t field_offset(const Builder *b, Type llvm_struct, int field); // in bytes
int64_t alignment_of_access(const Builder *b, Op access, Type type); // stated, or else natural

typedef struct Shape {
  Type element;
  int rank;
  int64_t sizes[MAX_RANK], strides[MAX_RANK], offset;
  bool is_row_major; // it has no layout, so its strides follow from its sizes
  AddressSpace space;
} Shape;

// False for an unranked memref, a rank past MAX_RANK and a layout that is not strided.
bool shape_of(Type memref, Shape *shape);
bool is_dynamic_stride(const Shape *shape, int axis); // a `?` in its layout
AddressSpace memref_space(Type memref);               // of the pointers in its descriptor
