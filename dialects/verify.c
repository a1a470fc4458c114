// The rules of the kernel dialect that IRDL cannot state.
#include "dialects/kernel.h"
#include "dialects/textures.h"

#include <string.h>

typedef struct Verifier {
  KernelDialect *dialect;
  Arena *arena;
  Op op;
} Verifier;

static const char *show(Verifier *v, Type type) { return type_text(v->arena, type); }

static const ArrayType *array_of(Verifier *v, Value value) {
  return as_array(v->dialect, type_of(value));
}

static bool is_index_like(Type type) {
  return integer_bits(type) == 32 || integer_bits(type) == 64;
}

static bool holds_data(Verifier *v, Type type) {
  return as_array(v->dialect, type) || mlirTypeIsAMemRef(type) || is_pointer(type);
}

static Status verify_type(Verifier *v, Type type) {
  if (mlirTypeIsATuple(type))
    for (intptr_t i = 0; i < mlirTupleTypeGetNumTypes(type); i++)
      TRY(verify_type(v, mlirTupleTypeGetType(type, i)));
  const ArrayType *array = as_array(v->dialect, type);
  Shape shape;
  if (!array)
    return verify_texture_type(v->arena, v->op, type);
  if (!shape_of(array->memref, &shape))
    return fail(v->op, "'%s' must hold a strided memref of rank %d at most", show(v, type),
                MAX_RANK);
  if (shape.space != SPACE_GENERIC && array->space != SPACE_GENERIC && shape.space != array->space)
    return fail(v->op, "'%s' is in %s memory, but its memref is in %s memory", show(v, type),
                space_name(array->space), space_name(shape.space));
  return OK;
}

// The operands from `first` on are one integer for each axis of the array before them.
static Status verify_indices(Verifier *v, int first, const char *what) {
  int rank = (int)mlirShapedTypeGetRank(array_of(v, operand(v->op, first - 1))->memref);
  if (operand_count(v->op) - first != rank)
    return fail(v->op, "'%s' needs %d %s for an array of rank %d, but has %d", op_name(v->op), rank,
                what, rank, operand_count(v->op) - first);
  if (rank > 0 && !is_index_like(type_of(operand(v->op, first))))
    return fail(v->op, "%s must be index, i32 or i64, not '%s'", what,
                show(v, type_of(operand(v->op, first))));
  return OK;
}

static Status verify_hint(Verifier *v) {
  Attr hint = attr(v->op, "hint");
  if (IS_NULL(hint) || is_cache_hint(keyword_of(v->arena, hint)))
    return OK;
  return fail(v->op, "%s is not a cache hint", attr_text(v->arena, hint));
}

static Status verify_access(Verifier *v, int array_at, Value value) {
  TRY(verify_indices(v, array_at + 1, "indices"));
  Type element = mlirShapedTypeGetElementType(array_of(v, operand(v->op, array_at))->memref);
  if (!SAME(element, type_of(value)))
    return fail(v->op, "'%s' of '%s' does not match the array's element type '%s'", op_name(v->op),
                show(v, type_of(value)), show(v, element));
  return verify_hint(v);
}

static Status verify_load(Verifier *v) { return verify_access(v, 0, result(v->op, 0)); }

static Status verify_store(Verifier *v) {
  if (array_of(v, operand(v->op, 1))->is_const)
    return fail(v->op, "cannot store to a const array");
  return verify_access(v, 1, operand(v->op, 0));
}

static Status verify_dim(Verifier *v) {
  int64_t axis, rank = mlirShapedTypeGetRank(array_of(v, operand(v->op, 0))->memref);
  if (!is_index_like(type_of(operand(v->op, 1))) || !is_index_like(type_of(result(v->op, 0))))
    return fail(v->op, "the axis and the result of 'kernel.dim' must be index, i32 or i64");
  if (rank == 0)
    return fail(v->op, "an array of rank 0 has no axis");
  if (constant_int(operand(v->op, 1), &axis) && (axis < 0 || axis >= rank))
    return fail(v->op, "an array of rank %ld has no axis %ld", rank, axis);
  return OK;
}

static Status verify_rebase(Verifier *v) { return verify_indices(v, 1, "lower bounds"); }

static Status verify_memref_of(Verifier *v, Value array, Value memref) {
  Type held = array_of(v, array)->memref;
  if (SAME(held, type_of(memref)))
    return OK;
  return fail(v->op, "the array holds '%s', not '%s'", show(v, held), show(v, type_of(memref)));
}

