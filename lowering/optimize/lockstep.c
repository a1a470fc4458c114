#include "lowering/optimize/lockstep.h"

#include "dialects/effects.h"
#include "lowering/optimize/batch_divisions.h"
#include "lowering/optimize/lockstep_values.h"

// A branch this short is cheaper as masks than as a jump, and its accesses can then join their
// neighbours.
enum { MOST_OPS_WITHOUT_JUMP = 40 };

static void build_block(Lockstep *s, Builder *b, Block block, const Masks *masks);

static bool is_uniform(const Lockstep *s, Value value) {
  for (int k = 1; k < s->count; k++)
    if (!SAME(in_copy(s, k, value), in_copy(s, 0, value)))
      return false;
  return true;
}

// ---- Values that an op with regions passes on, laid out value by value and within that by copy

static Values for_all_copies(const Lockstep *s, Values originals) {
  Values all = {};
  EACH (value, originals)
    for (int k = 0; k < s->count; k++)
      PUSH(s->in->v->arena, all, in_copy(s, k, *value));
  return all;
}

static void map_all_copies(Lockstep *s, Values originals, const Value *all) {
  EACH (value, originals)
    for (int k = 0; k < s->count; k++)
      map_value(&s->copies[k], *value, *all++);
}

static Values build_region(Lockstep *s, Builder *b, Block block, const Masks *masks) {
  if (IS_NULL(block))
    return (Values){};
  build_block(s, b, block, masks);
  return for_all_copies(s, operands_from(b->arena, last_op(block), 0));
}

static Types result_types(const Lockstep *s, Op op) {
  Types types = {};
  for (int i = 0; i < result_count(op) * s->count; i++)
    PUSH(s->in->v->arena, types, type_of(result(op, i / s->count)));
  return types;
}

// ---- Branches

static Masks narrowed(const Lockstep *s, Builder *b, const Masks *outer, const Value *conditions,
                      bool wanted) {
  Masks masks = {};
  for (int k = 0; k < s->count; k++) {
    int twin = 0;
    while (!SAME(conditions[twin], conditions[k]) || !SAME(outer->of[twin], outer->of[k]))
      twin++;
    if (twin < k) {
      masks.of[k] = masks.of[twin];
      continue;
    }
    Value condition = wanted ? conditions[k] : not_i1(b, conditions[k]);
    // A select, since the condition of a copy that is off may be poison.
    if (!IS_NULL(outer->of[k]))
      condition = is_constant(condition, -1) ? outer->of[k]
                  : is_constant(condition, 0)
                      ? condition
                      : choose(b, outer->of[k], condition, constant(b, type_of(condition), 0));
    masks.of[k] = is_constant(condition, -1) ? (Value){} : condition;
  }
  return masks;
}

static bool is_short(Arena *arena, Block block, Effects allowed) {
  int count = 0;
  EACH_OP (op, block) {
    if (effects_within(op) & ~(allowed | MAY_TRAP) || IS_ONE_OF(op, "func.call", "llvm.call") ||
        (region_count(op) &&
         (!is_op(op, "scf.if") || contains_op(op, "scf.for") || contains_op(op, "scf.while"))))
      return false;
    count += 1 + ops_in(arena, op, nullptr).count;
  }
  return count <= MOST_OPS_WITHOUT_JUMP;
}

// Builds one side of a branch under `masks`, behind a jump that skips it when every copy is off.
static Values build_masked_side(Lockstep *s, Builder *b, Op branch, int side, Masks masks) {
  Block block = region_block(branch, side);
  bool may_skip_slow_ops = is_erratic(s, operand(branch, 0)) && slow_words_in(b->arena, branch);
  if (IS_NULL(block) || (!may_skip_slow_ops && is_short(b->arena, block, READS | WRITES)))
    return build_region(s, b, block, &masks);
  Value any = any_of(b, masks.of, s->count);
  masks.has_active = true;
  if (IS_NULL(any))
    return build_region(s, b, block, &masks);
  for (int k = 0; k < s->count; k++)
    if (SAME(masks.of[k], any))
      masks.of[k] = (Value){};
  Op jump = build_if(b, any, result_types(s, branch), result_count(branch) > 0);
  Builder inside = builder_in(b, jump, 0);
  yield(&inside, build_region(s, &inside, block, &masks));
  yield_zeros(b, jump);
  return results_of(b->arena, jump);
}

