#include "dialects/types.h"

#include <mlir-c/AffineMap.h>
#include <mlir-c/Dialect/LLVM.h>
#include <stdlib.h>
#include <string.h>

int integer_bits(Type type) {
  if (mlirTypeIsAIndex(type))
    return 64;
  bool signless = mlirTypeIsAInteger(type) && mlirIntegerTypeIsSignless(type);
  return signless ? (int)mlirIntegerTypeGetWidth(type) : 0;
}

int64_t wrap_to_bits(int64_t number, int bits) {
  if (bits >= 64 || bits == 0)
    return number;
  return (int64_t)((uint64_t)number << (64 - bits)) >> (64 - bits);
}

bool is_pointer(Type type) { return mlirTypeIsALLVMPointerType(type); }

AddressSpace pointer_space(Type pointer) {
  return (AddressSpace)mlirLLVMPointerTypeGetAddressSpace(pointer);
}

// The C API can neither recognise an array type nor give its length.
bool is_llvm_array(Type type) {
  MlirContext context = mlirTypeGetContext(type);
  if (!is_of_dialect(type, "llvm"))
    return false;
  Type sample = mlirLLVMArrayTypeGet(mlirIntegerTypeGet(context, 8), 1);
  return SAME(mlirTypeGetTypeID(type), mlirTypeGetTypeID(sample));
}

int64_t llvm_array_length(Arena *arena, Type array) {
  return strtoll(type_text(arena, array) + strlen("!llvm.array<"), nullptr, 10);
}

static Type llvm_struct(const Builder *b, Types fields) {
  mlirContextGetOrLoadDialect(b->context, string_ref("llvm"));
  return mlirLLVMStructTypeLiteralGet(b->context, fields.count, fields.items, false);
}

static Type descriptor_type(const Builder *b, Type memref) {
  Type i64 = int_type(b, 64), pointer = pointer_type(b, memref_space(memref));
  if (mlirTypeIsAUnrankedMemRef(memref))
    return llvm_struct(b, TYPES(i64, pointer_type(b, SPACE_GENERIC)));
  unsigned rank = (unsigned)mlirShapedTypeGetRank(memref);
  if (rank == 0)
    return llvm_struct(b, TYPES(pointer, pointer, i64));
  Type extents = mlirLLVMArrayTypeGet(i64, rank);
  return llvm_struct(b, TYPES(pointer, pointer, i64, extents, extents));
}

static Type llvm_vector_type(const Builder *b, Type vector) {
  int rank = (int)mlirShapedTypeGetRank(vector);
  Type type = vector_type(llvm_type_of(b, mlirShapedTypeGetElementType(vector)),
                          rank ? mlirShapedTypeGetDimSize(vector, rank - 1) : 1);
  mlirContextGetOrLoadDialect(b->context, string_ref("llvm"));
  for (int axis = rank - 2; axis >= 0; axis--)
    type = mlirLLVMArrayTypeGet(type, (unsigned)mlirShapedTypeGetDimSize(vector, axis));
  return type;
}

Type llvm_type_of(const Builder *b, Type type) {
  if (mlirTypeIsAIndex(type))
    return int_type(b, 64);
  if (mlirTypeIsAInteger(type))
    return int_type(b, (int)mlirIntegerTypeGetWidth(type));
  if (mlirTypeIsAFloat(type))
    return mlirFloatTypeGetWidth(type) <= 8 ? int_type(b, (int)mlirFloatTypeGetWidth(type)) : type;
  if (mlirTypeIsAVector(type))
    return llvm_vector_type(b, type);
  if (mlirTypeIsAComplex(type)) {
    Type part = llvm_type_of(b, mlirComplexTypeGetElementType(type));
    return llvm_struct(b, TYPES(part, part));
  }
  if (mlirTypeIsAMemRef(type) || mlirTypeIsAUnrankedMemRef(type))
    return descriptor_type(b, type);
  bool native = is_pointer(type) || mlirTypeIsALLVMStructType(type) || is_llvm_array(type);
  return native ? type : (Type){};
}

static int64_t round_up(int64_t bytes, int64_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

static int64_t scalar_bits(Type type) {
  if (mlirTypeIsAFloat(type))
    return mlirFloatTypeGetWidth(type);
  return mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type) : 64;
}

// Lays out the fields before `end`. The size is where field `end` starts, if there is one.
static Layout layout_of_fields(const Builder *b, Type type, int end) {
  Layout layout = {.alignment = 1};
  for (int i = 0; i <= end && i < mlirLLVMStructTypeGetNumElementTypes(type); i++) {
    Layout field = layout_of(b, mlirLLVMStructTypeGetElementType(type, i));
    int64_t alignment = mlirLLVMStructTypeIsPacked(type) ? 1 : field.alignment;
    layout.size = round_up(layout.size, alignment) + (i < end ? field.size : 0);
    layout.alignment = MAX(layout.alignment, alignment);
  }
  return layout;
}