static Status verify_view(Verifier *v) {
  return verify_memref_of(v, operand(v->op, 0), result(v->op, 0));
}

static Status verify_from_memref(Verifier *v) {
  return verify_memref_of(v, result(v->op, 0), operand(v->op, 0));
}

static Status verify_wrap(Verifier *v) {
  const ArrayType *array = array_of(v, result(v->op, 0));
  Shape shape;
  if (!shape_of(array ? array->memref : type_of(result(v->op, 0)), &shape))
    return fail(v->op, "'kernel.wrap' makes an array or a strided memref");
  if (!is_pointer(type_of(operand(v->op, 0))))
    return fail(v->op, "the first operand of 'kernel.wrap' must be an '!llvm.ptr'");
  int wanted = 0, given = operand_count(v->op) - 1;
  for (int axis = 0; axis < shape.rank; axis++)
    wanted += (shape.sizes[axis] == DYNAMIC) + is_dynamic_stride(&shape, axis);
  if (given != wanted && !(shape.offset == DYNAMIC && given == wanted + 1))
    return fail(v->op, "'kernel.wrap' needs %d dynamic sizes and strides, but has %d", wanted,
                given);
  if (given > 0 && !is_index_like(type_of(operand(v->op, 1))))
    return fail(v->op, "sizes and strides must be index, i32 or i64");
  return OK;
}

static Status verify_field_type(Verifier *v, Type tuple, int64_t index, Type type) {
  if (index < 0 || index >= mlirTupleTypeGetNumTypes(tuple))
    return fail(v->op, "'%s' has no field %ld", show(v, tuple), index);
  if (!SAME(mlirTupleTypeGetType(tuple, index), type))
    return fail(v->op, "field %ld is '%s', not '%s'", index,
                show(v, mlirTupleTypeGetType(tuple, index)), show(v, type));
  return OK;
}

static Status verify_pack(Verifier *v) {
  Type tuple = type_of(result(v->op, 0));
  if (mlirTupleTypeGetNumTypes(tuple) != operand_count(v->op))
    return fail(v->op, "'%s' has %ld fields, but %d are given", show(v, tuple),
                mlirTupleTypeGetNumTypes(tuple), operand_count(v->op));
  for (int i = 0; i < operand_count(v->op); i++)
    TRY(verify_field_type(v, tuple, i, type_of(packed_field(v->op, i))));
  return OK;
}

static Status verify_member(Verifier *v) {
  EACH (user, users_of(v->arena, result(v->op, 0)))
    if (!is_op(*user, "kernel.pack"))
      return fail(v->op, "only 'kernel.pack' can use the result of 'kernel.member'");
  return OK;
}

static Status verify_field(Verifier *v) {
  return verify_field_type(v, type_of(operand(v->op, 0)), int_attr_or(v->op, "index", -1),
                           type_of(result(v->op, 0)));
}

static Status verify_data_operand(Verifier *v) {
  if (holds_data(v, type_of(operand(v->op, 0))))
    return OK;
  return fail(v->op, "'%s' takes an array, a memref or a pointer, not '%s'", op_name(v->op),
              show(v, type_of(operand(v->op, 0))));
}

static Status verify_cache(Verifier *v) {
  TRY(verify_data_operand(v));
  return verify_hint(v);
}

static Status verify_readonly(Verifier *v) {
  TRY(verify_data_operand(v));
  Type expected = type_of(operand(v->op, 0));
  const ArrayType *array = as_array(v->dialect, expected);
  if (array)
    expected =
        array_type(v->dialect, (ArrayType){array->memref, array->index_bits, array->space, true});
  if (SAME(expected, type_of(result(v->op, 0))))
    return OK;
  return fail(v->op, "'kernel.readonly' gives '%s' here", show(v, expected));
}

static Status verify_decision(Verifier *v) {
  Op function = parent_op(v->op);
  Value subject = operand(v->op, 0);
  bool is_field = is_op(defining_op(subject), "kernel.field");
  if (!is_kernel(function) && !is_op(function, "gpu.launch"))
    return fail(v->op, "'%s' belongs in the entry block of a kernel", op_name(v->op));
  if (is_kernel(function) && parameter_index(subject) < 0 && !is_field)
    return fail(v->op, "'%s' takes a parameter of the kernel", op_name(v->op));
  return OK;
}

