// Requires: accesses are lowered.
// Ensures:  an index that was taken apart and put together again is computed directly, and integers
//           and tests whose value is known are constants.
// Before:   %i / %n * %n + %i % %n
// After:    %i
#include "lowering/optimize/simplify_indices.h"

#include "dialects/effects.h"
#include "lowering/convert/region_edits.h"

static bool cancels_quotient(Indices *in, Op op, Form form) {
  // A sum of too many terms is an atom of its own, from which it cannot be rebuilt.
  bool is_opaque = as_atom(form) && SAME(as_atom(form)->value, result(op, 0));
  if (!IS_ONE_OF(op, "arith.addi", "arith.subi") || is_opaque || mentions(form, QUOTIENT))
    return false;
  return mentions(form_of(in, operand(op, 0)), QUOTIENT) ||
         mentions(form_of(in, operand(op, 1)), QUOTIENT);
}

Value simplified_result(Indices *in, Builder *b, Op op) {
  int64_t known;
  Comparison test;
  if (!in_dialect(op, "arith") || result_count(op) != 1 || is_op(op, "arith.constant"))
    return (Value){};
  Type type = type_of(result(op, 0));
  if (is_op(op, "arith.select"))
    return constant_int(operand(op, 0), &known) ? operand(op, known ? 1 : 2) : (Value){};
  if (comparison_of(in, op, &test)) {
    int holds = settle_sign(test.difference, test.is_equality);
    return holds < 0 ? (Value){} : constant(b, type, holds != test.is_negated);
  }
  if (integer_bits(type) == 1 && IS_ONE_OF(op, "arith.andi", "arith.ori", "arith.xori")) {
    Value x = operand(op, 0), y = operand(op, 1);
    if (is_op(op, "arith.xori"))
      return constant_int(x, &known) && is_constant(y, -1) ? not_i1(b, x) : (Value){};
    bool folds = SAME(x, y) || constant_int(x, &known) || constant_int(y, &known);
    return !folds ? (Value){} : is_op(op, "arith.andi") ? andi(b, x, y) : ori(b, x, y);
  }
  if (integer_bits(type) < 32 || !is_analysed(type))
    return (Value){};
  Form form = form_of(in, result(op, 0));
  return !form.sum || cancels_quotient(in, op, form) ? resize(b, build_form(in, b, form), type)
                                                     : (Value){};
}

static void fold_branch(Arena *arena, Op branch, bool taken) {
  Builder b = builder_before(arena, branch);
  Block block = region_block(branch, !taken);
  if (IS_NULL(block))
    return;
  Values passed = splice_block(&b, block);
  for (int i = 0; i < passed.count; i++)
    replace_uses(result(branch, i), passed.items[i]);
}

void simplify_entry(Variant *v) {
  erase_dead_ops(v->arena, v->entry);
  Indices in = analyse_indices(v);
  Ops decided = {};
  EACH (op, ops_in(v->arena, v->entry, nullptr)) {
    Builder b = builder_after(v->arena, *op);
    int64_t taken;
    Value simpler = simplified_result(&in, &b, *op);
    if (!IS_NULL(simpler))
      replace_uses(result(*op, 0), simpler);
    if (is_op(*op, "scf.if") && constant_int(operand(*op, 0), &taken)) {
      fold_branch(v->arena, *op, taken);
      PUSH(v->arena, decided, *op);
    }
  }
  for (int i = decided.count - 1; i >= 0; i--)
    erase_op(decided.items[i]);
  erase_dead_ops(v->arena, v->entry);
}

static Status simplify(Variant *v) {
  simplify_entry(v);
  return OK;
}

Status simplify_indices(Compilation *c, Op entry) { return run_on_tuned(c, entry, simplify); }
