// A kernel's signature. Until its entries are made it is worked out from the kernel, so that edits
// to a printed stage count. From then on the `gpu.module` records it.
#include "lowering/analysis/usage.h"
#include "lowering/convert/entry_parameters.h"
#include "lowering/target/manifest.h"
#include "runtime/formula.h"

bool fits_slot(Type type) {
  if (mlirTypeIsAInteger(type))
    return mlirIntegerTypeGetWidth(type) <= 64;
  if (mlirTypeIsAFloat(type))
    return mlirFloatTypeGetWidth(type) <= 64;
  return mlirTypeIsAIndex(type) || is_pointer(type);
}

static Attr flag(const Builder *b, bool value) { return mlirBoolAttrGet(b->context, value); }

static Attr extents_attr(const Builder *b, const int64_t *extents, int rank) {
  Attrs list = {};
  for (int axis = 0; axis < rank; axis++)
    PUSH(b->arena, list,
         extents[axis] == DYNAMIC ? string_attr(b, "?") : int_attr(b, 64, extents[axis]));
  return array_attr(b, list);
}

static Attr copy_in_unless(Arena *arena, Value array) {
  EACH (user, users_of(arena, array))
    if (is_op(*user, "kernel.copy_in"))
      return attr(*user, "unless");
  return (Attr){};
}

static void describe_array(const Builder *b, Op kernel, int index, const Shape *shape,
                           NamedAttrs *entries) {
  Value value = parameter(kernel, index);
  Usage usage = usage_of(b->arena, value);
  Attr index_type = parameter_attr(kernel, index, "kernel.index_type");
  bool declared = !IS_NULL(index_type) && !mlirTypeIsAIndex(mlirTypeAttrGetValue(index_type));
  bool copies_in = decision_for(b->arena, value, "kernel.copy_in", nullptr);
  bool copies_out = decision_for(b->arena, value, "kernel.copy_out", nullptr);
  NamedAttr array[] = {
      {"element", string_attr(b, type_text(b->arena, shape->element))},
      {"sizes", extents_attr(b, shape->sizes, shape->rank)},
      {"strides", extents_attr(b, shape->strides, shape->rank)},
      {"row_major", flag(b, shape->is_row_major)},
      {"index_bits",
       int_attr(b, 64, declared ? integer_bits(mlirTypeAttrGetValue(index_type)) : 0)},
      {"read", flag(b, !IS_NULL(usage.read))},
      {"written", flag(b, !IS_NULL(usage.write))},
      {"bounded", flag(b, IS_NULL(usage.overrun))},
      {"copy_in", flag(b, copies_in)},
      {"copy_in_unless", copy_in_unless(b->arena, value)},
      {"copy_out", flag(b, copies_out)}};
  for (int i = 0; i < COUNT(array); i++)
    PUSH(b->arena, *entries, array[i]);
}

static Status describe_in_signature(const Builder *b, Op kernel, int index, Attrs *arguments) {
  Type type = type_of(parameter(kernel, index));
  Attr byval = parameter_attr(kernel, index, "llvm.byval");
  if (!IS_NULL(byval))
    type = mlirTypeAttrGetValue(byval);
  Shape shape;
  bool is_array = shape_of(type, &shape);
  Type element = is_array ? shape.element : type;
  if (IS_NULL(llvm_type_of(b, element)) ||
      (!is_array && mlirTypeIsAShaped(type) && !mlirTypeIsAVector(type)))
    return fail(kernel, "parameter %d is a '%s', which a launch cannot pass", index,
                type_text(b->arena, type));
  Layout layout = is_array ? layout_of(b, element) : parameter_layout(b->arena, kernel, index);
  const char *name = string_of(parameter_attr(kernel, index, "kernel.name"));
  Attr position = parameter_attr(kernel, index, "kernel.position");
  bool is_scalar = fits_slot(type) && IS_NULL(byval);
  NamedAttrs entries = ATTRS({"name", string_attr(b, name ? name : "")},
                             {"position", IS_NULL(position) ? int_attr(b, 64, index) : position},
                             {"path", parameter_attr(kernel, index, PATH_ATTRIBUTE)},
                             {"type", string_attr(b, type_text(b->arena, type))},
                             {"kind", string_attr(b, is_array    ? "array"
                                                     : is_scalar ? "scalar"
                                                                 : "bytes")},
                             {"bytes", int_attr(b, 64, layout.size)},
                             {"alignment", int_attr(b, 64, layout.alignment)});
  if (is_array)
    describe_array(b, kernel, index, &shape, &entries);
  PUSH(b->arena, *arguments, dictionary_attr(b, entries));
  return OK;
}

const char *kernel_name(Op function) {
  const char *name = string_of(attr(function, "kernel.of"));
  return name ? name : symbol_name(function);
}

Status arguments_attr(Compilation *c, Op kernel, Attr *arguments) {
  if (has_attr(kernel, "kernel.of")) {
    *arguments =
        dictionary_entry(attr(parent_op(kernel), "kernel.signatures"), kernel_name(kernel));
    return IS_NULL(*arguments)
               ? fail(kernel, "the module has no signature for '%s'", kernel_name(kernel))
               : OK;
  }
  Builder b = builder_before(c->arena, kernel);
  Attrs list = {};
  if (IS_NULL(region_block(kernel, 0)))
    return fail(kernel, "a kernel needs a body");
  for (int i = 0; i < parameter_count(kernel); i++)
    TRY(describe_in_signature(&b, kernel, i, &list));
  *arguments = array_attr(&b, list);
  return OK;
}

Status signature_json(Compilation *c, Op kernel, json_t **json) {
  Attr arguments;
  TRY(arguments_attr(c, kernel, &arguments));
  *json = json_pack("{s:s s:o}", "name", kernel_name(kernel), "arguments", json_of(arguments));
  return *json ? OK : fail(kernel, "the names of a kernel and its parameters must be UTF-8");
}

static Status check_formulas(Arena *arena, const Signature *signature, Error *error) {
  EACH (argument, signature->arguments)
    if (argument->overwritten_if) {
      Formulas formulas = formulas_for(arena, signature);
      TRY(add_formula(&formulas, argument->overwritten_if, &(int){}, error));
    }
  return OK;
}

static Status parse_signature(Compilation *c, Op kernel, Signature *signature) {
  json_t *json;
  TRY(signature_json(c, kernel, &json));
  Error error;
  Status status = read_signature(&c->own, json, signature, &error);
  json_decref(json);
  if (status == OK)
    status = check_formulas(c->arena, signature, &error);
  return status == OK ? OK : fail(kernel, "%s", error.message);
}

// Every pass over a variant asks for it.
Status signature_of(Compilation *c, Op kernel, Signature *signature) {
  Attr arguments;
  TRY(arguments_attr(c, kernel, &arguments));
  Signature *known = map_get(&c->signatures, arguments.ptr);
  if (!known || !equal(known->name, kernel_name(kernel))) {
    known = NEW(&c->own, Signature, 1);
    TRY(parse_signature(c, kernel, known));
    map_set(&c->signatures, arguments.ptr, known);
  }
  *signature = *known;
  return OK;
}
