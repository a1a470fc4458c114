// Calls to raised functions, to the math library, and to the intrinsics that upstream imports by
// name.
#include "lowering/convert/import_llvm.h"
#include "lowering/convert/math_functions.h"

#include <string.h>

// ---- Functions

// Those that need no library. `op_for_function` knows the others.
static const struct {
  const char *function, *op;
  int operands;
} exact_functions[] = {
    {"sqrt", "math.sqrt", 1},      {"fabs", "math.absf", 1},   {"floor", "math.floor", 1},
    {"ceil", "math.ceil", 1},      {"trunc", "math.trunc", 1}, {"round", "math.round", 1},
    {"rint", "math.roundeven", 1}, {"rsqrt", "math.rsqrt", 1}, {"fmin", "arith.minnumf", 2},
    {"fmax", "arith.maxnumf", 2},  {"fmod", "arith.remf", 2},  {"copysign", "math.copysign", 2},
    {"fma", "math.fma", 3},
};

// The op for a function of C or libdevice with that many operands, or null.
static const char *math_op(Arena *arena, const char *function, int operands) {
  function += starts_with(function, LIBDEVICE_PREFIX) ? strlen(LIBDEVICE_PREFIX) : 0;
  for (int i = 0; i < COUNT(exact_functions); i++)
    if (equal(function, exact_functions[i].function) ||
        equal(function, format(arena, "%sf", exact_functions[i].function)))
      return operands == exact_functions[i].operands ? exact_functions[i].op : nullptr;
  const char *op = op_for_function(arena, format(arena, LIBDEVICE_PREFIX "%s", function));
  bool is_binary = equal(op, "math.powf") || equal(op, "math.atan2");
  return operands == 1 + is_binary && !equal(op, "math.exp10") ? op : nullptr;
}

// CUDA's `min`, `max` and `abs` of integers are calls too.
static const char *integer_op(const char *function, int operands) {
  static const struct {
    const char *narrow, *wide, *op;
    int operands;
  } functions[] = {
      {"__nv_min", "__nv_llmin", "arith.minsi", 2},
      {"__nv_max", "__nv_llmax", "arith.maxsi", 2},
      {"__nv_umin", "__nv_ullmin", "arith.minui", 2},
      {"__nv_umax", "__nv_ullmax", "arith.maxui", 2},
      {"__nv_abs", "__nv_llabs", "math.absi", 1},
  };
  for (int i = 0; i < COUNT(functions); i++)
    if (operands == functions[i].operands &&
        (equal(function, functions[i].narrow) || equal(function, functions[i].wide)))
      return functions[i].op;
  return nullptr;
}

static bool works_on_one_type(Op call) {
  if (result_count(call) != 1)
    return false;
  for (int i = 0; i < operand_count(call); i++)
    if (!SAME(type_of(operand(call, i)), type_of(result(call, 0))))
      return false;
  return true;
}

static bool works_on_one_float_type(Op call) {
  return works_on_one_type(call) && mlirTypeIsAFloat(type_of(result(call, 0)));
}

static void replace_by(Builder *b, Op call, const char *name, Values operands, NamedAttrs attrs) {
  Types results = types_of(b->arena, results_of(b->arena, call));
  replace_op(call, results_of(b->arena, build_op(b, (OpSpec){name, operands, results, attrs})));
}

void raise_call(Builder *b, Op call) {
  Op callee = callee_of(call);
  if (is_op(callee, "func.func")) {
    replace_by(b, call, "func.call", operands_from(b->arena, call, 0),
               ATTRS({"callee", attr(call, "callee")}));
    return;
  }
  if (IS_NULL(callee) || !IS_NULL(defined_callee(call)) || !works_on_one_type(call))
    return;
  const char *function = symbol_name(callee), *op = nullptr;
  if (integer_bits(type_of(result(call, 0))))
    op = integer_op(function, operand_count(call));
  else if (works_on_one_float_type(call))
    op = math_op(b->arena, function, operand_count(call));
  if (op && starts_with(function, LIBDEVICE_PREFIX "fast_"))
    set_attr(call, "fastmathFlags", parse_attr(b, "#llvm.fastmath<afn>"));
  if (op)
    raise_to(b, call, op);
}

// ---- Intrinsics. As nvvm ops, they run on the CPU too.

