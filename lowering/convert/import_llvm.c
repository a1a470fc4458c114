// Requires: launches are outlined.
// Ensures:  each kernel is a `gpu.func` in a `gpu.module`, and what it calls is a `func.func`. In
//           device code, gpu, arith, math and cf ops stand for the llvm, nvvm and index ops that
//           mean the same, and variables that unoptimised input keeps on the stack are values.
// Before:   llvm.func ptx_kernelcc @k(%n: i32) {
//             %t = nvvm.read.ptx.sreg.tid.x : i32; llvm.add %t, %n }
// After:    gpu.module { gpu.func @k(%n: i32) kernel {
//             %t = gpu.thread_id x; arith.addi (arith.trunci %t), %n } }
#include "lowering/convert/import_llvm.h"

#include "lowering/convert/device_builder.h"
#include "lowering/convert/region_edits.h"

#include <mlir-c/Dialect/LLVM.h>
#include <mlir-c/Transforms.h>
#include <string.h>

// ---- Parameters

// Inlining knows nothing of `byval`, so the callee makes its own copy.
static void copy_parameter(Arena *arena, Value pointer, Type type) {
  Builder b = builder_after_value(arena, pointer);
  Value copy = build_value(
      &b,
      (OpSpec){"llvm.alloca", VALUES(i32_constant(&b, 1)), TYPES(type_of(pointer)),
               ATTRS({"elem_type", mlirTypeAttrGet(type)}, {"alignment", int_attr(&b, 64, 16)})});
  replace_uses(pointer, copy);
  Value bytes = constant(&b, int_type(&b, 64), layout_of(&b, type).size);
  build_op(&b, (OpSpec){"llvm.intr.memcpy", VALUES(copy, pointer, bytes),
                        .attrs = ATTRS({"isVolatile", mlirBoolAttrGet(b.context, false)})});
}

static Attr kernel_parameter_attrs(Builder *b, Op kernel, int index) {
  Attr all = attr(kernel, "arg_attrs"), byval = parameter_attr(kernel, index, "llvm.byval");
  Attr given =
      IS_NULL(all) ? dictionary_attr(b, (NamedAttrs){}) : mlirArrayAttrGetElement(all, index);
  NamedAttrs kept = {};
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(given); i++) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(given, i);
    const char *name = mlirIdentifierStr(entry.name).data;
    if (starts_with(name, "kernel.") ||
        (IS_NULL(byval) ? equal(name, "llvm.noalias")
                        : equal(name, "llvm.byval") || equal(name, "llvm.align")))
      PUSH(b->arena, kept, {name, entry.attribute});
  }
  if (IS_NULL(byval) && !IS_NULL(dictionary_entry(given, "llvm.noalias")) &&
      !IS_NULL(dictionary_entry(given, "llvm.readonly")) &&
      IS_NULL(dictionary_entry(given, "kernel.const")))
    PUSH(b->arena, kept, {"kernel.const", unit_attr(b)});
  return dictionary_attr(b, kept);
}

// ---- Functions

static Type llvm_signature(Op function) {
  return mlirTypeAttrGetValue(attr(function, "function_type"));
}

static void replace_function(Builder *b, Op old, const char *dialect, NamedAttrs attrs) {
  Types inputs = types_of(b->arena, arguments_of(b->arena, region_block(old, 0)));
  Type returned = mlirLLVMFunctionTypeGetReturnType(llvm_signature(old));
  bool has_result = !SAME(returned, mlirLLVMVoidTypeGet(b->context));
  Type type = mlirFunctionTypeGet(b->context, inputs.count, inputs.items, has_result, &returned);
  PUSH(b->arena, attrs, {"function_type", mlirTypeAttrGet(type)});
  PUSH(b->arena, attrs, {"sym_name", attr(old, "sym_name")});
  EACH (op, ops_in(b->arena, old, "llvm.return"))
    rename_terminator(b->arena, *op, format(b->arena, "%s.return", dialect));
  Op function =
      build_op(b, (OpSpec){format(b->arena, "%s.func", dialect), .attrs = attrs, .regions = 1});
  take_region(function, 0, old, 0);
  erase_op(old);
}

static Attr required_block(Builder *b, Op kernel) {
  Attr given = attr(kernel, "nvvm.reqntid");
  int32_t sizes[] = {1, 1, 1};
  for (int axis = 0; !IS_NULL(given) && axis < MIN(3, mlirDenseArrayGetNumElements(given)); axis++)
    sizes[axis] = mlirDenseI32ArrayGetElement(given, axis);
  return IS_NULL(given) ? given : mlirDenseI32ArrayGet(b->context, 3, sizes);
}

