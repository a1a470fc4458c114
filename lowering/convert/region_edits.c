#include "lowering/convert/region_edits.h"

#include "dialects/effects.h"

bool has_one_block(Op op, int region) {
  Block first = region_block(op, region);
  return !IS_NULL(first) && IS_NULL(mlirBlockGetNextInRegion(first));
}

bool is_defined_inside(Value value, Op op) {
  Op owner = defining_op(value);
  return is_inside(
      IS_NULL(owner) ? mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value)) : owner, op);
}

Values splice_block(Builder *b, Block block) {
  Op terminator = last_op(block);
  EACH_OP (op, block)
    if (!SAME(op, terminator))
      move_op(b, op);
  return operands_from(b->arena, terminator, 0);
}

void inline_region(Arena *arena, Op op) {
  Builder b = builder_before(arena, op);
  replace_op(op, splice_block(&b, region_block(op, 0)));
}

static bool hoist(Value value, Op place, MayMove *may_move, void *context, int depth) {
  Op op = defining_op(value),
     owner = IS_NULL(op) ? mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value)) : op;
  bool is_later = !IS_NULL(op) && SAME(mlirOperationGetBlock(op), mlirOperationGetBlock(place)) &&
                  !mlirOperationIsBeforeInBlock(op, place);
  if (!is_later && !is_inside(owner, place))
    return true;
  if (IS_NULL(op) || SAME(op, place) || depth == 0 || region_count(op) ||
      (effects_of(op) && !(may_move && is_later && may_move(context, op))))
    return false;
  for (int i = 0; i < operand_count(op); i++)
    if (!hoist(operand(op, i), place, may_move, context, depth - 1))
      return false;
  mlirOperationMoveBefore(op, place);
  return true;
}

bool hoist_with(Value value, Op place, MayMove *may_move, void *context) {
  enum { LONGEST_CHAIN = 60 };
  return hoist(value, place, may_move, context, LONGEST_CHAIN);
}

bool hoist_before(Value value, Op place) { return hoist_with(value, place, nullptr, nullptr); }

void rename_terminator(Arena *arena, Op op, const char *name) {
  Builder b = builder_before(arena, op);
  build_op(&b, (OpSpec){name, operands_from(arena, op, 0)});
  erase_op(op);
}

void take_region(Op to, int to_region, Op from, int from_region) {
  mlirRegionTakeBody(mlirOperationGetRegion(to, to_region),
                     mlirOperationGetRegion(from, from_region));
}

void set_launch_arguments(Arena *arena, Op launch, Values arguments) {
  int count = (int)mlirDenseArrayGetNumElements(attr(launch, "operandSegmentSizes"));
  int32_t *sizes = NEW(arena, int32_t, count);
  Values operands = {};
  for (int i = 0; i < count; i++)
    EACH (value, i == LAUNCH_ARGUMENTS ? arguments : operand_segment(arena, launch, i)) {
      PUSH(arena, operands, *value);
      sizes[i]++;
    }
  mlirOperationSetOperands(launch, operands.count, operands.items);
  set_attr(launch, "operandSegmentSizes",
           mlirDenseI32ArrayGet(mlirOperationGetContext(launch), count, sizes));
}
