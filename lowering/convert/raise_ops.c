// The llvm, nvvm and index ops that arith, math, cf or gpu have too.
#include "lowering/convert/device_builder.h"
#include "lowering/convert/import_llvm.h"

#include <string.h>

// ---- Floats

static const char *fastmath_flags(Arena *arena, Op op) {
  Attr flags = attr(op, "fastmathFlags");
  return IS_NULL(flags) ? "<none>" : strchr(attr_text(arena, flags), '<');
}

// Without `contract`, since kopt chooses the pairs to fuse and LLVM must choose no others.
static Attr arith_fastmath(Builder *b, Op op) {
  static const char *const names[] = {"fast", "reassoc", "nnan", "ninf", "nsz", "arcp", "afn"};
  const char *flags = fastmath_flags(b->arena, op);
  Text kept = {.arena = b->arena};
  for (int i = 0; i < COUNT(names); i++)
    if (strstr(flags, names[i]))
      append(&kept, "%s%s", kept.length ? "," : "", names[i]);
  return kept.length ? parse_attr(b, format(b->arena, "#arith.fastmath<%s>", kept.data)) : (Attr){};
}

static Value build_like(Builder *b, Op op, const char *name, Values operands) {
  return build_value(b, (OpSpec){name, operands, TYPES(type_of(result(op, 0))),
                                 ATTRS({"fastmath", arith_fastmath(b, op)})});
}

void raise_to(Builder *b, Op op, const char *name) {
  replace_op(op, VALUES(build_like(b, op, name, operands_from(b->arena, op, 0))));
}

static bool may_fuse_with_neighbour(Arena *arena, Op op) {
  if (is_op(op, "llvm.fmul")) {
    EACH (user, users_of(arena, result(op, 0)))
      if (IS_ONE_OF(*user, "llvm.fadd", "llvm.fsub", "llvm.fneg", "arith.addf", "arith.subf",
                    "arith.negf"))
        return true;
    return false;
  }
  for (int i = 0; i < 2; i++)
    if (IS_ONE_OF(defining_op(operand(op, i)), "llvm.fmul", "llvm.fneg", "arith.mulf",
                  "arith.negf"))
      return true;
  return false;
}

// kopt would fuse an arith product and sum, so those that forbid it stay as they are.
static void raise_fusable(Builder *b, Op op, const char *name) {
  const char *flags = fastmath_flags(b->arena, op);
  if (strstr(flags, "contract") || strstr(flags, "fast") || !may_fuse_with_neighbour(b->arena, op))
    raise_to(b, op, name);
}

static void raise_multiply_add(Builder *b, Op op, const char *) {
  Value product = build_like(b, op, "arith.mulf", VALUES(operand(op, 0), operand(op, 1)));
  replace_op(op, VALUES(build_like(b, op, "arith.addf", VALUES(product, operand(op, 2)))));
}

// ---- Integers. The index analysis knows sums and signed values best.

static void raise_plain(Builder *b, Op op, const char *name) {
  replace_op(op, VALUES(build_value(b, (OpSpec){name, operands_from(b->arena, op, 0),
                                                TYPES(type_of(result(op, 0)))})));
}

static void raise_or(Builder *b, Op op, const char *name) {
  bool adds = has_attr(op, "isDisjoint") && integer_bits(type_of(result(op, 0))) > 1;
  raise_plain(b, op, adds ? "arith.addi" : name);
}

static void raise_xor(Builder *b, Op op, const char *name) {
  if (is_constant(operand(op, 1), -1) && integer_bits(type_of(result(op, 0))) > 1)
    replace_op(op, VALUES(subi(b, operand(op, 1), operand(op, 0))));
  else
    raise_plain(b, op, name);
}

// This is how LLVM writes `max(x - 1, 0)`.
static void raise_saturated_difference(Builder *b, Op op, const char *name) {
  replace_op(op, VALUES(subi(b, binary(b, name, operand(op, 0), operand(op, 1)), operand(op, 1))));
}

static void raise_zero_extension(Builder *b, Op op, const char *name) {
  raise_plain(b, op, has_attr(op, "nonNeg") ? "arith.extsi" : name);
}

// For the ops that have a flag as their second operand, or none.
static void raise_first_operand(Builder *b, Op op, const char *name) {
  replace_op(op, VALUES(unary(b, name, operand(op, 0))));
}

// Both dialects number their predicates alike.
static void raise_comparison(Builder *b, Op op, const char *name) {
  if (!is_pointer(element_type(type_of(operand(op, 0)))))
    replace_op(op, VALUES(build_value(b, (OpSpec){name, operands_from(b->arena, op, 0),
                                                  TYPES(type_of(result(op, 0))),
                                                  ATTRS({"predicate", attr(op, "predicate")})})));
}

