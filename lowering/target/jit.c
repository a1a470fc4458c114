// Generates code for this machine and links it into the process.
#include "lowering/target/availability.h"
#include "lowering/target/device_code.h"
#include "lowering/target/fatal_errors.h"
#include "lowering/target/jit_steps.h"
#include "lowering/target/llvm_setup.h"

#include <dlfcn.h>
#include <llvm-c/LLJIT.h>
#include <string.h>

struct Jit {
  Arena arena; // holds the Jit too
  LLVMOrcLLJITRef engine;
  LIST(void *) libraries;
  Bytes object;
  // Only while linking:
  bool is_linking;
  NativeModule *native; // null for an object that was stored
  JitSymbols symbols;
  void *(*find)(const char *name);
};

// Looking up a symbol links its object, and a module may export none of its own.
static const char anchor_name[] = "kopt.anchor";

static void *find_among(JitSymbols symbols, const char *name) {
  EACH (symbol, symbols)
    if (equal(symbol->name, name))
      return symbol->address;
  return nullptr;
}

static void *resolve(const Jit *jit, const char *name) {
  void *address = jit->find ? jit->find(name) : find_among(jit->symbols, name);
  EACH (library, jit->libraries)
    address = address ? address : dlsym(*library, name);
  address = address ? address : find_among(jit_helpers(), name);
  return address ? address : dlsym(RTLD_DEFAULT, name);
}

static LLVMErrorRef define_wanted(LLVMOrcDefinitionGeneratorRef, void *jit, LLVMOrcLookupStateRef *,
                                  LLVMOrcLookupKind, LLVMOrcJITDylibRef library,
                                  LLVMOrcJITDylibLookupFlags, LLVMOrcCLookupSet wanted,
                                  size_t count) {
  LLVMErrorRef error = nullptr;
  for (size_t i = 0; i < count && !error && ((Jit *)jit)->is_linking; i++) {
    void *address = resolve(jit, LLVMOrcSymbolStringPoolEntryStr(wanted[i].Name));
    if (!address)
      continue;
    LLVMOrcRetainSymbolStringPoolEntry(wanted[i].Name);
    LLVMOrcCSymbolMapPair pair = {wanted[i].Name,
                                  {(uintptr_t)address, {LLVMJITSymbolGenericFlagsExported}}};
    error = LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(&pair, 1));
  }
  return error;
}

static Status check_link(Jit *jit, LLVMErrorRef error) {
  if (jit->native)
    return check_llvm(jit->native, error);
  if (error)
    LLVMConsumeError(error);
  return error ? FAILED : OK;
}

static void report_link_error(void *jit, LLVMErrorRef error) { (void)check_link(jit, error); }

static Status open_libraries(Jit *jit, Strings paths) {
  EACH (path, paths) {
    void *library = dlopen(*path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
      return fail_compilation(jit->native->compilation, "cannot load a shared library: %s",
                              dlerror());
    PUSH(&jit->arena, jit->libraries, library);
  }
  return OK;
}

static Status check_defined(Jit *jit, LLVMValueRef global) {
  const char *name = llvm_name(global);
  if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global) || starts_with(name, "llvm.") ||
      LLVMGetLinkage(global) == LLVMExternalWeakLinkage || resolve(jit, name))
    return OK;
  Op declaration = find_symbol(jit->native->source, name);
  return fail(IS_NULL(declaration) ? jit->native->source : declaration,
              "'%s' is declared, but no library defines it", name);
}

static Status check_all_defined(Jit *jit, LLVMModuleRef module) {
  EACH_FUNCTION (f, module)
    TRY(check_defined(jit, f));
  EACH_GLOBAL (g, module)
    TRY(check_defined(jit, g));
  return OK;
}

// A large frame then meets the stack's guard page, and cannot step over it.
static void probe_stacks(NativeModule *native) {
  EACH_FUNCTION (f, native->module)
    if (!LLVMIsDeclaration(f))
      LLVMAddTargetDependentFunctionAttr(f, "probe-stack", "inline-asm");
}

typedef struct BackEnd {
  NativeModule *native;
  LLVMMemoryBufferRef *object;
} BackEnd;

static void run_back_end(void *context) {
  NativeModule *native = ((BackEnd *)context)->native;
  char *problem = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(native->machine, native->module, LLVMObjectFile, &problem,
                                          ((BackEnd *)context)->object))
    (void)check_llvm(native, LLVMCreateStringError(problem));
  LLVMDisposeMessage(problem);
}