static const struct {
  const char *intrinsic, *op;
  int operands;
  const char *kind;
} warp_intrinsics[] = {
#define SHUFFLE(kind, type)                                                                        \
  {"shfl.sync." kind "." type, "nvvm.shfl.sync", 4, "#nvvm<shfl_kind " kind ">"}
    SHUFFLE("idx", "i32"),
    SHUFFLE("idx", "f32"),
    SHUFFLE("up", "i32"),
    SHUFFLE("up", "f32"),
    SHUFFLE("down", "i32"),
    SHUFFLE("down", "f32"),
    SHUFFLE("bfly", "i32"),
    SHUFFLE("bfly", "f32"),
#define VOTE(kind) {"vote." kind ".sync", "nvvm.vote.sync", 2, "#nvvm<vote_sync_kind " kind ">"}
    VOTE("all"),
    VOTE("any"),
    VOTE("uni"),
    VOTE("ballot"),
    {"bar.warp.sync", "nvvm.bar.warp.sync", 1},
};

// Those that round to nearest, by the start of their names. llvm ops are never fused.
static const struct {
  const char *intrinsic, *op;
  int operands;
} float_intrinsics[] = {
    {"add.rn.", "llvm.fadd", 2},  {"mul.rn.", "llvm.fmul", 2}, {"div.rn.", "arith.divf", 2},
    {"sqrt.rn.", "math.sqrt", 1}, {"fma.rn.", "math.fma", 3},
};

static bool raise_float_intrinsic(Builder *b, Op call, const char *name) {
  for (int i = 0; i < COUNT(float_intrinsics); i++) {
    const char *start = float_intrinsics[i].intrinsic;
    if (starts_with(name, start) && strlen(name) == strlen(start) + 1 && // `f` or `d`, and no `ftz`
        operand_count(call) == float_intrinsics[i].operands && works_on_one_float_type(call)) {
      replace_by(b, call, float_intrinsics[i].op, operands_from(b->arena, call, 0), (NamedAttrs){});
      return true;
    }
  }
  return false;
}

// `__syncthreads`, and its forms that count or combine a condition.
static bool raise_barrier(Builder *b, Op call, const char *name) {
  static const char *const reductions[] = {"popc", "and", "or"};
  if (operand_count(call) != 1 + result_count(call) || !is_constant(operand(call, 0), 0))
    return false;
  if (equal(name, "barrier.cta.sync.aligned.all") && !result_count(call)) {
    replace_by(b, call, "gpu.barrier", (Values){}, (NamedAttrs){});
    return true;
  }
  for (int i = 0; i < COUNT(reductions) && result_count(call); i++) {
    if (!equal(name, format(b->arena, "barrier.cta.red.%s.aligned.all", reductions[i])))
      continue;
    Type i32 = int_type(b, 32);
    Attr reduction = parse_attr(b, format(b->arena, "#nvvm.reduction<%s>", reductions[i]));
    Value total = build_value(
        b, (OpSpec){
               "nvvm.barrier", VALUES(convert(b, "arith.extui", operand(call, 1), i32)), TYPES(i32),
               ATTRS({"reductionOp", reduction}, {"operandSegmentSizes", I32_ARRAY(b, 0, 0, 1)})});
    replace_op(call, VALUES(resize(b, total, type_of(result(call, 0)))));
    return true;
  }
  return false;
}

void raise_intrinsic(Builder *b, Op call) {
  const char *name = string_of(attr(call, "intrin"));
  if (!starts_with(name, "llvm.nvvm."))
    return;
  name += strlen("llvm.nvvm.");
  if (raise_barrier(b, call, name) || raise_float_intrinsic(b, call, name))
    return;
  Values operands = operands_from(b->arena, call, 0);
  for (int i = 0; i < COUNT(warp_intrinsics); i++) {
    const char *kind = warp_intrinsics[i].kind;
    if (equal(name, warp_intrinsics[i].intrinsic) &&
        operands.count == warp_intrinsics[i].operands && result_count(call) == (kind != nullptr)) {
      replace_by(b, call, warp_intrinsics[i].op, operands,
                 ATTRS({"kind", kind ? parse_attr(b, kind) : (Attr){}}));
      return;
    }
  }
}