static void raise_constant(Builder *b, Op op, const char *name) {
  Type type = type_of(result(op, 0));
  Attr value = attr(op, "value");
  int64_t number;
  bool is_number = mlirAttributeIsAInteger(value) || mlirAttributeIsAFloat(value);
  if (is_number && SAME(mlirAttributeGetType(value), type) &&
      (integer_bits(type) || mlirTypeIsAFloat(type)))
    replace_op(op, VALUES(build_value(b, (OpSpec){name, .results = TYPES(type),
                                                  .attrs = ATTRS({"value", value})})));
  else if (integer_bits(type) == 64 && is_number && mlirTypeIsAIndex(mlirAttributeGetType(value)) &&
           constant_int(result(op, 0), &number))
    replace_op(op, VALUES(constant(b, type, number)));
}

// Raised sums and products have lost the flags that could make them poison.
static bool makes_no_poison(Op op) {
  if (IS_ONE_OF(op, "arith.shli", "arith.shrsi", "arith.shrui"))
    return shift_factor(op);
  return in_dialect(op, "gpu") ||
         IS_ONE_OF(op, "arith.constant", "arith.addi", "arith.subi", "arith.muli", "arith.divsi",
                   "arith.divui", "arith.remsi", "arith.remui", "arith.andi", "arith.minsi",
                   "arith.maxsi", "arith.extsi", "arith.extui", "arith.trunci", "arith.index_cast");
}

static bool is_never_poison(Arena *arena, Value value) {
  enum { MOST_VALUES = 200 };
  Map seen = {.arena = arena};
  Values sources = {};
  PUSH(arena, sources, value);
  for (int next = 0; next < sources.count; next++) {
    Value source = sources.items[next];
    Op op = defining_op(source);
    if (parameter_index(source) >= 0 &&
        is_kernel(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(source))))
      continue;
    if (IS_NULL(op) || !makes_no_poison(op) || sources.count > MOST_VALUES)
      return false;
    for (int i = 0; !map_get(&seen, op.ptr) && i < operand_count(op); i++)
      PUSH(arena, sources, operand(op, i));
    map_set(&seen, op.ptr, op.ptr);
  }
  return true;
}

static void forward_operand(Builder *, Op op, const char *) {
  replace_op(op, VALUES(operand(op, 0)));
}

static void raise_freeze(Builder *b, Op op, const char *name) {
  if (is_never_poison(b->arena, operand(op, 0)))
    forward_operand(b, op, name);
}

// ---- The index dialect

static void raise_index_comparison(Builder *b, Op op, const char *) {
  static const char *const names[] = {" eq>",  " ne>",  " slt>", " sle>", " sgt>",
                                      " sge>", " ult>", " ule>", " ugt>", " uge>"};
  Predicate predicate = EQ;
  while (!strstr(attr_text(b->arena, attr(op, "pred")), names[predicate]))
    predicate++;
  replace_op(op, VALUES(cmpi(b, predicate, operand(op, 0), operand(op, 1))));
}

static void raise_index_cast(Builder *b, Op op, const char *name) {
  Type to = type_of(result(op, 0));
  int from_bits = integer_bits(type_of(operand(op, 0)));
  if (from_bits && integer_bits(to) > from_bits)
    raise_plain(b, op, name);
  else if (from_bits && integer_bits(to))
    replace_op(op, VALUES(resize(b, operand(op, 0), to)));
}

// ---- Branches, threads and memory

static void raise_branch(Builder *b, Op op, const char *name) {
  OpSpec spec = {name, operands_from(b->arena, op, 0),
                 .attrs = ATTRS({"operandSegmentSizes", attr(op, "operandSegmentSizes")},
                                {"case_values", attr(op, "case_values")},
                                {"case_operand_segments", attr(op, "case_operand_segments")})};
  for (intptr_t i = 0; i < mlirOperationGetNumSuccessors(op); i++)
    PUSH(b->arena, spec.successors, mlirOperationGetSuccessor(op, i));
  build_op(b, spec);
  erase_op(op);
}

static void raise_id(Builder *b, Op op, const char *name) {
  int axis = strrchr(op_name(op), '.')[1] - 'x';
  replace_op(op, VALUES(resize(b, gpu_id(b, name, axis), type_of(result(op, 0)))));
}

static void raise_lane_id(Builder *b, Op op, const char *name) {
  Value lane = build_value(b, (OpSpec){name, .results = TYPES(index_type(b))});
  replace_op(op, VALUES(resize(b, lane, type_of(result(op, 0)))));
}