static void raise_kernel(Builder *b, Op kernel) {
  Attrs parameters = {};
  for (int i = 0; i < parameter_count(kernel); i++)
    PUSH(b->arena, parameters, kernel_parameter_attrs(b, kernel, i));
  NamedAttrs attrs = ATTRS({"gpu.kernel", unit_attr(b)}, {"arg_attrs", array_attr(b, parameters)},
                           {"known_block_size", required_block(b, kernel)});
  EACH (entry, attrs_of(b->arena, kernel))
    if (starts_with(entry->name, "kernel."))
      PUSH(b->arena, attrs, *entry);
  replace_function(b, kernel, "gpu", attrs);
}

static void raise_callee(Builder *b, Op function) {
  for (int i = 0; i < parameter_count(function); i++) {
    Attr byval = parameter_attr(function, i, "llvm.byval");
    if (!IS_NULL(byval) && IS_NULL(parameter_attr(function, i, "llvm.readonly")))
      copy_parameter(b->arena, parameter(function, i), mlirTypeAttrGetValue(byval));
  }
  replace_function(b, function, "func",
                   ATTRS({"sym_visibility", string_attr(b, "private")},
                         {"no_inline", attr(function, "no_inline")}));
}

// The first of `ops` whose attribute `field` names `function`, or null.
static Op reference_to(Ops ops, const char *field, Op function) {
  EACH (op, ops)
    if (equal(string_of(attr(*op, field)), symbol_name(function)))
      return *op;
  return (Op){};
}

static Status raise_functions(Compilation *c, Op module) {
  if (!contains_op(module, "llvm.func"))
    return OK;
  Ops addresses = ops_in(c->arena, module, "llvm.mlir.addressof");
  Ops calls = ops_in(c->arena, module, "llvm.call");
  EACH (function, ops_in(c->arena, module, "llvm.func")) {
    Builder b = builder_before(c->arena, *function);
    Op address = reference_to(addresses, "global_name", *function);
    Type type = llvm_signature(*function);
    bool is_variadic = strstr(type_text(c->arena, type), "...)>");
    if (is_llvm_kernel(*function)) {
      Op use = IS_NULL(address) ? reference_to(calls, "callee", *function) : address;
      if (!IS_NULL(use))
        return fail(use, "the kernel '%s' can only be launched", symbol_name(*function));
      if (is_variadic ||
          !SAME(mlirLLVMFunctionTypeGetReturnType(type), mlirLLVMVoidTypeGet(c->context)))
        return fail(*function, "a kernel has a fixed list of parameters, and returns nothing");
      raise_kernel(&b, *function);
    } else if (!IS_NULL(region_block(*function, 0)) && IS_NULL(address) && !is_variadic) {
      raise_callee(&b, *function);
    }
  }
  return OK;
}

// ---- Variables

static bool keeps_variables_on_stack(Op function) {
  return contains_op(function, "llvm.alloca") ||
         (!has_one_block(function, 0) && contains_op(function, "memref.alloca"));
}

static Status promote_variables(Compilation *c, Op module, Op function) {
  Builder b = builder_before(c->arena, function);
  // Upstream finds fields by their offsets, and by default aligns an i64 to 4 bytes.
  Attr layout = attr(module, "dlti.dl_spec");
  set_attr(module, "dlti.dl_spec",
           parse_attr(&b, "#dlti.dl_spec<i64 = dense<64> : vector<2xi64>, "
                          "i128 = dense<128> : vector<2xi64>>"));
  // The first round frees the structs whose address is kept in a variable.
  Status status = run_upstream(c, function, mlirCreateTransformsMem2Reg());
  if (status == OK)
    status = run_upstream(c, function, mlirCreateTransformsSROA());
  if (status == OK)
    status = run_upstream(c, function, mlirCreateTransformsMem2Reg());
  set_attr(module, "dlti.dl_spec", layout);
  return status;
}

static void raise_body(Arena *arena, Op function) {
  EACH (op, ops_in(arena, function, nullptr))
    if (in_dialect(*op, "llvm") || in_dialect(*op, "nvvm") || in_dialect(*op, "index")) {
      Builder b = builder_before(arena, *op);
      raise_op(&b, *op);
    }
}

Status import_llvm(Compilation *c, Op module) {
  TRY(gather_device_code(c, module));
  EACH (launch, ops_in(c->arena, module, "gpu.launch_func"))
    if (is_llvm_kernel(callee_of(*launch)))
      TRY(fit_launch_to_llvm_kernel(c, *launch));
  EACH_OP (device, region_block(module, 0)) {
    if (!is_op(device, "gpu.module"))
      continue;
    TRY(raise_functions(c, device));
    EACH_OP (function, region_block(device, 0)) {
      if (!is_function(function))
        continue;
      if (keeps_variables_on_stack(function))
        TRY(promote_variables(c, module, function));
      raise_body(c->arena, function);
    }
  }
  return OK;
}