static void build_branch(Lockstep *s, Builder *b, Op branch, const Masks *masks) {
  Values conditions = for_all_copies(s, VALUES(operand(branch, 0))), results;
  bool has_else = !IS_NULL(region_block(branch, 1)), agrees = is_uniform(s, operand(branch, 0));
  bool only_reads = agrees && !slow_words_in(b->arena, branch) &&
                    is_short(b->arena, region_block(branch, 0), READS) &&
                    (!has_else || is_short(b->arena, region_block(branch, 1), READS));
  int64_t taken;
  if (agrees && constant_int(conditions.items[0], &taken)) {
    results = build_region(s, b, region_block(branch, !taken), masks);
  } else if (agrees && !only_reads) {
    Op shared = build_if(b, conditions.items[0], result_types(s, branch), has_else);
    for (int side = 0; side <= has_else; side++) {
      Builder inside = builder_in(b, shared, side);
      yield(&inside, build_region(s, &inside, region_block(branch, side), masks));
    }
    results = results_of(b->arena, shared);
  } else {
    results = build_masked_side(s, b, branch, 0, narrowed(s, b, masks, conditions.items, true));
    Values others = has_else ? build_masked_side(s, b, branch, 1,
                                                 narrowed(s, b, masks, conditions.items, false))
                             : (Values){};
    for (int i = 0; i < others.count; i++)
      results.items[i] =
          choose(b, conditions.items[i % s->count], results.items[i], others.items[i]);
  }
  map_all_copies(s, results_of(b->arena, branch), results.items);
}

// ---- Loops

// Copies can share a loop if their counters start a little after the first copy's.
static bool find_lags(Lockstep *s, Op loop, int64_t *lags) {
  if (!is_uniform(s, operand(loop, 1)) || !is_uniform(s, operand(loop, 2)))
    return false;
  if (is_uniform(s, operand(loop, 0)))
    return true;
  if (has_attr(loop, "unsignedCmp") || !is_analysed(type_of(operand(loop, 0))))
    return false;
  Form first = exact_form_of(s->in, in_copy(s, 0, operand(loop, 0)));
  Form end = exact_form_of(s->in, in_copy(s, 0, operand(loop, 1)));
  for (int k = 0; k < s->count; k++) {
    Form lag = subtract_forms(&s->in->algebra,
                              exact_form_of(s->in, in_copy(s, k, operand(loop, 0))), first);
    lags[k] = lag.constant;
    if (lag.sum || lags[k] < 0 ||
        !form_fits(s->in, plus_constant(end, lags[k]), integer_bits(type_of(operand(loop, 0)))))
      return false;
  }
  return true;
}

static bool build_loop(Lockstep *s, Builder *b, Op loop, const Masks *masks) {
  int64_t lags[MAX_COPIES] = {};
  if (!find_lags(s, loop, lags))
    return false;
  Value end = in_copy(s, 0, operand(loop, 1));
  Op shared = build_for(b, in_copy(s, 0, operand(loop, 0)), end, in_copy(s, 0, operand(loop, 2)),
                        for_all_copies(s, operands_from(b->arena, loop, 3)));
  EACH (named, attrs_of(b->arena, loop))
    set_attr(shared, named->name, named->value);
  Builder inside = builder_in(b, shared, 0);
  Block body = region_block(loop, 0);
  Values carried = arguments_of(b->arena, inside.block), originals = arguments_of(b->arena, body);
  map_all_copies(s, (Values){originals.items + 1, originals.count - 1}, carried.items + 1);

  // A copy that lags may be past the end in the last turn.
  Value running[MAX_COPIES], always = constant(&inside, int_type(b, 1), 1);
  Value first_runs = number_value(s, &inside, cmpi(&inside, SLT, carried.items[0], end));
  for (int k = 0; k < s->count; k++) {
    Value counter = addi(&inside, carried.items[0], constant(&inside, type_of(end), lags[k]));
    map_value(&s->copies[k], originals.items[0], counter);
    running[k] = lags[k] ? number_value(s, &inside, cmpi(&inside, SLT, counter, end)) : first_runs;
    running[k] = SAME(running[k], first_runs) ? always : running[k];
  }
  Masks turn = narrowed(s, &inside, masks, running, true);
  turn.has_active = masks->has_active && is_uniform(s, originals.items[0]);
  Values next = build_region(s, &inside, body, &turn);
  for (int i = 0; i < next.count; i++)
    next.items[i] = choose(&inside, running[i % s->count], next.items[i], carried.items[1 + i]);
  yield(&inside, next);
  map_all_copies(s, results_of(b->arena, loop), results_of(b->arena, shared).items);
  return true;
}

static void build_block(Lockstep *s, Builder *b, Block block, const Masks *masks) {
  Op terminator = last_op(block);
  EACH_OP (op, block) {
    b->location = mlirOperationGetLocation(op);
    if (SAME(op, terminator) || (result_count(op) && map_get(&s->copies[0], result(op, 0).ptr)))
      continue;
    if (is_op(op, "scf.if"))
      build_branch(s, b, op, masks);
    else if (is_op(op, "gpu.barrier"))
      clone_op(b, &s->copies[0], op);
    else if (!is_op(op, "scf.for") || !build_loop(s, b, op, masks))
      build_for_each_copy(s, b, op, masks);
  }
}

void build_in_lockstep(Lockstep *s, Builder *b, Block body) {
  s->numbered = (Map){.arena = b->arena};
  build_block(s, b, body, &(Masks){.has_active = true});
}
