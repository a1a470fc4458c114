// Requires: accesses are widened.
// Ensures:  in a tile that holds more values than registers, each value is computed just before it
//           is first needed, so the tile is finished store by store.
// Before:   all loads of all planes; all sums; all stores
// After:    the loads, sums and store of one plane; then those of the next
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/analysis/pressure.h"

enum { FEW_LIVE_WORDS = 56 };

typedef struct Schedule {
  Indices *in;
  Map waiting; // the ops that may move and have no place yet
} Schedule;

static bool can_move(Indices *in, Op op) {
  Access access;
  if (effects_within(op) & ~READS || IS_ONE_OF(op, "scf.for", "scf.while") || is_unused(op))
    return false;
  if (effects_of(op) & READS)
    return access_of(in, op, &access) && access.is_readonly;
  EACH (inner, ops_in(in->v->arena, op, nullptr))
    if (effects_of(*inner) & READS && !(access_of(in, *inner, &access) && access.is_readonly))
      return false;
  return true;
}

// Moves what `user` needs to just before `place`. It works on a stack, since chains can be long.
static void place_needs(Schedule *s, Op user, Op place) {
  Arena *arena = s->in->v->arena;
  LIST(struct {
    Op op;
    bool is_ready;
  })
  stack = {};
  PUSH(arena, stack, {user, false});
  while (stack.count) {
    auto top = stack.items[--stack.count];
    if (top.is_ready && !SAME(top.op, place))
      mlirOperationMoveBefore(top.op, place);
    if (top.is_ready || (!SAME(top.op, user) && !map_get(&s->waiting, top.op.ptr)))
      continue;
    map_set(&s->waiting, top.op.ptr, nullptr);
    PUSH(arena, stack, {top.op, true});
    Ops ops = ops_in(arena, top.op, nullptr);
    PUSH(arena, ops, top.op);
    EACH (op, ops)
      for (int i = operand_count(*op) - 1; i >= 0; i--) {
        Op source = defining_op(operand(*op, i));
        if (!IS_NULL(source) && map_get(&s->waiting, source.ptr))
          PUSH(arena, stack, {source, false});
      }
  }
}

static void schedule_block(Indices *in, Block block) {
  Schedule s = {in, {.arena = in->v->arena}};
  EACH_OP (op, block) {
    for (int region = 0; is_op(op, "scf.if") && region < 2 && !IS_NULL(region_block(op, region));
         region++)
      schedule_block(in, region_block(op, region));
    if (can_move(in, op))
      map_set(&s.waiting, op.ptr, op.ptr);
    else
      place_needs(&s, op, op);
  }
}

static Status shorten(Variant *v) {
  erase_dead_ops(v->arena, v->entry);
  Indices in = analyse_indices(v);
  if (IS_NULL(mlirBlockGetNextInRegion(region_block(v->entry, 0))) &&
      most_live_words(&in) > FEW_LIVE_WORDS)
    schedule_block(&in, region_block(v->entry, 0));
  return OK;
}

Status shorten_lifetimes(Compilation *c, Op entry) { return run_on_tuned(c, entry, shorten); }
