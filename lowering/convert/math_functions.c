#include "lowering/convert/math_functions.h"

#include "lowering/convert/to_llvm.h"

#include <mlir-c/Conversion.h>
#include <string.h>

static bool has_fastmath(Arena *arena, Op op, const char *flag) {
  Attr flags = attr(op, in_dialect(op, "llvm") ? "fastmathFlags" : "fastmath");
  const char *text = IS_NULL(flags) ? "" : attr_text(arena, flags);
  return strstr(text, flag) || strstr(text, "<fast>");
}

Value element_at(Builder *b, Value value, int64_t index) {
  Type type = type_of(value);
  if (!mlirTypeIsAVector(type))
    return value;
  int64_t rank = mlirShapedTypeGetRank(type), *position = NEW(b->arena, int64_t, rank + 1);
  for (int64_t axis = rank - 1; axis >= 0; axis--) {
    position[axis] = index % mlirShapedTypeGetDimSize(type, axis);
    index /= mlirShapedTypeGetDimSize(type, axis);
  }
  return build_value(
      b, (OpSpec){"vector.extract", VALUES(value), TYPES(element_type(type)),
                  ATTRS({"static_position", mlirDenseI64ArrayGet(b->context, rank, position)})});
}

Value by_element(Builder *b, Op op, ScalarRule *rule) {
  Type type = type_of(result(op, 0));
  if (!mlirTypeIsAVector(type))
    return rule(b, op, operands_from(b->arena, op, 0));
  int64_t count = 1;
  for (int axis = 0; axis < mlirShapedTypeGetRank(type); axis++)
    count *= mlirShapedTypeGetDimSize(type, axis);
  Values elements = {};
  for (int64_t i = 0; i < count; i++) {
    Values operands = operands_from(b->arena, op, 0);
    EACH (value, operands)
      *value = element_at(b, *value, i);
    PUSH(b->arena, elements, rule(b, op, operands));
  }
  return build_value(b, (OpSpec){"vector.from_elements", elements, TYPES(type)});
}

Status replace_by_element(Builder *b, Op op, ScalarRule *rule) {
  Type type = element_type(type_of(operand(op, 0)));
  if (!integer_bits(type) &&
      (bit_width(type) < 16 || bit_width(type) > 64 || mlirTypeIsATF32(type)))
    return fail(op, "'%s' is not supported for %s", op_name(op), type_text(b->arena, type));
  return replace(op, by_element(b, op, rule));
}

// ---- Library functions

// By the last word of the op's name, in `math` or among LLVM's intrinsics.
static const struct {
  const char *op, *function;
  bool has_fast_form; // in libdevice, for f32
} functions[] = {
    {"acos", "acos"},      {"acosh", "acosh"},   {"asin", "asin"},         {"asinh", "asinh"},
    {"atan", "atan"},      {"atan2", "atan2"},   {"atanh", "atanh"},       {"cbrt", "cbrt"},
    {"cos", "cos", true},  {"cosh", "cosh"},     {"erf", "erf"},           {"erfc", "erfc"},
    {"exp", "exp", true},  {"exp2", "exp2"},     {"exp10", "exp10", true}, {"expm1", "expm1"},
    {"log", "log", true},  {"log1p", "log1p"},   {"log2", "log2", true},   {"log10", "log10", true},
    {"powf", "pow", true}, {"pow", "pow", true}, {"sin", "sin", true},     {"sinh", "sinh"},
    {"tan", "tan", true},  {"tanh", "tanh"},
};

static int function_for(Op op) {
  if (!in_dialect(op, "math") && !starts_with(op_name(op), "llvm.intr."))
    return -1;
  const char *word = op_name(op) + strlen(in_dialect(op, "math") ? "math." : "llvm.intr.");
  for (int i = 0; i < COUNT(functions); i++)
    if (equal(functions[i].op, word))
      return i;
  return -1;
}

const char *op_for_function(Arena *arena, const char *function) {
  function += strlen(LIBDEVICE_PREFIX);
  function += starts_with(function, "fast_") ? strlen("fast_") : 0;
  for (int i = 0; i < COUNT(functions); i++)
    if (equal(function, functions[i].function) ||
        equal(function, format(arena, "%sf", functions[i].function)))
      return format(arena, "math.%s", functions[i].op);
  return nullptr;
}