static Status verify_pass(Verifier *v) {
  const char *mode = keyword_of(v->arena, attr(v->op, "mode"));
  if (!equal(mode, "by_value") && !equal(mode, "in_place") && !equal(mode, "by_reference"))
    return fail(v->op, "mode must be #kernel.by_value, #kernel.in_place or #kernel.by_reference");
  return verify_decision(v);
}

static Status verify_copy(Verifier *v) {
  TRY(verify_data_operand(v));
  Attr unless = attr(v->op, "unless");
  if (!IS_NULL(unless) && (!is_op(v->op, "kernel.copy_in") || !mlirAttributeIsAString(unless)))
    return fail(v->op, "'unless' belongs on 'kernel.copy_in', and takes a formula as a string");
  return verify_decision(v);
}

static Status verify_deferral(Verifier *v) {
  if (!IS_NULL(enclosing_op(v->op, "gpu.module")) || !IS_NULL(enclosing_op(v->op, "gpu.launch")))
    return fail(v->op, "'%s' belongs in host code", op_name(v->op));
  return verify_data_operand(v);
}

static Status verify_masked(Verifier *v) {
  if (is_pointer(type_of(operand(v->op, operand_count(v->op) - 2))))
    return OK;
  return fail(v->op, "'%s' needs an '!llvm.ptr'", op_name(v->op));
}

static Status verify_texture(Verifier *v) { return verify_texture_op(v->dialect, v->arena, v->op); }

static const struct {
  const char *name;
  Status (*verify)(Verifier *);
} rules[] = {
    {"kernel.load", verify_load},
    {"kernel.store", verify_store},
    {"kernel.dim", verify_dim},
    {"kernel.rebase", verify_rebase},
    {"kernel.view", verify_view},
    {"kernel.from_memref", verify_from_memref},
    {"kernel.wrap", verify_wrap},
    {"kernel.pack", verify_pack},
    {"kernel.member", verify_member},
    {"kernel.field", verify_field},
    {"kernel.cache", verify_cache},
    {"kernel.readonly", verify_readonly},
    {"kernel.pass", verify_pass},
    {"kernel.copy_in", verify_copy},
    {"kernel.copy_out", verify_copy},
    {"kernel.copy_defer", verify_deferral},
    {"kernel.copy_flush", verify_deferral},
    {"kernel.masked_load", verify_masked},
    {"kernel.masked_store", verify_masked},
    {"kernel.texture_create", verify_texture},
    {"kernel.texture_sample", verify_texture},
    {"kernel.texture_destroy", verify_texture},
};

// Names are handled as C strings.
static Status verify_name(Op op) {
  Attr name = result_count(op) + operand_count(op) == 0 ? attr(op, "sym_name") : (Attr){};
  if (IS_NULL(name) || !mlirAttributeIsAString(name))
    return OK;
  MlirStringRef text = mlirStringAttrGetValue(name);
  return text.length && memchr(text.data, 0, text.length) ? fail(op, "a name cannot hold a NUL")
                                                          : OK;
}

static Status verify_op(Verifier *v) {
  TRY(verify_name(v->op));
  for (int i = 0; i < result_count(v->op); i++)
    TRY(verify_type(v, type_of(result(v->op, i))));
  for (int region = 0; region < region_count(v->op); region++)
    EACH_BLOCK (block, mlirOperationGetRegion(v->op, region))
      for (int i = 0; i < argument_count(block); i++)
        TRY(verify_type(v, type_of(argument(block, i))));
  TRY(verify_kernel_attributes(v->arena, v->op));
  if (!in_dialect(v->op, "kernel"))
    return OK;
  for (int i = 0; i < operand_count(v->op); i++) {
    // A malformed array type is reported where its value is defined.
    const ArrayType *array = array_of(v, operand(v->op, i));
    if (array && !shape_of(array->memref, &(Shape){}))
      return FAILED;
  }
  for (int i = 0; i < COUNT(rules); i++)
    if (is_op(v->op, rules[i].name))
      return rules[i].verify(v);
  return OK;
}

Status verify_kernel_dialect(KernelDialect *dialect, Arena *arena, Op root) {
  Status status = verify_op(&(Verifier){dialect, arena, root});
  EACH (op, ops_in(arena, root, nullptr))
    if (verify_op(&(Verifier){dialect, arena, *op}) != OK)
      status = FAILED;
  return status;
}
