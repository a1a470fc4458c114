// Requires: a tuned variant's code is final.
// Ensures:  float divisions and square roots that do not depend on each other share one test for
//           their rare operands, and give the same bits. ptxas gives each a branch of its own, so
//           each would wait for the last.
// Before:   %p = a / b; %q = c / d
// After:    both by Newton's steps; if (one of them is out of range) { %p = a / b; %q = c / d }
//
// The steps are those that ptxas takes for operands in range, on every target.
#include "lowering/optimize/batch_divisions.h"
#include "dialects/clone.h"
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/convert/device_builder.h"
#include "lowering/convert/region_edits.h"
#include "lowering/optimize/edge_tiles.h"

#include <math.h>
#include <mlir-c/Transforms.h>

enum {
  MOST_WORDS = 8,  // of a batch's results; twice that in a loop, where threads are often few
  FARTHEST = 1000, // ops, from a batch's first to its last
};

bool is_slow_float_op(Op op) {
  if (!IS_ONE_OF(op, "arith.divf", "math.sqrt"))
    return false;
  Type type = type_of(result(op, 0));
  Builder b = builder_before(nullptr, op);
  int exponent;
  Attr divisor = is_op(op, "arith.divf") && is_op(defining_op(operand(op, 1)), "arith.constant")
                     ? attr(defining_op(operand(op, 1)), "value")
                     : (Attr){};
  return (mlirTypeIsAF32(type) || mlirTypeIsAF64(type)) &&
         (!has_attr(op, "fastmath") ||
          SAME(attr(op, "fastmath"), parse_attr(&b, "#arith.fastmath<none>"))) &&
         (IS_NULL(divisor) || fabs(frexp(mlirFloatAttrGetValueDouble(divisor), &exponent)) != 0.5);
}

static int slow_words(Op op) {
  return is_slow_float_op(op) ? (int)bit_width(type_of(result(op, 0))) / 32 : 0;
}

int slow_words_in(Arena *arena, Op root) {
  int words = 0;
  EACH (op, ops_in(arena, root, nullptr))
    words += slow_words(*op);
  return words;
}

// ---- The steps

static bool is_double(Value x) { return mlirTypeIsAF64(type_of(x)); }
static Value times(Builder *b, Value x, Value y) { return binary(b, "arith.mulf", x, y); }

static Value fused(Builder *b, Value x, Value y, Value z) {
  return build_value(b, (OpSpec){"math.fma", VALUES(x, y, z), TYPES(type_of(x))});
}

static Value less_product(Builder *b, Value z, Value x, Value y) {
  return fused(b, unary(b, "arith.negf", x), y, z);
}

// Of an f32, all its bits.
static Value high_word(Builder *b, Value x) {
  Values words = split_bits(b, x, 32);
  return words.items[words.count - 1];
}

// The hardware gives only the high word of an f64.
static Value first_guess(Builder *b, const char *function, Value x, Value low_word) {
  const char *name =
      format(b->arena, "llvm.nvvm.%s.approx.ftz.%c", function, is_double(x) ? 'd' : 'f');
  Value guess = call_intrinsic(b, name, type_of(x), VALUES(x));
  set_attr(defining_op(guess), FIRST_GUESS, unit_attr(b));
  return is_double(x) ? join_bits(b, VALUES(low_word, high_word(b, guess)), type_of(x)) : guess;
}

// Whether `x` is no NaN, and this many powers of two inside its type's normal numbers, at their low
// end or their high one. An f64's high word compares as an f32 does, and more cheaply.
static Value has_margin(Builder *b, Value x, bool is_high, int powers) {
  Type f32 = mlirF32TypeGet(b->context);
  int64_t unit = is_double(x) ? 1 << 20 : 1 << 23, highest = is_double(x) ? 2039 : 254;
  Value bound = i32_constant(b, (is_high ? highest - powers : 1 + powers) * unit);
  bound = convert(b, "arith.bitcast", bound, f32);
  Value size = unary(b, "math.absf", convert(b, "arith.bitcast", high_word(b, x), f32));
  return is_high ? cmpf(b, OLE, size, bound) : cmpf(b, OLE, bound, size);
}

// A remainder is exact if its operand has this margin.
static int remainder_powers(Value x) { return is_double(x) ? 62 : 26; }

// Whatever else is out of range makes the result a NaN.
static Value divide(Builder *b, Value x, Value y, Value *is_right) {
  Value one = float_constant(b, type_of(y), 1),
        inverse = first_guess(b, "rcp", y, i32_constant(b, 1));
  Value error = less_product(b, one, y, inverse);
  if (is_double(y)) {
    inverse = fused(b, inverse, fused(b, error, error, error), inverse);
    error = less_product(b, one, y, inverse);
  }
  inverse = fused(b, inverse, error, inverse);
  Value quotient = times(b, x, inverse);
  quotient = fused(b, inverse, less_product(b, x, y, quotient), quotient);
  *is_right = andi(b, *is_right, has_margin(b, x, false, remainder_powers(x)));
  *is_right = andi(b, *is_right, has_margin(b, y, true, 3));
  *is_right = andi(b, *is_right, has_margin(b, quotient, false, 2));
  return quotient;
}

