// The parts of `import-llvm`.
#pragma once

#include "lowering/pass.h"

// ---- import_module.c

bool is_llvm_kernel(Op op);

// Drops what LLVM keeps for linkers and debuggers, and moves the kernels at the top of `module`,
// with all that they use, into a `gpu.module`.
Status gather_device_code(Compilation *c, Op module);

// ---- import_launches.c

// Gives a `gpu.launch_func` the operands that its `llvm.func` takes, by upstream's conventions.
Status fit_launch_to_llvm_kernel(Compilation *c, Op launch);

// ---- raise_ops.c

// Replaces `op` if arith, math, cf or gpu can say the same.
void raise_op(Builder *b, Op op);

// Replaces `op` by the op `name` on the same operands, with the same fastmath flags.
void raise_to(Builder *b, Op op, const char *name);

// ---- raise_calls.c

void raise_intrinsic(Builder *b, Op call);
void raise_call(Builder *b, Op call);

// ---- raise_assembly.c

void raise_assembly(Builder *b, Op op, const char *);
