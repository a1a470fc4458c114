#include "lowering/host_functions.h"

#include "dialects/types.h"
#include "lowering/convert/name_arguments.h"
#include "lowering/target/manifest.h"

#include <mlir-c/Dialect/LLVM.h>

// ---- Signatures

static bool is_public(Op op) {
  const char *visibility = string_of(attr(op, "sym_visibility"));
  return is_function(op) && !is_kernel(op) && !IS_NULL(region_block(op, 0)) &&
         (!visibility || equal(visibility, "public"));
}

static bool is_value(const Builder *b, Type type) {
  return !IS_NULL(llvm_type_of(b, type)) && (!mlirTypeIsAShaped(type) || mlirTypeIsAVector(type));
}

static const char *find_obstacle(const Builder *b, Op function) {
  for (int i = 0; i < parameter_count(function); i++) {
    Type type = type_of(parameter(function, i));
    Shape shape;
    if (!is_value(b, shape_of(type, &shape) ? shape.element : type) ||
        !IS_NULL(parameter_attr(function, i, "llvm.byval")))
      return format(b->arena, "parameter %d is a '%s', which a call from C cannot pass", i,
                    type_text(b->arena, type));
  }
  EACH (type, function_results(b->arena, function))
    if (!is_value(b, *type))
      return format(b->arena, "it returns a '%s': let it write to an array parameter instead",
                    type_text(b->arena, *type));
  return nullptr;
}

static Signature describe_results(const Builder *b, Op function) {
  Signature results = {};
  EACH (type, function_results(b->arena, function)) {
    Layout layout = layout_of(b, *type);
    const char *text = type_text(b->arena, *type);
    PUSH(b->arena, results.arguments,
         {.name = "",
          .position = results.arguments.count,
          .type = text,
          .element = text,
          .bytes = layout.size,
          .alignment = layout.alignment,
          .kind = fits_slot(*type) ? ARGUMENT_SCALAR : ARGUMENT_BYTES});
  }
  return results;
}

static Status describe_function(Compilation *c, Op function, HostEntry *entry) {
  Builder b = builder_before(c->arena, function);
  entry->name = format(c->arena, "%s", symbol_name(function));
  entry->obstacle = find_obstacle(&b, function);
  if (entry->obstacle)
    return OK;
  entry->symbol = format(c->arena, "kopt.call.%s", entry->name);
  entry->results = describe_results(&b, function);
  for (int i = 0; i < parameter_count(function); i++) {
    Shape shape;
    bool is_fixed = shape_of(type_of(parameter(function, i)), &shape) && shape.offset != DYNAMIC;
    PUSH(c->arena, entry->offsets, is_fixed ? shape.offset : 0);
  }
  return signature_of(c, function, &entry->parameters);
}

Status list_host_functions(Compilation *c, HostEntries *entries) {
  Ops functions = {};
  EACH_OP (op, region_block(c->module, 0))
    if (is_public(op))
      PUSH(c->arena, functions, op);
  name_parameters(c, functions);
  EACH (function, functions) {
    HostEntry entry = {};
    TRY(describe_function(c, *function, &entry));
    PUSH(c->arena, *entries, entry);
  }
  return OK;
}

// ---- Calls

static Value address_at(Builder *b, Value addresses, int index) {
  Value place = offset_bytes(b, addresses, index * (int64_t)sizeof(void *));
  return load(b, type_of(addresses), place, sizeof(void *));
}

static Op call_function(Builder *b, Op function, Values arguments) {
  OpSpec call = {"func.call", arguments, function_results(b->arena, function),
                 ATTRS({"callee", symbol_attr(b, symbol_name(function))})};
  if (is_op(function, "llvm.func")) {
    call.name = "llvm.call";
    PUSH(b->arena, call.attrs, {"operandSegmentSizes", I32_ARRAY(b, arguments.count, 0)});
    PUSH(b->arena, call.attrs, {"op_bundle_sizes", mlirDenseI32ArrayGet(b->context, 0, nullptr)});
    PUSH(b->arena, call.attrs, {"CConv", attr(function, "CConv")});
  }
  return build_op(b, call);
}

static void add_host_call(Arena *arena, Op function, const char *symbol) {
  Builder b = builder_after(arena, function);
  Type pointer = pointer_type(&b, SPACE_GENERIC);
  Types parameters = TYPES(pointer, pointer);
  Type type = mlirLLVMFunctionTypeGet(mlirLLVMVoidTypeGet(b.context), parameters.count,
                                      parameters.items, false);
  Op wrapper = build_op(&b, (OpSpec){"llvm.func",
                                     .attrs = ATTRS({"sym_name", string_attr(&b, symbol)},
                                                    {"function_type", mlirTypeAttrGet(type)}),
                                     .regions = 1});
  b = builder_at_end(&b, add_block(&b, wrapper, 0, parameters));
  Values arguments = {};
  for (int i = 0; i < parameter_count(function); i++) {
    Type wanted = type_of(parameter(function, i));
    Value address = address_at(&b, argument(b.block, 0), i);
    PUSH(arena, arguments, reinterpret(&b, load(&b, llvm_type_of(&b, wanted), address, 1), wanted));
  }
  Op call = call_function(&b, function, arguments);
  for (int i = 0; i < result_count(call); i++) {
    Value value = reinterpret(&b, result(call, i), llvm_type_of(&b, type_of(result(call, i))));
    store(&b, value, address_at(&b, argument(b.block, 1), i), 1);
  }
  build_op(&b, (OpSpec){"llvm.return"});
}

void add_host_calls(Compilation *c, HostEntries entries) {
  EACH (entry, entries)
    if (!entry->obstacle && IS_NULL(find_symbol(c->module, entry->symbol)))
      add_host_call(c->arena, find_symbol(c->module, entry->name), entry->symbol);
}
