// LLVM 22's loop vectoriser takes `a[y % n][x]` under a branch for consecutive elements, but
// divides only if the first lane takes the branch. The other lanes then use a wrong address. So
// each quotient that may trap is xored with a zero that LLVM cannot see, which hides its formula.
#include "lowering/target/cpu_steps.h"

static bool is_division_by_a_variable(LLVMValueRef instruction) {
  LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
  return (code == LLVMUDiv || code == LLVMSDiv || code == LLVMURem || code == LLVMSRem) &&
         !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
}

static LLVMValueRef add_hidden_zero(LLVMModuleRef module, LLVMTypeRef type) {
  LLVMValueRef zero = LLVMAddGlobal(module, type, "");
  LLVMSetInitializer(zero, LLVMConstNull(type));
  LLVMSetLinkage(zero, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(zero, true);
  LLVMSetExternallyInitialized(zero, true);
  return zero;
}

void hide_quotients(NativeModule *native) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(native->context);
  Map zeros = {.arena = native->compilation->arena}; // by type, so that equal quotients still merge
  EACH_FUNCTION (function, native->module)
    EACH_INSTRUCTION (division, function) {
      if (!is_division_by_a_variable(division))
        continue;
      LLVMTypeRef type = LLVMTypeOf(division);
      if (!map_get(&zeros, type))
        map_set(&zeros, type, add_hidden_zero(native->module, type));
      LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(division));
      LLVMValueRef zero = LLVMBuildLoad2(builder, type, map_get(&zeros, type), "");
      LLVMValueRef hidden = LLVMBuildXor(builder, division, zero, "");
      LLVMReplaceAllUsesWith(division, hidden);
      LLVMSetOperand(hidden, 0, division);
    }
  LLVMDisposeBuilder(builder);
}
