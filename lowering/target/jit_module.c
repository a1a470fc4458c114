// Translates the llvm dialect to LLVM IR for this machine.
#include "lowering/target/device_code.h"
#include "lowering/target/fatal_errors.h"
#include "lowering/target/jit_steps.h"
#include "lowering/target/llvm_setup.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <mlir-c/RegisterEverything.h>
#include <mlir-c/Target/LLVMIR.h>
#include <pthread.h>

Status check_llvm(NativeModule *native, LLVMErrorRef error) {
  if (!error)
    return native->failed ? FAILED : OK;
  char *message = LLVMGetErrorMessage(error);
  (void)fail(native->source, "cannot compile for the CPU: %s", message);
  LLVMDisposeErrorMessage(message);
  native->failed = true;
  return FAILED;
}

// LLVM's own handler would print, and exit after an error.
static void handle_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
  NativeModule *native = context;
  if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
    (void)check_llvm(native, LLVMCreateStringError(take_message(native->compilation->arena,
                                                                LLVMGetDiagInfoDescription(info))));
}

static void initialize_llvm(void) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  prepare_fatal_errors();
}

void prepare_native_target(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, initialize_llvm);
}

static Status create_machine(NativeModule *native, LLVMCodeGenOptLevel level) {
  prepare_native_target();
  Arena *arena = native->compilation->arena;
  const char *triple = take_message(arena, LLVMGetDefaultTargetTriple());
  LLVMTargetRef target;
  char *problem;
  if (LLVMGetTargetFromTriple(triple, &target, &problem))
    return check_llvm(native, LLVMCreateStringError(take_message(arena, problem)));
  // The processor's bf16 instructions flush subnormals to zero, which the GPU's do not.
  const char *features =
      format(arena, "%s,-avx512bf16,-avxneconvert", take_message(arena, LLVMGetHostCPUFeatures()));
  native->machine =
      LLVMCreateTargetMachine(target, triple, take_message(arena, LLVMGetHostCPUName()), features,
                              level, LLVMRelocPIC, LLVMCodeModelSmall);
  return OK;
}

// The translation warns of parameter attributes that it does not know.
static void drop_foreign_parameter_attrs(Arena *arena, Op function) {
  int index = 0;
  EACH (dictionary, elements_of(arena, attr(function, "arg_attrs"))) {
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(*dictionary); i++) {
      const char *name = mlirIdentifierStr(mlirDictionaryAttrGetElement(*dictionary, i).name).data;
      if (!starts_with(name, "llvm."))
        set_parameter_attr(arena, function, index, name, (Attr){});
    }
    index++;
  }
}

// Code generation aborts on the intrinsics of another processor.
static Status check_ops(Arena *arena, Op module) {
  EACH (op, ops_in(arena, module, nullptr)) {
    const char *intrinsic = is_op(*op, "llvm.call_intrinsic") ? string_of(attr(*op, "intrin"))
                            : is_op(*op, "llvm.call")         ? string_of(attr(*op, "callee"))
                                                              : nullptr;
    // Nothing would call constructors and destructors.
    if (!in_dialect(*op, "llvm") || starts_with(op_name(*op), "llvm.mlir.global_"))
      return fail(*op, "'%s' cannot run on the CPU", op_name(*op));
    if (intrinsic && starts_with(intrinsic, "llvm.nvvm."))
      return fail(*op, "'%s' cannot run on the CPU", intrinsic);
  }
  return OK;
}

// A module of the ops inside the source, but for nested modules, with this machine's data layout.
static Op copy_source(NativeModule *native) {
  Arena *arena = native->compilation->arena;
  Op copy = mlirModuleGetOperation(mlirModuleCreateEmpty(mlirOperationGetLocation(native->source)));
  Builder b = builder_at_start(arena, region_block(copy, 0));
  EACH_OP (op, region_block(native->source, 0)) {
    if (is_op(op, "gpu.module") || is_op(op, "builtin.module"))
      continue;
    Op clone = mlirOperationClone(op);
    insert_op(&b, clone);
    if (is_function(clone))
      drop_foreign_parameter_attrs(arena, clone);
  }
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(native->machine);
  set_attr(copy, "llvm.data_layout",
           string_attr(&b, take_message(arena, LLVMCopyStringRepOfTargetData(layout))));
  set_attr(copy, "llvm.target_triple",
           string_attr(&b, take_message(arena, LLVMGetTargetMachineTriple(native->machine))));
  LLVMDisposeTargetData(layout);
  return copy;
}

Status open_native_module(Compilation *c, Op source, LLVMCodeGenOptLevel level,
                          NativeModule *native) {
  *native = (NativeModule){.compilation = c, .source = source, .context = LLVMContextCreate()};
  LLVMContextSetDiagnosticHandler(native->context, handle_diagnostic, native);
  TRY(create_machine(native, c->options.quick_jit ? LLVMCodeGenLevelNone : level));
  mlirRegisterAllLLVMTranslations(c->context);
  mlirContextGetOrLoadDialect(c->context, string_ref("llvm"));
  Op copy = copy_source(native);
  if (check_ops(c->arena, copy) == OK)
    native->module = mlirTranslateModuleToLLVMIR(copy, native->context);
  erase_op(copy);
  if (!native->module)
    return FAILED;
  char *problem = nullptr;
  bool broken = LLVMVerifyModule(native->module, LLVMReturnStatusAction, &problem);
  const char *message = take_message(c->arena, problem);
  return check_llvm(native, broken ? LLVMCreateStringError(message) : nullptr);
}

void close_native_module(NativeModule *native) {
  if (native->module)
    LLVMDisposeModule(native->module);
  if (native->machine)
    LLVMDisposeTargetMachine(native->machine);
  if (native->context)
    LLVMContextDispose(native->context);
}

void aim_at_processor(NativeModule *native, const char *processor) {
  LLVMTargetMachineRef own = native->machine;
  native->machine = LLVMCreateTargetMachine(
      LLVMGetTargetMachineTarget(own), LLVMGetTarget(native->module), processor, "",
      LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMDisposeTargetMachine(own);
}

static void hide(LLVMValueRef value) {
  if (!LLVMIsDeclaration(value) && !starts_with(llvm_name(value), "llvm."))
    LLVMSetLinkage(value, LLVMInternalLinkage);
}

void hide_definitions(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    hide(function);
  EACH_GLOBAL (global, module)
    hide(global);
}

LLVMValueRef find_llvm_symbol(LLVMModuleRef module, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  return function ? function : LLVMGetNamedGlobal(module, name);
}

Status run_native_passes(NativeModule *native, const char *passes) {
  if (starts_with(passes, "default<")) // those that vectorise
    hide_quotients(native);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(native->module, passes, native->machine, options);
  LLVMDisposePassBuilderOptions(options);
  return check_llvm(native, error);
}

Status optimize_native_module(NativeModule *native, const char *passes) {
  return native->compilation->options.quick_jit ? OK : run_native_passes(native, passes);
}
