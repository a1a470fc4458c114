// The steps of `compile_for_cpu` that work on LLVM IR.
#pragma once

#include "lowering/target/device_code.h"
#include "lowering/target/jit_steps.h"
#include "runtime/cpu_kernel.h"

#define EACH_INSTRUCTION(instruction, function)                                                    \
  for (LLVMBasicBlockRef instruction##_block = LLVMGetFirstBasicBlock(function);                   \
       instruction##_block; instruction##_block = LLVMGetNextBasicBlock(instruction##_block))      \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(instruction##_block); instruction;     \
         instruction = LLVMGetNextInstruction(instruction))

// The entries of a module, as optimised LLVM IR.
typedef struct CpuModule {
  NativeModule native;    // not open if there is no entry
  LIST(CpuEntry) entries; // whose `run` is not set
  JitSymbols symbols;     // that it only declares
} CpuModule;

// For `processor`, or for this machine's if that is null. `c->module` is at the nvvm stage and is
// used up. `cpu->native` needs closing even after a failure.
Status open_cpu_module(Compilation *c, const char *processor, CpuModule *cpu);
const char *cpu_runner_name(Arena *arena, const CpuEntry *entry);

Status link_cpu_bitcode(NativeModule *native);
// Gives each function that is only declared its address, or fails.
Status find_cpu_symbols(NativeModule *native, JitSymbols *symbols);

// Adds the function `name` that `CpuEntry.run` describes. It reads the parameters of `kernel`
// from `offsets`, and inlines it.
void add_cpu_runner(NativeModule *native, const char *name, LLVMValueRef kernel, Integers offsets,
                    bool cooperates);

// Makes each masked load or store whose mask is empty go to the stack, and prefetches for the rest.
void speed_up_masked_accesses(NativeModule *native);
