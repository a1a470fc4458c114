// Device code as LLVM IR, and the steps that take it from the nvvm stage to PTX.
#pragma once

#include "lowering/compilation.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef struct DeviceCode {
  Compilation *compilation;
  const char *features, *data_layout; // of the machine
  LLVMContextRef context;
  LLVMTargetMachineRef machine; // null until it is needed
  LLVMModuleRef module;
  const char *error; // the first that LLVM has reported
} DeviceCode;

#define NVPTX_TRIPLE "nvptx64-nvidia-cuda"

#define EACH_FUNCTION(function, module)                                                            \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       function = LLVMGetNextFunction(function))
#define EACH_GLOBAL(global, module)                                                                \
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))

// `code` must stay where it is until it is closed, which it needs even after a failure.
Status open_device_code(Compilation *c, DeviceCode *code);
void close_device_code(DeviceCode *code);
// Opens code that has been given the features and the data layout of another.
void add_llvm_context(DeviceCode *code);

// Each of these two fills `code->module`.
Status translate_device_code(DeviceCode *code, Ops symbols); // from the nvvm stage
Status parse_device_code(DeviceCode *code, const char *text, size_t length);

// Links the user's bitcode and libdevice, and leaves only the entries visible.
Status link_device_code(DeviceCode *code);
Status optimize_device_code(DeviceCode *code);
const char *print_device_code(DeviceCode *code);
Status generate_ptx(DeviceCode *code, Text *out);
Status optimize_to_ptx(DeviceCode *code, Text *out);
void mend_ptx(Text *ptx); // where ptxas would misread what LLVM has written

// Takes `symbols` from the nvvm stage to PTX on several threads, with the same bytes as the steps
// above give. False, with nothing said, if they do not suit that or if a step fails.
bool compile_in_parts(DeviceCode *whole, Ops symbols, Text *out);

// Copies a string that LLVM has allocated, and frees it.
const char *take_message(Arena *arena, char *message);
const char *llvm_name(LLVMValueRef value);
unsigned attribute_kind(const char *name);
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

// The first op of the device code that refers to `symbol`, or else the one that defines it, or
// else the module.
Op first_use_of(Compilation *c, const char *symbol);
