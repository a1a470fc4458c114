// Functions, their parameters, and symbol lookup.
#include "dialects/ir.h"

#include <mlir-c/Dialect/LLVM.h>
#include <string.h>

bool is_function(Op op) { return IS_ONE_OF(op, "func.func", "gpu.func", "llvm.func"); }

bool is_kernel(Op op) {
  return is_function(op) && (has_attr(op, "gpu.kernel") || has_attr(op, "nvvm.kernel"));
}

const char *symbol_name(Op op) { return string_of(attr(op, "sym_name")); }

Op find_symbol(Op table, const char *name) {
  EACH_OP (op, region_block(table, 0))
    if (equal(symbol_name(op), name))
      return op;
  return (Op){};
}

Op callee_of(Op call) {
  Attr symbol = attr(call, is_op(call, "gpu.launch_func") ? "kernel" : "callee");
  if (IS_NULL(symbol) || !mlirAttributeIsASymbolRef(symbol))
    return (Op){};
  Op table = parent_op(call);
  while (!is_op(table, "gpu.module") && !is_op(table, "builtin.module"))
    table = parent_op(table);
  if (mlirSymbolRefAttrGetNumNestedReferences(symbol) > 0)
    table = find_symbol(table, mlirSymbolRefAttrGetRootReference(symbol).data);
  if (IS_NULL(table) || region_count(table) == 0)
    return (Op){};
  return find_symbol(table, string_of(symbol));
}

Op defined_callee(Op op) {
  Op callee = IS_ONE_OF(op, "func.call", "llvm.call") ? callee_of(op) : (Op){};
  return is_function(callee) && !IS_NULL(region_block(callee, 0)) ? callee : (Op){};
}

Op enclosing_function(Op op) {
  while (!IS_NULL(op) && !is_function(op))
    op = parent_op(op);
  return op;
}

Op device_module(Op module) {
  EACH_OP (op, region_block(module, 0))
    if (is_op(op, "gpu.module"))
      return op;
  return (Op){};
}

static void collect_kernels(Arena *arena, Op op, Ops *kernels) {
  if (is_kernel(op))
    PUSH(arena, *kernels, op);
  else if (is_op(op, "builtin.module") || is_op(op, "gpu.module"))
    EACH_OP (inner, region_block(op, 0))
      collect_kernels(arena, inner, kernels);
}

Ops kernels_in(Arena *arena, Op root) {
  Ops kernels = {};
  collect_kernels(arena, root, &kernels);
  return kernels;
}

static Type function_type(Op function) {
  return mlirTypeAttrGetValue(attr(function, "function_type"));
}

int parameter_count(Op function) {
  Type type = function_type(function);
  return (int)(mlirTypeIsAFunction(type) ? mlirFunctionTypeGetNumInputs(type)
                                         : mlirLLVMFunctionTypeGetNumInputs(type));
}

Types function_results(Arena *arena, Op function) {
  Type type = function_type(function);
  Types results = {};
  if (mlirTypeIsAFunction(type))
    for (intptr_t i = 0; i < mlirFunctionTypeGetNumResults(type); i++)
      PUSH(arena, results, mlirFunctionTypeGetResult(type, i));
  else if (!SAME(mlirLLVMFunctionTypeGetReturnType(type),
                 mlirLLVMVoidTypeGet(mlirTypeGetContext(type))))
    PUSH(arena, results, mlirLLVMFunctionTypeGetReturnType(type));
  return results;
}

Value parameter(Op function, int index) { return argument(region_block(function, 0), index); }

int parameter_index(Value value) {
  if (!mlirValueIsABlockArgument(value))
    return -1;
  Block block = mlirBlockArgumentGetOwner(value);
  Op function = mlirBlockGetParentOperation(block);
  if (!is_function(function) || !SAME(block, region_block(function, 0)))
    return -1;
  int index = (int)mlirBlockArgumentGetArgNumber(value);
  return index < parameter_count(function) ? index : -1;
}

Attr parameter_attr(Op function, int index, const char *name) {
  Attr all = attr(function, "arg_attrs");
  return IS_NULL(all) ? all : dictionary_entry(mlirArrayAttrGetElement(all, index), name);
}

static Attr empty_dictionary(Op op) {
  return mlirDictionaryAttrGet(mlirOperationGetContext(op), 0, nullptr);
}

// One dictionary for each parameter, with room for one more.
static Attr *parameter_dictionaries(Arena *arena, Op function) {
  int count = parameter_count(function);
  Attr all = attr(function, "arg_attrs");
  Attr *dictionaries = NEW(arena, Attr, count + 1);
  for (int i = 0; i < count; i++)
    dictionaries[i] = IS_NULL(all) ? empty_dictionary(function) : mlirArrayAttrGetElement(all, i);
  return dictionaries;
}

static void set_dictionaries(Op function, const Attr *dictionaries, int count) {
  set_attr(function, "arg_attrs",
           mlirArrayAttrGet(mlirOperationGetContext(function), count, dictionaries));
}

void set_parameter_attr(Arena *arena, Op function, int index, const char *name, Attr value) {
  MlirContext context = mlirOperationGetContext(function);
  Attr *dictionaries = parameter_dictionaries(arena, function);
  LIST(MlirNamedAttribute) entries = {};
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(dictionaries[index]); i++) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(dictionaries[index], i);
    if (!equal(mlirIdentifierStr(entry.name).data, name))
      PUSH(arena, entries, entry);
  }
  if (!IS_NULL(value))
    PUSH(arena, entries, {mlirIdentifierGet(context, string_ref(name)), value});
  dictionaries[index] = mlirDictionaryAttrGet(context, entries.count, entries.items);
  set_dictionaries(function, dictionaries, parameter_count(function));
}

// Takes the first `count` arguments of the entry block as the parameters.
static void update_type(Arena *arena, Op function, int count) {
  Type old = function_type(function), type;
  Types inputs = types_of(arena, arguments_of(arena, region_block(function, 0)));
  if (mlirTypeIsAFunction(old)) {
    Types results = function_results(arena, function);
    type = mlirFunctionTypeGet(mlirTypeGetContext(old), count, inputs.items, results.count,
                               results.items);
  } else {
    type =
        mlirLLVMFunctionTypeGet(mlirLLVMFunctionTypeGetReturnType(old), count, inputs.items, false);
  }
  set_attr(function, "function_type", mlirTypeAttrGet(type));
}

Value insert_parameter(Arena *arena, Op function, int index, Type type, Location location) {
  int count = parameter_count(function);
  Attr *dictionaries = parameter_dictionaries(arena, function);
  memmove(dictionaries + index + 1, dictionaries + index, (size_t)(count - index) * sizeof(Attr));
  dictionaries[index] = empty_dictionary(function);
  set_dictionaries(function, dictionaries, count + 1);
  Value value = mlirBlockInsertArgument(region_block(function, 0), index, type, location);
  update_type(arena, function, count + 1);
  return value;
}

void erase_parameter(Arena *arena, Op function, int index) {
  int count = parameter_count(function) - 1;
  Attr *dictionaries = parameter_dictionaries(arena, function);
  memmove(dictionaries + index, dictionaries + index + 1, (size_t)(count - index) * sizeof(Attr));
  set_dictionaries(function, dictionaries, count);
  mlirBlockEraseArgument(region_block(function, 0), (unsigned)index);
  update_type(arena, function, count);
}

void retype_parameter(Arena *arena, Op function, int index, Type type) {
  mlirValueSetType(parameter(function, index), type);
  update_type(arena, function, parameter_count(function));
}