static bool is_in_device_code(Op op) { return !IS_NULL(enclosing_op(op, "gpu.module")); }

// Narrower types are computed in f32.
static Value call_function(Builder *b, Op op, const char *function, Values operands) {
  Type type = type_of(operands.items[0]);
  bool is_double = mlirTypeIsAF64(type);
  Type wide = is_double ? type : mlirF32TypeGet(b->context);
  EACH (value, operands)
    *value = convert(b, "arith.extf", *value, wide);
  const char *name = format(b->arena, "%s%s%s", is_in_device_code(op) ? LIBDEVICE_PREFIX : "",
                            function, is_double ? "" : "f");
  return convert(b, "arith.truncf", call_external(b, name, wide, operands), type);
}

static Value library_function(Builder *b, Op op, Values operands) {
  int row = function_for(op);
  bool fast = functions[row].has_fast_form && is_in_device_code(op) &&
              !mlirTypeIsAF64(type_of(operands.items[0])) && has_fastmath(b->arena, op, "afn");
  return call_function(
      b, op, format(b->arena, "%s%s", fast ? "fast_" : "", functions[row].function), operands);
}

// As libdevice's, which is this one instruction.
static Value reciprocal_root(Builder *b, Op, Values operands) {
  Type type = type_of(operands.items[0]);
  bool is_double = mlirTypeIsAF64(type);
  Value x =
      convert(b, "arith.extf", operands.items[0], is_double ? type : mlirF32TypeGet(b->context));
  const char *name = is_double ? "llvm.nvvm.rsqrt.approx.d" : "llvm.nvvm.rsqrt.approx.f";
  return convert(b, "arith.truncf", call_intrinsic(b, name, type_of(x), VALUES(x)), type);
}

// In f64, which holds the exponent exactly, and so keeps whether it is odd.
static Value float_power(Builder *b, Op op, Values operands) {
  Type f64 = mlirF64TypeGet(b->context);
  Value power = call_function(b, op, "pow",
                              VALUES(convert(b, "arith.extf", operands.items[0], f64),
                                     convert(b, "arith.sitofp", operands.items[1], f64)));
  return convert(b, "arith.truncf", power, type_of(operands.items[0]));
}

// ---- Exact expansions

static Value has_class(Builder *b, Op op, Values operands) {
  enum { INFINITE = 0x204, NORMAL = 0x108 }; // of either sign, as `llvm.is.fpclass` numbers them
  Attr classes = int_attr(b, 32, is_op(op, "math.isinf") ? INFINITE : NORMAL);
  return build_value(b, (OpSpec){"llvm.intr.is.fpclass", operands, TYPES(int_type(b, 1)),
                                 ATTRS({"bit", classes})});
}

static Value clamp(Builder *b, Op, Values operands) {
  Value below_max = binary(b, "arith.minimumf", operands.items[0], operands.items[2]);
  return binary(b, "arith.maximumf", below_max, operands.items[1]);
}

// Squares once for each bit of the exponent. A negative exponent gives 0 unless the base is 1 or
// -1.
static Value integer_power(Builder *b, Op, Values operands) {
  Value base = operands.items[0], exponent = operands.items[1];
  Type type = type_of(base);
  Value zero = constant(b, type, 0), one = constant(b, type, 1);
  Value bits = subi(b, constant(b, type, integer_bits(type)),
                    build_value(b, (OpSpec){"math.ctlz", VALUES(exponent), TYPES(type)}));
  Op loop = build_for(b, zero, bits, one, VALUES(one, base));
  Builder body = builder_in(b, loop, 0);
  Value product = argument(body.block, 1), square = argument(body.block, 2);
  Value bit = andi(&body, binary(&body, "arith.shrui", exponent, argument(body.block, 0)), one);
  yield(&body,
        VALUES(choose(&body, cmpi(&body, NE, bit, zero), muli(&body, product, square), product),
               muli(&body, square, square)));
  Value is_unit = ori(b, cmpi(b, EQ, base, one), cmpi(b, EQ, base, constant(b, type, -1)));
  return choose(b, ori(b, is_unit, cmpi(b, SGE, exponent, zero)), result(loop, 0), zero);
}