static Value take_root(Builder *b, Value x, Value *is_right) {
  Type type = type_of(x);
  Value half = float_constant(b, type, 0.5);
  Value inverse = first_guess(b, "rsqrt", x, addi(b, high_word(b, x), i32_constant(b, -0x3500000)));
  if (is_double(x)) {
    Value error = less_product(b, float_constant(b, type, 1), x, times(b, inverse, inverse));
    inverse = fused(b, fused(b, error, float_constant(b, type, 0.375), half),
                    times(b, inverse, error), inverse);
  }
  Value root = times(b, x, inverse);
  root = fused(b, less_product(b, x, root, root), times(b, inverse, half), root);
  int halfway = is_double(x) ? 511 : 63; // the margin of the least normal number's root
  *is_right = andi(b, *is_right, has_margin(b, root, false, halfway + remainder_powers(x) / 2 + 1));
  return root;
}

// ---- Batches

static bool uses_any(Arena *arena, Op op, const Map *ops) {
  Ops all = ops_in(arena, op, nullptr);
  PUSH(arena, all, op);
  EACH (user, all)
    for (int i = 0; i < operand_count(*user); i++)
      if (!IS_NULL(defining_op(operand(*user, i))) &&
          map_get(ops, defining_op(operand(*user, i)).ptr))
        return true;
  return false;
}

// The later ops that can wait for each other. What uses them meanwhile moves to after the last.
static Ops gather_batch(Arena *arena, Op first) {
  Map waiting = {.arena = arena};
  Ops batch = {}, users = {};
  int settled = 0, distance = 0, words = 0;
  int most_words = MOST_WORDS * (IS_NULL(enclosing_op(first, "scf.for")) ? 1 : 2);
  for (Op op = first; !SAME(op, last_op(mlirOperationGetBlock(first))) && words < most_words &&
                      distance++ < FARTHEST;
       op = mlirOperationGetNextInBlock(op)) {
    bool waits = uses_any(arena, op, &waiting);
    if (waits ? effects_within(op) & ~MAY_TRAP
              : IS_ONE_OF(op, "scf.for", "scf.while", "gpu.barrier"))
      break;
    if (waits) {
      PUSH(arena, users, op);
    } else if (is_slow_float_op(op)) {
      PUSH(arena, batch, op);
      settled = users.count;
      words += slow_words(op);
    } else {
      continue;
    }
    map_set(&waiting, op.ptr, op.ptr);
  }
  Builder b = builder_after(arena, batch.items[batch.count - 1]);
  for (int i = 0; i < settled; i++)
    move_op(&b, users.items[i]);
  return batch;
}

// Returns the op that gives the batch's results.
static Op rewrite_batch(Arena *arena, Ops batch) {
  Builder b = builder_after(arena, batch.items[batch.count - 1]);
  Value is_right = constant(&b, int_type(&b, 1), 1);
  Values quick = {}, slow = {};
  EACH (op, batch)
    PUSH(arena, quick,
         is_op(*op, "math.sqrt") ? take_root(&b, operand(*op, 0), &is_right)
                                 : divide(&b, operand(*op, 0), operand(*op, 1), &is_right));
  Op choice = build_if(&b, is_right, types_of(arena, quick), true);
  Builder usual = builder_in(&b, choice, 0), rare = builder_in(&b, choice, 1);
  for (int i = 0; i < batch.count; i++) {
    replace_uses(result(batch.items[i], 0), result(choice, i));
    move_op(&rare, batch.items[i]);
    PUSH(arena, slow, result(batch.items[i], 0));
  }
  yield(&usual, quick);
  yield(&rare, slow);
  return choice;
}

// ptxas moves no load across a branch, so in a loop each turn would wait for memory in turn.
static void load_first(Variant *v, Block body) {
  Variant probe = scratch_copy(v);
  Indices in = analyse_indices(&probe);
  Op first = {};
  Access load;
  EACH_OP (op, body)
    if (IS_NULL(first) && slow_words(op))
      first = op;
    else if (!IS_NULL(first) && is_op(op, "llvm.load") && access_of(&in, op, &load) &&
             load.is_readonly && hoist_before(load.pointer, first))
      mlirOperationMoveBefore(op, first);
    else if (effects_within(op) & VISIBLE) // which may be what keeps the next load in bounds
      first = (Op){};
}

static int batch_block(Variant *v, Block block) {
  int count = 0;
  if (is_op(mlirBlockGetParentOperation(block), "scf.for"))
    load_first(v, block);
  for (Op op = mlirBlockGetFirstOperation(block); !IS_NULL(op);
       op = mlirOperationGetNextInBlock(op)) {
    for (int region = 0; region < region_count(op) && !is_on_edge(op); region++)
      EACH_BLOCK (inner, mlirOperationGetRegion(op, region))
        count += batch_block(v, inner);
    Ops batch = is_slow_float_op(op) ? gather_batch(v->arena, op) : (Ops){};
    if (batch.count > 1) {
      op = rewrite_batch(v->arena, batch);
      count += batch.count;
    }
  }
  return count;
}

static Status batch(Variant *v) {
  if (slow_words_in(v->arena, v->entry) < 2)
    return OK;
  // Neighbours in a tile often divide the same, which LLVM would no longer see.
  TRY(run_upstream(v->c, v->entry, mlirCreateTransformsCSE()));
  int count = 0;
  EACH_BLOCK (block, mlirOperationGetRegion(v->entry, 0))
    count += batch_block(v, block);
  if (count)
    explain(v->c, v->entry, "%d divisions and square roots share their tests for rare operands",
            count);
  return OK;
}

Status batch_divisions(Compilation *c, Op entry) { return run_on_tuned(c, entry, batch); }
