// Requires: variants are made, and host code calls the runtime.
// Ensures:  an entry's parameters are scalars, and each says by a formula what it receives. An
//           array's pointer has `kernel.index_type = i32` if all offsets from it fit 32 bits.
// Before:   gpu.func @k(%a: memref<?x4xf32>)
// After:    gpu.func @k(%p: !llvm.ptr<1> {kernel.value = "arg0"}, %n: i64 {"arg0.size0"})
//             %a = "kernel.wrap"(%p, %n)
#include "lowering/analysis/passing.h"
#include "lowering/analysis/usage.h"
#include "lowering/convert/entry_parameters.h"
#include "lowering/target/manifest.h"
#include "lowering/variant.h"

typedef struct Flattening {
  Variant *v;
  Builder b;          // at the start of the body
  Attrs dictionaries; // of the new parameters, which follow the old ones until those are erased
  int number;         // of the argument at hand
} Flattening;

static Value add_parameter(Flattening *f, Type type, const char *part, NamedAttrs attrs) {
  Builder *b = &f->b;
  int position = parameter_count(f->v->entry) + f->dictionaries.count;
  PUSH(b->arena, attrs,
       {"kernel.value", string_attr(b, format(b->arena, "arg%d%s", f->number, part))});
  PUSH(b->arena, f->dictionaries, dictionary_attr(b, attrs));
  return mlirBlockInsertArgument(b->block, position, type, b->location);
}

static Value add_extent(Flattening *f, Type type, const char *part) {
  return resize(&f->b, add_parameter(f, type, part, (NamedAttrs){}), index_type(&f->b));
}

static NamedAttr constness(Flattening *f) {
  return (NamedAttr){"kernel.const", parameter_attr(f->v->entry, f->number, "kernel.const")};
}

static bool fits_32_bits(Variant *v, const Argument *array) {
  if (v->kind != TUNED || array->index_bits == 64)
    return array->index_bits == 32;
  if (guard(v, "arg%d.reach <= %ld", argument_number(v, array), I32_GUARDED))
    return true;
  report(v->c, SEVERITY_DECLINED, v->entry, "64-bit offsets for %s: it reaches past 2^31 elements",
         describe_argument(v->arena, array));
  return false;
}

static void flatten_array(Flattening *f, Value memref, const Argument *array) {
  Builder *b = &f->b;
  Shape shape;
  shape_of(type_of(memref), &shape);
  bool is_narrow = fits_32_bits(f->v, array);
  Type extent = int_type(b, is_narrow ? 32 : 64);
  Attr offsets = is_narrow && array->is_bounded ? mlirTypeAttrGet(extent) : (Attr){};
  Value pointer = add_parameter(f, pointer_type(b, SPACE_GLOBAL), "",
                                ATTRS(constness(f), {"kernel.index_type", offsets}));
  Values operands = VALUES(pointer);
  for (int axis = 0; axis < shape.rank; axis++)
    if (shape.sizes[axis] == DYNAMIC)
      PUSH(b->arena, operands, add_extent(f, extent, format(b->arena, ".size%d", axis)));
  for (int axis = 0; axis < shape.rank; axis++)
    if (is_dynamic_stride(&shape, axis))
      PUSH(b->arena, operands, add_extent(f, extent, format(b->arena, ".stride%d", axis)));
  if (shape.offset == DYNAMIC && usage_of(b->arena, memref).is_reinterpreted) {
    if (f->v->kind == PLAIN)
      require(f->v, "arg%d.offset == 0", f->number);
    else
      PUSH(b->arena, operands, add_extent(f, int_type(b, 64), ".offset"));
  }
  redirect_uses(b->arena, memref, pointer,
                build_value(b, (OpSpec){"kernel.wrap", operands, TYPES(type_of(memref))}));
}

static void flatten_aggregate(Flattening *f, Value value, const Argument *argument) {
  Builder *b = &f->b;
  Type type = type_of(value);
  if (argument->bytes == 0) {
    redirect_uses(b->arena, value, (Value){}, zero_of(b, type));
    return;
  }
  Layout contents = {argument->bytes, MIN(argument->alignment, MOST_PARAMETER_ALIGNMENT)};
  bool is_buffer = passing_mode(b->arena, value) == MODE_BY_REFERENCE;
  Value pointer =
      add_parameter(f, pointer_type(b, is_buffer ? SPACE_GLOBAL : SPACE_GENERIC), "",
                    passing_attrs(b, is_buffer ? "buffer" : "bytes", contents, is_buffer));
  // All threads share a buffer, so an `llvm.byval` in one is copied. `read-in-place` undoes that
  // unless the kernel writes it.
  Value whole =
      is_pointer(type)
          ? cast_pointer(b, is_buffer ? private_copy(b, pointer, contents) : pointer, type)
          : reinterpret(b, load(b, llvm_type_of(b, type), pointer, contents.alignment), type);
  redirect_uses(b->arena, value, pointer, whole);
}

// What a launch passes by pointer is in global memory. PTX has no parameters of odd widths.
static Type parameter_type(const Builder *b, Type type) {
  if (is_pointer(type))
    return pointer_type(b, SPACE_GLOBAL);
  type = llvm_type_of(b, type);
  return integer_bits(type) > 1 ? int_type(b, (int)(8 * layout_of(b, type).size)) : type;
}

static void flatten_scalar(Flattening *f, Value value) {
  Builder *b = &f->b;
  Type type = type_of(value);
  // LLVM must not see `noalias`, or it would reuse a load across a barrier.
  NamedAttr restriction = {"kernel.restrict",
                           parameter_attr(f->v->entry, f->number, "llvm.noalias")};
  Value scalar = add_parameter(f, parameter_type(b, type), "", ATTRS(constness(f), restriction));
  Value exact = mlirTypeIsAInteger(type) ? resize(b, scalar, llvm_type_of(b, type)) : scalar;
  redirect_uses(b->arena, value, scalar,
                is_pointer(type) ? cast_pointer(b, scalar, type) : reinterpret(b, exact, type));
}

static Status flatten(Variant *v) {
  if (is_flattened(v) || !IS_NULL(parameter_attr(v->entry, 0, "kernel.passing")))
    return OK;
  Block body = region_block(v->entry, 0);
  Flattening f = {v};
  for (; f.number < v->signature.arguments.count; f.number++) {
    const Argument *argument = &v->signature.arguments.items[f.number];
    Value old = parameter(v->entry, f.number);
    TRY(check_one_mode(v->arena, old));
    f.b = builder_at_start(v->arena, body);
    if (argument->kind == ARGUMENT_ARRAY)
      flatten_array(&f, old, argument);
    else if (argument->kind == ARGUMENT_BYTES)
      flatten_aggregate(&f, old, argument);
    else
      flatten_scalar(&f, old);
  }
  while (f.number--)
    mlirBlockEraseArgument(body, (unsigned)f.number);
  set_parameters(&f.b, v->entry, f.dictionaries);
  return OK;
}

Status flatten_parameters(Compilation *c, Op module) {
  Ops launches = ops_in(c->arena, module, "gpu.launch_func");
  if (launches.count && has_attr(callee_of(launches.items[0]), "kernel.of"))
    return fail(launches.items[0], "this launch would no longer match its kernel: run "
                                   "--lower-host-calls first");
  EACH (entry, kernels_in(c->arena, module))
    TRY(run_on_variant(c, *entry, flatten));
  return OK;
}