static void raise_warp_size(Builder *b, Op op, const char *) {
  replace_op(op, VALUES(constant(b, type_of(result(op, 0)), 32)));
}

static void raise_barrier(Builder *b, Op op, const char *name) {
  if (operand_count(op) || result_count(op))
    return;
  build_op(b, (OpSpec){name});
  erase_op(op);
}

// What they claim holds among the accesses of one thread, and kopt merges threads.
static void drop_alias_claims(Builder *, Op op, const char *) {
  static const char *const names[] = {"tbaa", "alias_scopes", "noalias_scopes", "access_groups"};
  for (int i = 0; i < COUNT(names); i++)
    if (has_attr(op, names[i]))
      set_attr(op, names[i], (Attr){});
}

static int64_t operand_alignment(Op op, int index) {
  Attr all = attr(op, "arg_attrs");
  if (IS_NULL(all) || mlirArrayAttrGetNumElements(all) <= index)
    return 1;
  Attr alignment = dictionary_entry(mlirArrayAttrGetElement(all, index), "llvm.align");
  return IS_NULL(alignment) ? 1 : mlirIntegerAttrGetValueInt(alignment);
}

// clang copies a `float4` or a small struct this way.
static void raise_small_copy(Builder *b, Op op, const char *name) {
  int64_t bytes, alignment = MIN(operand_alignment(op, 0), operand_alignment(op, 1));
  if (!constant_int(operand(op, 2), &bytes) || (bytes != 4 && bytes != 8 && bytes != 16) ||
      alignment < 4 || mlirBoolAttrGetValue(attr(op, "isVolatile"))) {
    drop_alias_claims(b, op, name);
    return;
  }
  Type words = bytes == 4 ? int_type(b, 32) : vector_type(int_type(b, 32), bytes / 4);
  store(b, load(b, words, operand(op, 1), alignment), operand(op, 0), alignment);
  erase_op(op);
}

static void drop_hint(Builder *, Op op, const char *) {
  if (is_unused(op))
    erase_op(op);
}

static void raise_any_call(Builder *b, Op op, const char *) {
  (is_op(op, "llvm.call") ? raise_call : raise_intrinsic)(b, op);
}

#define REGISTER(name) "nvvm.read.ptx.sreg." name

