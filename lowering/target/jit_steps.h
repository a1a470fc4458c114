// The steps of `jit_compile`, between which the CPU back end does its own work.
#pragma once

#include "lowering/target/jit.h"
#include "support/files.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

// LLVM IR for this machine.
typedef struct NativeModule {
  Compilation *compilation;
  Op source;
  LLVMContextRef context;
  LLVMTargetMachineRef machine;
  LLVMModuleRef module;
  bool failed; // LLVM has reported an error
} NativeModule;

// `native` must not move, and needs `close_native_module` even after a failure.
Status open_native_module(Compilation *c, Op source, LLVMCodeGenOptLevel level,
                          NativeModule *native);
void close_native_module(NativeModule *native);
Status run_native_passes(NativeModule *native, const char *passes);
Status optimize_native_module(NativeModule *native, const char *passes); // not with --quick-jit
void aim_at_processor(NativeModule *native, const char *processor); // in place of this machine's
Status generate_object(NativeModule *native, LLVMMemoryBufferRef *object);

void hide_quotients(NativeModule *native); // from the loop vectoriser
void hide_definitions(LLVMModuleRef module);
LLVMValueRef find_llvm_symbol(LLVMModuleRef module, const char *name); // null if there is none

// Generates code and links it into this process, as `jit_compile` describes.
Status load_native_module(NativeModule *native, JitSymbols symbols, Strings libraries, Jit **jit);

// The object file that `jit` was linked from, and a way to link it in another process, where `find`
// stands for the symbols. That gives null if it fails.
Bytes jit_object(const Jit *jit);
Jit *load_native_object(Bytes object, void *(*find)(const char *name));

// Reports `error`, if there is one, and frees it.
Status check_llvm(NativeModule *native, LLVMErrorRef error);

// The functions that LLVM's code calls for operations that the processor lacks.
JitSymbols jit_helpers(void);
