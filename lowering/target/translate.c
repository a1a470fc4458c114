// From the nvvm stage to LLVM IR.
#include "lowering/pass.h"
#include "lowering/target/device_code.h"
#include "lowering/target/llvm_setup.h"

#include <mlir-c/Dialect/LLVM.h>
#include <mlir-c/RegisterEverything.h>
#include <mlir-c/Target/LLVMIR.h>
#include <pthread.h>
#include <string.h>

void prepare_line_info(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, mlirRegisterLLVMDIScopeForLLVMFuncOpPass);
}

// Line tables proper would mark the PTX as a debug build, which `ptxas` does not optimise.
static Status add_line_info(Compilation *c, Op module) {
  prepare_line_info();
  return run_upstream_pipeline(
      c, module, "ensure-debug-info-scope-on-llvm-func{emission-kind=DebugDirectivesOnly}");
}

// The translation would warn of each.
static void drop_kernel_attributes(Builder *b, Op function) {
  Attrs parameters = elements_of(b->arena, attr(function, "arg_attrs"));
  EACH (dictionary, parameters) {
    NamedAttrs kept = {};
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(*dictionary); i++) {
      MlirNamedAttribute entry = mlirDictionaryAttrGetElement(*dictionary, i);
      const char *name = mlirIdentifierStr(entry.name).data;
      if (!starts_with(name, "kernel."))
        PUSH(b->arena, kept, {name, entry.attribute});
    }
    *dictionary = dictionary_attr(b, kept);
  }
  if (parameters.count)
    set_attr(function, "arg_attrs", array_attr(b, parameters));
}

static Status translate_copy(DeviceCode *code, Ops symbols, Op copy) {
  Compilation *c = code->compilation;
  Builder b = builder_at_start(c->arena, region_block(copy, 0));
  EACH (symbol, symbols)
    insert_op(&b, mlirOperationClone(*symbol));
  EACH_OP (op, b.block)
    drop_kernel_attributes(&b, op);
  mlirRegisterAllLLVMTranslations(c->context);
  mlirContextGetOrLoadDialect(c->context, string_ref("llvm"));
  set_attr(copy, "llvm.data_layout", string_attr(&b, code->data_layout));
  set_attr(copy, "llvm.target_triple", string_attr(&b, NVPTX_TRIPLE));
  if (c->options.line_info)
    TRY(add_line_info(c, copy));
  code->module = mlirTranslateModuleToLLVMIR(copy, code->context);
  return code->module ? OK : fail(c->module, "the device code does not translate to LLVM IR");
}

Status translate_device_code(DeviceCode *code, Ops symbols) {
  MlirModule copy = mlirModuleCreateEmpty(mlirOperationGetLocation(code->compilation->module));
  Status status = translate_copy(code, symbols, mlirModuleGetOperation(copy));
  mlirModuleDestroy(copy);
  return status;
}

Op first_use_of(Compilation *c, const char *symbol) {
  Op device = device_module(c->module);
  EACH (op, ops_in(c->arena, device, nullptr))
    if (equal(string_of(attr(*op, "callee")), symbol) ||
        equal(string_of(attr(*op, "global_name")), symbol))
      return *op;
  Op definition = find_symbol(device, symbol);
  return IS_NULL(definition) ? device : definition;
}