// LLVM rounds a bf16 `fma` twice on the CPU and below sm_80. In f64 the product is exact, and a sum
// that is rounded to odd can be rounded again with no harm.
static Value fuse_bf16(Builder *b, Op, Values operands) {
  Type bf16 = type_of(operands.items[0]), f64 = mlirF64TypeGet(b->context), i64 = int_type(b, 64);
  EACH (value, operands)
    *value = convert(b, "arith.extf", *value, f64);
  Value product = binary(b, "arith.mulf", operands.items[0], operands.items[1]);
  Value addend = operands.items[2], sum = binary(b, "arith.addf", product, addend);
  Value taken = binary(b, "arith.subf", sum, product);
  Value error =
      binary(b, "arith.addf", binary(b, "arith.subf", product, binary(b, "arith.subf", sum, taken)),
             binary(b, "arith.subf", addend, taken));
  Value bits = convert(b, "arith.bitcast", sum, i64);
  Value signs = binary(b, "arith.xori", bits, convert(b, "arith.bitcast", error, i64));
  Value toward_zero = addi(b, bits, binary(b, "arith.shrsi", signs, constant(b, i64, 63)));
  Value odd = convert(b, "arith.bitcast", ori(b, toward_zero, constant(b, i64, 1)), f64);
  Value inexact = cmpf(b, ONE, error, float_constant(b, f64, 0));
  return convert(b, "arith.truncf", choose(b, inexact, odd, sum), bf16);
}

static Value same_op(Builder *b, Op op, Values operands) {
  return build_value(b, (OpSpec){op_name(op), operands, TYPES(element_type(type_of(result(op, 0)))),
                                 attrs_of(b->arena, op)});
}

// Upstream converts some math ops only on vectors of one dimension.
static bool is_on_nested_vectors(Op op) {
  Type type = in_dialect(op, "math") ? type_of(result(op, 0)) : (Type){};
  return !IS_NULL(type) && mlirTypeIsAVector(type) && mlirShapedTypeGetRank(type) > 1;
}

static ScalarRule *rule_for(Op op) {
  if ((is_op(op, "math.fma") || is_op(op, "vector.fma")) &&
      mlirTypeIsABF16(element_type(type_of(result(op, 0)))))
    return fuse_bf16;
  if (function_for(op) >= 0)
    return library_function;
  if (is_op(op, "math.rsqrt") && is_in_device_code(op))
    return reciprocal_root;
  if (is_op(op, "math.fpowi") || is_op(op, "llvm.intr.powi"))
    return float_power;
  if (is_op(op, "math.isinf") || is_op(op, "math.isnormal"))
    return has_class;
  if (is_op(op, "math.clampf"))
    return clamp;
  if (is_op(op, "arith.truncf") && has_attr(op, "roundingmode"))
    return truncate_in_mode;
  if (IS_ONE_OF(op, "arith.sitofp", "arith.uitofp") &&
      mlirTypeIsABF16(element_type(type_of(result(op, 0)))) &&
      integer_bits(element_type(type_of(operand(op, 0)))) > 24)
    return integer_to_bf16;
  if (is_op(op, "math.ipowi"))
    return integer_power;
  return is_on_nested_vectors(op) ? same_op : nullptr;
}

static Status split_sincos(Compilation *c, Builder *b, Op op) {
  OpSpec spec = {"math.sin", VALUES(operand(op, 0)), TYPES(type_of(operand(op, 0))),
                 attrs_of(c->arena, op)};
  Value sine = build_value(b, spec);
  spec.name = "math.cos";
  replace_op(op, VALUES(sine, build_value(b, spec)));
  return OK;
}

Status expand_math_functions(Compilation *c, Op root) {
  if (contains_prefix(root, "complex."))
    TRY(run_upstream(c, root, mlirCreateConversionConvertComplexToStandardPass()));
  TRY(expand_small_floats(c, root));
  TRY(apply_patterns(c, root, &(Pattern){"math.sincos", split_sincos}, 1));
  EACH (op, ops_in(c->arena, root, nullptr)) {
    ScalarRule *rule = rule_for(*op);
    if (!rule)
      continue;
    Builder b = builder_before(c->arena, *op);
    TRY(replace_by_element(&b, *op, rule));
  }
  return OK;
}
