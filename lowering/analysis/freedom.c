#include "lowering/analysis/freedom.h"

#include "dialects/effects.h"
#include "lowering/analysis/usage.h"

bool is_id(Op op) {
  return IS_ONE_OF(op, "gpu.global_id", "gpu.thread_id", "gpu.block_id", "gpu.block_dim",
                   "gpu.grid_dim");
}

int workgroup_buffer_count(Op kernel) {
  return (int)int_attr_or(kernel, "workgroup_attributions", 0);
}

bool is_module_shared_memory(Op op) {
  if (is_op(op, "llvm.mlir.addressof"))
    return pointer_space(type_of(result(op, 0))) == SPACE_SHARED;
  return IS_ONE_OF(op, "gpu.dynamic_shared_memory", "memref.get_global", "memref.alloca") &&
         memref_space(type_of(result(op, 0))) == SPACE_SHARED;
}

Op module_shared_memory_in(Arena *arena, Op kernel) {
  EACH (op, reachable_ops(arena, kernel))
    if (is_module_shared_memory(*op))
      return *op;
  return (Op){};
}

// A compare-and-swap that expects what it last saw fails only when another thread has moved on. One
// that expects anything else may be a lock.
static bool is_retry_loop(Op loop) {
  Block attempt = region_block(loop, 0), again = region_block(loop, 1);
  if (result_count(loop) != 1 || argument_count(attempt) != 1 ||
      !SAME(mlirBlockGetFirstOperation(again), last_op(again)) ||
      !SAME(operand(last_op(again), 0), argument(again, 0)))
    return false;
  Op negation = defining_op(operand(last_op(attempt), 0)),
     seen = defining_op(operand(last_op(attempt), 1));
  if (!is_op(negation, "arith.xori") || !is_constant(operand(negation, 1), -1) ||
      !is_op(seen, "llvm.extractvalue"))
    return false;
  Op swap = defining_op(operand(seen, 0)), success = defining_op(operand(negation, 0));
  return is_op(swap, "llvm.cmpxchg") && SAME(operand(swap, 1), argument(attempt, 0)) &&
         is_op(success, "llvm.extractvalue") && SAME(operand(success, 0), result(swap, 0));
}

static bool has_unstructured_flow(Op op) { return mlirOperationGetNumSuccessors(op) > 0; }

static Constraint constraint_from(Arena *arena, Op kernel, Op op) {
  Effects effects = effects_of(op);
  if (effects & OPAQUE)
    return (Constraint){
        FIXED, op, format(arena, "kopt cannot see what '%s' waits for or changes", op_name(op))};
  if (is_op(op, "gpu.printf") || is_op(op, "vector.print"))
    return (Constraint){FIXED, op, "it prints"};
  if (is_op(op, "scf.while") && effects_within(op) & ATOMIC && !is_retry_loop(op))
    return (Constraint){FIXED, op, "this loop may wait for another thread"};
  if (has_unstructured_flow(op) &&
      (is_inside(op, kernel) || effects_within(enclosing_function(op)) & ATOMIC))
    return (Constraint){FIXED, op, "its control flow is unstructured"};
  if (!is_inside(op, kernel) && (is_id(op) || effects & BARRIER))
    return (Constraint){FIXED, op,
                        format(arena, "a function that is not inlined has a '%s'", op_name(op))};
  if (effects & WARP)
    return (Constraint){WARP_BOUND, op, "its warps exchange values"};
  if (effects & BARRIER || is_module_shared_memory(op))
    return (Constraint){BLOCK_BOUND, op, "the threads of a block work together"};
  return (Constraint){FREE};
}

Constraint constraint_of(Arena *arena, Op kernel) {
  Constraint tightest = {FREE};
  if (workgroup_buffer_count(kernel))
    tightest = (Constraint){BLOCK_BOUND, kernel, "the threads of a block share memory"};
  EACH (op, reachable_ops(arena, kernel)) {
    Constraint constraint = constraint_from(arena, kernel, *op);
    if (constraint.freedom > tightest.freedom)
      tightest = constraint;
  }
  return tightest;
}
