// Which ids, loops and data a value may change with.
#include "dialects/effects.h"
#include "lowering/analysis/indices.h"

static unsigned derive_varies(Indices *in, Value value) {
  Op op = defining_op(value);
  if (IS_NULL(op)) {
    Op owner = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
    if (is_op(owner, "scf.for") && mlirBlockArgumentGetArgNumber(value) == 0)
      return WITH_LOOP | value_varies(in, operand(owner, 0)) | value_varies(in, operand(owner, 2));
    return is_function(owner) && SAME(mlirBlockArgumentGetOwner(value), region_block(owner, 0))
               ? 0
               : WITH_ANYTHING;
  }
  if (IS_ONE_OF(op, "gpu.global_id", "gpu.thread_id", "gpu.block_id"))
    return 1U << axis_of(op);
  if (in->depth < MAX_DEPTH && is_op(op, "scf.if")) {
    int position = (int)mlirOpResultGetResultNumber(value);
    return value_varies(in, operand(op, 0)) |
           value_varies(in, operand(last_op(region_block(op, 0)), position)) |
           value_varies(in, operand(last_op(region_block(op, 1)), position));
  }
  if (in->depth >= MAX_DEPTH || region_count(op) || effects_of(op) & ~(READS | MAY_TRAP))
    return WITH_ANYTHING;
  unsigned varies = 0;
  for (int i = 0; i < operand_count(op); i++)
    varies |= value_varies(in, operand(op, i));
  return effects_of(op) & READS && varies & ALL_AXES ? varies | WITH_DATA : varies;
}

unsigned value_varies(Indices *in, Value value) {
  unsigned *varies = map_get(&in->dependences, value.ptr);
  if (!varies) {
    varies = NEW(in->v->arena, unsigned, 1);
    in->depth++;
    *varies = derive_varies(in, value);
    in->depth--;
    map_set(&in->dependences, value.ptr, varies);
  }
  return *varies;
}

bool runs_in_whole_warps(Indices *in, Op op) {
  for (Op outer = parent_op(op); !is_function(outer); outer = parent_op(outer)) {
    if (!IS_ONE_OF(outer, "scf.if", "scf.for"))
      return false;
    for (int i = 0; i < MIN(3, operand_count(outer)); i++) {
      Op source = defining_op(operand(outer, i));
      bool is_vote = is_op(source, "gpu.subgroup_reduce") && !has_attr(source, "cluster_size");
      if (!is_vote && value_varies(in, operand(outer, i)) & 1)
        return false;
    }
  }
  return !starts_with(in->v->block[0], "block.") &&
         peek(in->v, "%s %% %d", in->v->block[0], WARP_THREADS) == 0;
}