// The first row that matches counts. A name that ends in `*` covers a family.
static const struct {
  const char *from, *to;
  void (*raise)(Builder *b, Op op, const char *to); // null for `raise_plain`
} rows[] = {
    {"llvm.load", .raise = drop_alias_claims},
    {"llvm.store", .raise = drop_alias_claims},
    {"llvm.intr.memcpy", .raise = raise_small_copy},
    {"llvm.mlir.constant", "arith.constant", raise_constant},
    {"llvm.add", "arith.addi"},
    {"llvm.sub", "arith.subi"},
    {"llvm.mul", "arith.muli"},
    {"llvm.sdiv", "arith.divsi"},
    {"llvm.udiv", "arith.divui"},
    {"llvm.srem", "arith.remsi"},
    {"llvm.urem", "arith.remui"},
    {"llvm.and", "arith.andi"},
    {"llvm.or", "arith.ori", raise_or},
    {"llvm.xor", "arith.xori", raise_xor},
    {"llvm.shl", "arith.shli"},
    {"llvm.lshr", "arith.shrui"},
    {"llvm.ashr", "arith.shrsi"},
    {"llvm.trunc", "arith.trunci"},
    {"llvm.sext", "arith.extsi"},
    {"llvm.zext", "arith.extui", raise_zero_extension},
    {"llvm.icmp", "arith.cmpi", raise_comparison},
    {"llvm.select", "arith.select"},
    {"llvm.inline_asm", .raise = raise_assembly},
    {"llvm.freeze", .raise = raise_freeze},
    {"llvm.intr.smin", "arith.minsi"},
    {"llvm.intr.smax", "arith.maxsi"},
    {"llvm.intr.umin", "arith.minui"},
    {"llvm.intr.umax", "arith.maxui"},
    {"llvm.intr.usub.sat", "arith.maxui", raise_saturated_difference},
    {"llvm.intr.abs", "math.absi", raise_first_operand},
    {"llvm.intr.ctlz", "math.ctlz", raise_first_operand},
    {"llvm.intr.cttz", "math.cttz", raise_first_operand},
    {"llvm.intr.ctpop", "math.ctpop"},

    {"llvm.fadd", "arith.addf", raise_fusable},
    {"llvm.fsub", "arith.subf", raise_fusable},
    {"llvm.fmul", "arith.mulf", raise_fusable},
    {"llvm.intr.fmuladd", .raise = raise_multiply_add},
    {"llvm.fdiv", "arith.divf", raise_to},
    {"llvm.frem", "arith.remf", raise_to},
    {"llvm.fneg", "arith.negf", raise_to},
    {"llvm.fcmp", "arith.cmpf", raise_comparison},
    {"llvm.fpext", "arith.extf"},
    {"llvm.fptrunc", "arith.truncf"},
    {"llvm.fptosi", "arith.fptosi"},
    {"llvm.fptoui", "arith.fptoui"},
    {"llvm.sitofp", "arith.sitofp"},
    {"llvm.uitofp", "arith.uitofp"},
    {"llvm.intr.minnum", "arith.minnumf", raise_to},
    {"llvm.intr.maxnum", "arith.maxnumf", raise_to},
    {"llvm.intr.minimum", "arith.minimumf", raise_to},
    {"llvm.intr.maximum", "arith.maximumf", raise_to},
    {"llvm.intr.fabs", "math.absf", raise_to},
    {"llvm.intr.pow", "math.powf", raise_to},
    {"llvm.intr.powi", "math.fpowi", raise_to},
    {"llvm.intr.rint", "math.roundeven", raise_to},
    {"llvm.intr.nearbyint", "math.roundeven", raise_to},
#define MATH(name) {"llvm.intr." name, "math." name, raise_to}
    MATH("fma"),
    MATH("sqrt"),
    MATH("copysign"),
    MATH("floor"),
    MATH("ceil"),
    MATH("trunc"),
    MATH("round"),
    MATH("roundeven"),
    MATH("exp"),
    MATH("exp2"),
    MATH("log"),
    MATH("log2"),
    MATH("log10"),
    MATH("sin"),
    MATH("cos"),
    MATH("tan"),
    MATH("asin"),
    MATH("acos"),
    MATH("atan"),
    MATH("atan2"),
    MATH("sinh"),
    MATH("cosh"),
    MATH("tanh"),

    {"llvm.br", "cf.br", raise_branch},
    {"llvm.cond_br", "cf.cond_br", raise_branch},
    {"llvm.switch", "cf.switch", raise_branch},
    {"llvm.call", .raise = raise_any_call},
    {"llvm.call_intrinsic", .raise = raise_any_call},
    {"llvm.intr.expect*", .raise = forward_operand},
    {"llvm.intr.assume", .raise = drop_hint},
    {"llvm.intr.dbg.*", .raise = drop_hint},
    {"llvm.intr.lifetime.*", .raise = drop_hint},
    {"llvm.intr.experimental.noalias.scope.decl", .raise = drop_hint},

    {REGISTER("tid.*"), "gpu.thread_id", raise_id},
    {REGISTER("ntid.*"), "gpu.block_dim", raise_id},
    {REGISTER("ctaid.*"), "gpu.block_id", raise_id},
    {REGISTER("nctaid.*"), "gpu.grid_dim", raise_id},
    {REGISTER("laneid"), "gpu.lane_id", raise_lane_id},
    {REGISTER("warpsize"), .raise = raise_warp_size},
    {"nvvm.barrier0", "gpu.barrier", raise_barrier},
    {"nvvm.barrier", "gpu.barrier", raise_barrier},

    {"index.constant", "arith.constant", raise_constant},
    {"index.bool.constant", "arith.constant", raise_constant},
    {"index.cmp", .raise = raise_index_comparison},
    {"index.casts", "arith.index_cast", raise_index_cast},
    {"index.castu", "arith.index_castui", raise_index_cast},
#define INDEX(name) {"index." name, "arith." name "i"}
    INDEX("add"),
    INDEX("sub"),
    INDEX("mul"),
    INDEX("divs"),
    INDEX("divu"),
    INDEX("rems"),
    INDEX("remu"),
    INDEX("ceildivs"),
    INDEX("ceildivu"),
    INDEX("floordivs"),
    INDEX("mins"),
    INDEX("minu"),
    INDEX("maxs"),
    INDEX("maxu"),
    INDEX("shl"),
    INDEX("shrs"),
    INDEX("shru"),
    INDEX("and"),
    INDEX("or"),
    INDEX("xor"),
};

void raise_op(Builder *b, Op op) {
  const char *name = op_name(op);
  for (int i = 0; i < COUNT(rows); i++) {
    size_t fixed = strcspn(rows[i].from, "*");
    if (strncmp(name, rows[i].from, fixed + !rows[i].from[fixed]) == 0) {
      (rows[i].raise ? rows[i].raise : raise_plain)(b, op, rows[i].to);
      return;
    }
  }
}
