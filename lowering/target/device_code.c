// Sets up LLVM for NVPTX, and runs its optimiser and its back end.
#include "lowering/target/device_code.h"

#include "lowering/target/availability.h"
#include "lowering/target/fatal_errors.h"
#include "lowering/target/llvm_setup.h"
#include "lowering/target/targets.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <string.h>

// ---- The choices

// kopt's own passes have narrowed indices and grouped accesses, so most of `default<O3>` would find
// nothing to do. docs/targets.md has the measurements.
static const char llvm_passes[] =
    "nvvm-reflect,globaldce,"
    "cgscc(inline,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)),globaldce,"
    "function(infer-address-spaces,loop-mssa(loop-rotate,licm),loop(indvars,loop-unroll-full),sroa,"
    "early-cse<memssa>,loop-unroll<O3>,infer-alignment,simplifycfg)";

// They hold for the whole process. "-disable-lsr" here turns off loop strength reduction.
static const char *const llvm_flags[] = {
    "kopt",
    "-expand-fp-convert-bits=64", // NVPTX has no library to convert i128 to and from floats
    "-unroll-max-count=4",        // more makes short loops spend their time in the remainder
    "-nvvm-reflect-add=__CUDA_PREC_SQRT=1",
};

static const LLVMCodeGenOptLevel backend_level = LLVMCodeGenLevelLess;

// ---- Errors

const char *take_message(Arena *arena, char *message) {
  const char *copy = format(arena, "%s", message ? message : "");
  LLVMDisposeMessage(message);
  return copy;
}

const char *llvm_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

static void record_error(LLVMDiagnosticInfoRef info, void *context) {
  DeviceCode *code = context;
  if (LLVMGetDiagInfoSeverity(info) == LLVMDSError && !code->error)
    code->error = take_message(code->compilation->arena, LLVMGetDiagInfoDescription(info));
}

// ---- Attributes

unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(function, index,
                          LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

// ---- Set-up

static void initialize_nvptx(void) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  LLVMParseCommandLineOptions(COUNT(llvm_flags), llvm_flags, nullptr);
  prepare_fatal_errors();
}

void prepare_nvptx(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, initialize_nvptx);
}

void add_llvm_context(DeviceCode *code) {
  code->context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(code->context, record_error, code);
}

static LLVMTargetMachineRef machine_of(DeviceCode *code) {
  if (!code->machine)
    code->machine = LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), NVPTX_TRIPLE,
                                            target_of(code->compilation)->name, code->features,
                                            backend_level, LLVMRelocDefault, LLVMCodeModelDefault);
  return code->machine;
}

Status open_device_code(Compilation *c, DeviceCode *code) {
  *code = (DeviceCode){.compilation = c};
  int version = ptx_version_of(c), accepted = c->options.max_ptx_version;
  if (accepted && version > accepted)
    return fail_compilation(c,
                            "%s needs PTX %d.%d, and the driver accepts only %d.%d: update the "
                            "driver, or choose an older target",
                            target_of(c)->name, version / 10, version % 10, accepted / 10,
                            accepted % 10);
  prepare_nvptx();
  code->features = format(c->arena, "+ptx%d", version);
  add_llvm_context(code);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine_of(code));
  code->data_layout = take_message(c->arena, LLVMCopyStringRepOfTargetData(layout));
  LLVMDisposeTargetData(layout);
  return OK;
}

void close_device_code(DeviceCode *code) {
  if (code->module)
    LLVMDisposeModule(code->module);
  if (code->machine)
    LLVMDisposeTargetMachine(code->machine);
  if (code->context)
    LLVMContextDispose(code->context);
}

// ---- Steps

Status parse_device_code(DeviceCode *code, const char *text, size_t length) {
  Compilation *c = code->compilation;
  if (code->module)
    LLVMDisposeModule(code->module);
  code->module = nullptr;
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRangeCopy(text, length, c->source_name);
  char *message = nullptr;
  bool failed = LLVMParseIRInContext(code->context, buffer, &code->module, &message) ||
                LLVMVerifyModule(code->module, LLVMReturnStatusAction, &message);
  const char *problem = take_message(c->arena, message);
  return failed ? fail_compilation(c, "%s", problem) : OK;
}

const char *print_device_code(DeviceCode *code) {
  LLVMSetModuleIdentifier(code->module, "kopt", strlen("kopt"));
  return take_message(code->compilation->arena, LLVMPrintModuleToString(code->module));
}

Status optimize_device_code(DeviceCode *code) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(code->module, llvm_passes, machine_of(code), options);
  LLVMDisposePassBuilderOptions(options);
  if (!error)
    return OK;
  char *message = LLVMGetErrorMessage(error);
  Status status = fail_compilation(code->compilation, "%s", message);
  LLVMDisposeErrorMessage(message);
  return status;
}

typedef struct BackEnd {
  DeviceCode *code;
  Text *out;
} BackEnd;

static void run_back_end(void *context) {
  DeviceCode *code = ((BackEnd *)context)->code;
  LLVMMemoryBufferRef buffer;
  char *message = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine_of(code), code->module, LLVMAssemblyFile,
                                          &message, &buffer))
    code->error = take_message(code->compilation->arena, message);
  append_bytes(((BackEnd *)context)->out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
}

Status generate_ptx(DeviceCode *code, Text *out) {
  Compilation *c = code->compilation;
  const char *fatal = catch_fatal_error(c->arena, run_back_end, &(BackEnd){code, out});
  if (fatal)
    *code = (DeviceCode){.compilation = c, .error = fatal};
  if (!code->error)
    mend_ptx(out);
  return code->error
             ? fail_in_back_end(c, IS_NULL(c->module) ? c->module : device_module(c->module),
                                target_of(c)->name, code->error)
             : OK;
}

// The back end's output depends on the order of LLVM's use lists, which the text does not keep. So
// it always starts from the text, and a printed llvm stage gives the same bytes as the source.
Status optimize_to_ptx(DeviceCode *code, Text *out) {
  TRY(optimize_device_code(code));
  const char *text = print_device_code(code);
  TRY(parse_device_code(code, text, strlen(text)));
  return generate_ptx(code, out);
}