int64_t field_offset(const Builder *b, Type llvm_struct, int field) {
  return layout_of_fields(b, llvm_struct, field).size;
}

Layout layout_of(const Builder *b, Type type) {
  type = llvm_type_of(b, type);
  if (mlirTypeIsALLVMStructType(type)) {
    Layout layout = layout_of_fields(b, type, (int)mlirLLVMStructTypeGetNumElementTypes(type));
    return (Layout){round_up(layout.size, layout.alignment), layout.alignment};
  }
  if (is_llvm_array(type)) {
    Layout element = layout_of(b, mlirLLVMArrayTypeGetElementType(type));
    return (Layout){element.size * llvm_array_length(b->arena, type), element.alignment};
  }
  bool is_vector = mlirTypeIsAVector(type);
  int64_t bits = is_vector ? scalar_bits(mlirShapedTypeGetElementType(type)) *
                                 mlirShapedTypeGetDimSize(type, 0)
                           : scalar_bits(type);
  int64_t alignment = 1;
  while (8 * alignment < bits && (is_vector || alignment < 16))
    alignment *= 2;
  return (Layout){round_up((bits + 7) / 8, alignment), alignment};
}

AddressSpace memref_space(Type memref) {
  Attr space = mlirTypeIsAMemRef(memref) ? mlirMemRefTypeGetMemorySpace(memref)
                                         : mlirUnrankedMemrefGetMemorySpace(memref);
  if (IS_NULL(space))
    return SPACE_GENERIC;
  if (mlirAttributeIsAInteger(space))
    return (AddressSpace)mlirIntegerAttrGetValueInt(space);
  Builder b = {.context = mlirTypeGetContext(memref)};
  if (SAME(space, parse_attr(&b, "#gpu.address_space<workgroup>")))
    return SPACE_SHARED;
  // Upstream gives private memory generic pointers.
  return SAME(space, parse_attr(&b, "#gpu.address_space<global>")) ? SPACE_GLOBAL : SPACE_GENERIC;
}

bool shape_of(Type memref, Shape *shape) {
  if (!mlirTypeIsAMemRef(memref) || mlirShapedTypeGetRank(memref) > MAX_RANK)
    return false;
  Attr layout = mlirMemRefTypeGetLayout(memref);
  *shape = (Shape){.element = mlirShapedTypeGetElementType(memref),
                   .rank = (int)mlirShapedTypeGetRank(memref),
                   .is_row_major = mlirAttributeIsAAffineMap(layout) &&
                                   mlirAffineMapIsIdentity(mlirAffineMapAttrGetValue(layout)),
                   .space = memref_space(memref)};
  for (int axis = 0; axis < shape->rank; axis++)
    shape->sizes[axis] = mlirShapedTypeGetDimSize(memref, axis);
  return mlirLogicalResultIsSuccess(
      mlirMemRefTypeGetStridesAndOffset(memref, shape->strides, &shape->offset));
}

bool is_dynamic_stride(const Shape *shape, int axis) {
  return !shape->is_row_major && shape->strides[axis] == DYNAMIC;
}

bool is_of_dialect(Type type, const char *dialect) {
  return mlirStringRefEqual(mlirDialectGetNamespace(mlirTypeGetDialect(type)), string_ref(dialect));
}

Type change_function_type(Builder *b, Type function, TypeChange *change) {
  Types inputs = {}, results = {};
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(function); i++)
    PUSH(b->arena, inputs, change(b, mlirFunctionTypeGetInput(function, i)));
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumResults(function); i++)
    PUSH(b->arena, results, change(b, mlirFunctionTypeGetResult(function, i)));
  return mlirFunctionTypeGet(b->context, inputs.count, inputs.items, results.count, results.items);
}

void change_value_types(Builder *b, Op op, TypeChange *change) {
  for (int i = 0; i < result_count(op); i++)
    mlirValueSetType(result(op, i), change(b, type_of(result(op, i))));
  for (int region = 0; region < region_count(op); region++)
    EACH_BLOCK (block, mlirOperationGetRegion(op, region))
      for (int i = 0; i < argument_count(block); i++)
        mlirValueSetType(argument(block, i), change(b, type_of(argument(block, i))));
}

int64_t alignment_of_access(const Builder *b, Op access, Type type) {
  return int_attr_or(access, "alignment", layout_of(b, type).alignment);
}

int64_t shift_factor(Op shift) {
  int64_t count;
  bool is_known = constant_int(operand(shift, 1), &count) && count >= 0 &&
                  count < MIN(integer_bits(type_of(result(shift, 0))), 63);
  return is_known ? (int64_t)1 << count : 0;
}