Status generate_object(NativeModule *native, LLVMMemoryBufferRef *object) {
  Compilation *c = native->compilation;
  probe_stacks(native);
  const char *fatal = catch_fatal_error(c->arena, run_back_end, &(BackEnd){native, object});
  if (fatal) {
    *native = (NativeModule){c, native->source, .failed = true};
    return fail_in_back_end(c, native->source, "the CPU", fatal);
  }
  if (native->failed)
    LLVMDisposeMemoryBuffer(*object);
  return native->failed ? FAILED : OK;
}

static Status link_object(Jit *jit, const void *bytes, size_t length) {
  jit->object = (Bytes){copy_string(&jit->arena, bytes, length), length};
  TRY(check_link(jit, LLVMOrcCreateLLJIT(&jit->engine, nullptr)));
  LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(jit->engine),
                                          report_link_error, jit);
  LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit->engine);
  LLVMOrcJITDylibAddGenerator(
      library, LLVMOrcCreateCustomCAPIDefinitionGenerator(define_wanted, jit, nullptr));
  LLVMMemoryBufferRef object =
      LLVMCreateMemoryBufferWithMemoryRange(jit->object.data, length, "kopt", false);
  TRY(check_link(jit, LLVMOrcLLJITAddObjectFile(jit->engine, library, object)));
  return check_link(jit, LLVMOrcLLJITLookup(jit->engine, &(LLVMOrcExecutorAddress){}, anchor_name));
}

static Status link_module(Jit *jit, Strings libraries) {
  TRY(open_libraries(jit, libraries));
  TRY(check_all_defined(jit, jit->native->module));
  LLVMTypeRef byte = LLVMInt8TypeInContext(jit->native->context);
  LLVMSetInitializer(LLVMAddGlobal(jit->native->module, byte, anchor_name), LLVMConstNull(byte));
  LLVMMemoryBufferRef object = nullptr;
  TRY(generate_object(jit->native, &object));
  Status status = link_object(jit, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
  LLVMDisposeMemoryBuffer(object);
  return status;
}

static Jit *begin_linking(Jit start) {
  Jit *jit = NEW(&start.arena, Jit, 1);
  *jit = start;
  jit->is_linking = true;
  return jit;
}

static Jit *end_linking(Jit *jit, Status status) {
  jit->is_linking = false;
  jit->native = nullptr;
  if (status != OK)
    jit_destroy(jit);
  return status == OK ? jit : nullptr;
}

Status load_native_module(NativeModule *native, JitSymbols symbols, Strings libraries, Jit **jit) {
  Jit *made = begin_linking((Jit){.native = native, .symbols = symbols});
  *jit = end_linking(made, link_module(made, libraries));
  return *jit ? OK : FAILED;
}

Bytes jit_object(const Jit *jit) { return jit->object; }

Jit *load_native_object(Bytes object, void *(*find)(const char *name)) {
  prepare_native_target();
  Jit *made = begin_linking((Jit){.find = find});
  return end_linking(made, link_object(made, object.data, object.length));
}

Status jit_compile(Compilation *c, Op module, JitSymbols symbols, Strings libraries, Jit **jit) {
  NativeModule native;
  *jit = nullptr;
  bool compiled = open_native_module(c, module, LLVMCodeGenLevelLess, &native) == OK &&
                  optimize_native_module(&native, "default<O1>") == OK &&
                  load_native_module(&native, symbols, libraries, jit) == OK;
  close_native_module(&native);
  return compiled ? OK : FAILED;
}

void *jit_find(Jit *jit, const char *name) {
  LLVMOrcExecutorAddress address = 0;
  LLVMErrorRef error = LLVMOrcLLJITLookup(jit->engine, &address, name);
  if (error)
    LLVMConsumeError(error);
  void *pointer;
  memcpy((void *)&pointer, &address, sizeof address);
  return error ? nullptr : pointer;
}

void jit_destroy(Jit *jit) {
  if (!jit)
    return;
  LLVMErrorRef error = jit->engine ? LLVMOrcDisposeLLJIT(jit->engine) : nullptr;
  if (error)
    LLVMConsumeError(error);
  EACH (library, jit->libraries)
    dlclose(*library);
  Arena arena = jit->arena;
  arena_free(&arena);
}
