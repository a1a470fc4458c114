// Requires: accesses are lowered.
// Ensures:  a tuned variant does not divide a 31-bit index by a size. The launcher passes a
//           multiplier and a shift for it, which give the exact quotient. Small data over a
//           constant needs only the low half of a product.
// Before:   %i / %n
// After:    high_half(2 * %i * %magic) >> %log2, with parameters for magic(n) and log2(n)
#include "lowering/analysis/indices.h"

static bool is_by_size(Indices *in, Op op, Form *divisor) {
  if (!IS_ONE_OF(op, "arith.divui", "arith.divsi", "arith.floordivsi", "arith.remui",
                 "arith.remsi") ||
      integer_bits(type_of(result(op, 0))) < 32 || !is_analysed(type_of(result(op, 0))))
    return false;
  *divisor = exact_form_of(in, operand(op, 1));
  // LLVM does the same for a constant.
  return divisor->sum && is_invariant(*divisor) &&
         form_is_nonnegative(in, plus_constant(*divisor, -1)) && form_fits(in, *divisor, 32) &&
         value_is_nonnegative(in, operand(op, 0)) && value_fits(in, operand(op, 0), 32);
}

static Value build_quotient(Variant *v, Builder *b, Value dividend, const char *divisor) {
  Type i32 = type_of(dividend);
  Value magic = parameter_for(v, i32, format(v->arena, "magic(%s)", divisor));
  Op product = build_op(b, (OpSpec){"arith.mului_extended",
                                    VALUES(addi(b, dividend, dividend), magic), TYPES(i32, i32)});
  return binary(b, "arith.shrui", result(product, 1),
                parameter_for(v, i32, format(v->arena, "log2(%s)", divisor)));
}

// The quotient as `x * multiplier >> shift` in 32 bits, or null if x may be too large for that.
static Value divide_small(Indices *in, Op op) {
  int64_t divisor;
  if (!IS_ONE_OF(op, "arith.divui", "arith.divsi") || integer_bits(type_of(result(op, 0))) != 32 ||
      !constant_int(operand(op, 1), &divisor) || divisor < 2 ||
      !(value_varies(in, operand(op, 0)) & WITH_DATA))
    return (Value){};
  Range range = fact_of(in, operand(op, 0)).range;
  for (int shift = 1; range.low >= 0 && shift < 32; shift++) {
    int64_t unit = (int64_t)1 << shift, multiplier = (unit + divisor - 1) / divisor;
    if (range.high * multiplier > UINT32_MAX || range.high * (multiplier * divisor - unit) >= unit)
      continue;
    Builder b = builder_before(in->v->arena, op);
    Type i32 = type_of(result(op, 0));
    return binary(&b, "arith.shrui", muli(&b, operand(op, 0), constant(&b, i32, multiplier)),
                  constant(&b, i32, shift));
  }
  return (Value){};
}

static Status divide(Variant *v) {
  Indices in = analyse_indices(v);
  LIST(struct {
    Op op;
    Form divisor;
  })
  divisions = {};
  Form divisor;
  EACH (op, ops_in(v->arena, v->entry, nullptr)) {
    Value small = divide_small(&in, *op);
    if (!IS_NULL(small))
      replace_uses(result(*op, 0), small);
    else if (is_by_size(&in, *op, &divisor))
      PUSH(v->arena, divisions, {*op, divisor});
  }
  EACH (division, divisions) {
    Op op = division->op;
    Builder b = builder_before(v->arena, op);
    Value dividend = resize(&b, operand(op, 0), int_type(&b, 32));
    Value value = build_quotient(v, &b, dividend, form_text(v->arena, division->divisor));
    if (IS_ONE_OF(op, "arith.remui", "arith.remsi"))
      value = subi(&b, dividend, muli(&b, value, resize(&b, operand(op, 1), int_type(&b, 32))));
    replace_op(op, VALUES(resize(&b, value, type_of(result(op, 0)))));
  }
  if (divisions.count)
    explain(v->c, v->entry, "%d divisions by a size become multiplications", divisions.count);
  return OK;
}

Status divide_by_multiplying(Compilation *c, Op entry) { return run_on_tuned(c, entry, divide); }
