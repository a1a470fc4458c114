#include "lowering/analysis/bounds.h"

#include "dialects/effects.h"
#include "lowering/analysis/usage.h"

#include <mlir-c/Dialect/LLVM.h>
#include <string.h>

enum { MAX_DEPTH = 24, MAX_LENGTH = 300, MAX_ACCESSES = 32 };

static void add_test(Bounding *in, Value condition) {
  Op op = defining_op(condition);
  if (is_op(op, "arith.andi") && in->tests.count < MAX_DEPTH) {
    add_test(in, operand(op, 0));
    add_test(in, operand(op, 1));
  } else if (is_op(op, "arith.cmpi")) {
    PUSH(in->arena, in->tests, op);
  } else {
    in->is_exhaustive = false;
  }
}

Bounding bounding_at(Arena *arena, Op place) {
  Bounding in = {arena, .is_exhaustive = true};
  for (Op inner = place; !is_function(inner); inner = parent_op(inner)) {
    Op outer = parent_op(inner);
    bool is_first = SAME(mlirOperationGetBlock(inner), region_block(outer, 0));
    if (is_first && is_op(outer, "scf.if"))
      add_test(&in, operand(outer, 0));
    else
      in.is_exhaustive &= is_first && (is_function(outer) || is_op(outer, "scf.for"));
  }
  return in;
}

void add_condition(Bounding *in, const char *condition, ...) {
  const char *text = FORMAT_ARGUMENTS(in->arena, condition);
  if (!is_listed(in->conditions, text))
    PUSH(in->arena, in->conditions, text);
}

const char *conjunction(Arena *arena, Strings conditions) {
  Text all = {.arena = arena};
  EACH (condition, conditions)
    append(&all, "%s%s", all.length ? " && " : "", *condition);
  return all.length ? all.data : "1";
}

static bool is_cast(Op op) {
  return IS_ONE_OF(op, "arith.index_cast", "arith.index_castui", "arith.extsi", "arith.extui",
                   "arith.trunci");
}

Value uncast(Value value) {
  while (is_cast(defining_op(value)) && integer_bits(type_of(value)) >= 32 &&
         integer_bits(type_of(operand(defining_op(value), 0))) >= 32)
    value = operand(defining_op(value), 0);
  return value;
}

bool is_less_than(Op test, Value *small, Value *large) {
  int64_t predicate = int_attr_or(test, "predicate", EQ);
  bool is_greater = predicate == SGT || predicate == UGT;
  *small = operand(test, is_greater);
  *large = operand(test, !is_greater);
  return is_greater || predicate == SLT || predicate == ULT;
}

Op loop_of_counter(Value value) {
  if (!mlirValueIsABlockArgument(value) || mlirBlockArgumentGetArgNumber(value) != 0)
    return (Op){};
  Op loop = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  return is_op(loop, "scf.for") && !has_attr(loop, "unsignedCmp") ? loop : (Op){};
}

int array_parameter(Value array) {
  while (IS_ONE_OF(defining_op(array), "kernel.view", "kernel.from_memref", "kernel.cache",
                   "kernel.readonly", "memref.cast", "memref.assume_alignment"))
    array = operand(defining_op(array), 0);
  return parameter_index(array);
}

// ---- Integers

static Bounds exactly(const char *formula) { return (Bounds){formula, formula}; }

static const char *number(Bounding *in, int64_t value) {
  return value == INT64_MIN ? nullptr : format(in->arena, value < 0 ? "(%ld)" : "%ld", value);
}

static bool is_natural(const char *formula) {
  return !strchr(formula, '-') && !strstr(formula, "arg");
}

static const char *combine(Bounding *in, const char *a, char sign, const char *b) {
  if (!a || !b || strlen(a) + strlen(b) > MAX_LENGTH)
    return nullptr;
  if (sign == '*' && (equal(a, "0") || equal(b, "0")))
    return "0";
  const char *identity = sign == '*' || sign == '/' ? "1" : "0";
  if (equal(b, identity) || (equal(a, identity) && (sign == '+' || sign == '*')))
    return equal(b, identity) ? a : b;
  return format(in->arena, "(%s %c %s)", a, sign, b);
}

static const char *extreme(Arena *arena, const char *which, const char *known, const char *other) {
  return !known || equal(known, other) ? other : format(arena, "%s(%s, %s)", which, known, other);
}

static Bounds bounds_of_extreme(Bounding *in, const char *which, Bounds a, Bounds b) {
  Bounds both = {extreme(in->arena, which, a.low, b.low),
                 extreme(in->arena, which, a.high, b.high)};
  return MAX(strlen(both.low), strlen(both.high)) > MAX_LENGTH ? (Bounds){} : both;
}

static void require_natural(Bounding *in, const char *formula) {
  if (formula && !is_natural(formula))
    add_condition(in, "%s >= 0", formula);
}

static Bounds bounds_of_id(Bounding *in, Op op) {
  char axis = (char)('x' + axis_of(op));
  const char *block = format(in->arena, "block.%c", axis);
  const char *grid = format(in->arena, "grid.%c", axis);
  const char *count = is_op(op, "gpu.global_id") ? combine(in, grid, '*', block)
                      : IS_ONE_OF(op, "gpu.thread_id", "gpu.block_dim") ? block
                                                                        : grid;
  return IS_ONE_OF(op, "gpu.block_dim", "gpu.grid_dim")
             ? exactly(count)
             : (Bounds){"0", combine(in, count, '-', "1")};
}

static Bounds bounds_of_pair(Bounding *in, Op op) {
  Bounds a = bounds_of(in, operand(op, 0));
  Bounds b = a.low ? bounds_of(in, operand(op, 1)) : a;
  if (!b.low)
    return b;
  if (is_op(op, "arith.addi"))
    return (Bounds){combine(in, a.low, '+', b.low), combine(in, a.high, '+', b.high)};
  if (is_op(op, "arith.subi"))
    return (Bounds){combine(in, a.low, '-', b.high), combine(in, a.high, '-', b.low)};
  if (IS_ONE_OF(op, "arith.minsi", "arith.maxsi"))
    return bounds_of_extreme(in, is_op(op, "arith.minsi") ? "min" : "max", a, b);
  // A factor that all threads share keeps the other's order, whatever that one's sign.
  bool is_scaled = is_op(op, "arith.muli") && (equal(a.low, a.high) || equal(b.low, b.high));
  if (!is_scaled || !equal(b.low, b.high))
    require_natural(in, a.low);
  if (!is_scaled || equal(b.low, b.high))
    require_natural(in, b.low);
  if (IS_ONE_OF(op, "arith.minui", "arith.maxui"))
    return bounds_of_extreme(in, is_op(op, "arith.minui") ? "min" : "max", a, b);
  if (is_op(op, "arith.muli"))
    return (Bounds){combine(in, a.low, '*', b.low), combine(in, a.high, '*', b.high)};
  if (IS_ONE_OF(op, "arith.remsi", "arith.remui"))
    return (Bounds){"0", combine(in, b.high, '-', "1")};
  return (Bounds){combine(in, a.low, '/', b.high), combine(in, a.high, '/', b.low)};
}

static Bounds bounds_of_bits(Bounding *in, Op op) {
  int64_t mask;
  if (is_op(op, "arith.andi"))
    return constant_int(operand(op, 1), &mask) && mask >= 0 ? (Bounds){"0", number(in, mask)}
                                                            : (Bounds){};
  if (!shift_factor(op))
    return (Bounds){};
  Bounds left = bounds_of(in, operand(op, 0));
  const char *factor = number(in, shift_factor(op));
  char sign = is_op(op, "arith.shli") ? '*' : '/';
  if (sign == '/')
    require_natural(in, left.low);
  return (Bounds){combine(in, left.low, sign, factor), combine(in, left.high, sign, factor)};
}

static Bounds unwrapped_bounds(Bounding *in, Value value) {
  Op op = defining_op(value), loop = loop_of_counter(value);
  int64_t axis;
  if (!IS_NULL(loop))
    return (Bounds){bounds_of(in, operand(loop, 0)).low,
                    combine(in, bounds_of(in, operand(loop, 1)).high, '-', "1")};
  if (IS_ONE_OF(op, "gpu.thread_id", "gpu.block_id", "gpu.global_id", "gpu.block_dim",
                "gpu.grid_dim"))
    return bounds_of_id(in, op);
  if (IS_ONE_OF(op, "memref.dim", "kernel.dim") && constant_int(operand(op, 1), &axis) &&
      array_parameter(operand(op, 0)) >= 0)
    return exactly(format(in->arena, "arg%d.size%ld", array_parameter(operand(op, 0)), axis));
  if (IS_ONE_OF(op, "arith.addi", "arith.subi", "arith.muli", "arith.divsi", "arith.divui",
                "arith.remsi", "arith.remui", "arith.minsi", "arith.maxsi", "arith.minui",
                "arith.maxui"))
    return bounds_of_pair(in, op);
  if (IS_ONE_OF(op, "arith.shli", "arith.shrsi", "arith.shrui", "arith.andi"))
    return bounds_of_bits(in, op);
  if (!is_cast(op))
    return (Bounds){};
  bool is_unsigned = IS_ONE_OF(op, "arith.index_castui", "arith.extui");
  int bits = integer_bits(type_of(operand(op, 0)));
  Bounds source = bounds_of(in, operand(op, 0));
  if (!source.low && is_unsigned && bits <= 16) // such as a byte that indexes a table
    return (Bounds){"0", number(in, (1 << bits) - 1)};
  if (is_unsigned)
    require_natural(in, source.low);
  return source;
}

// Only a test against a value that is known without the tests counts, so none depends on itself.
static const char *tested_high(Bounding *in, Value value, const char *high) {
  Ops tests = in->tests;
  in->tests = (Ops){};
  Value small, large;
  EACH (test, tests) {
    const char *end = is_less_than(*test, &small, &large) && SAME(small, value)
                          ? launch_formula(in, large)
                          : nullptr;
    if (!end)
      continue;
    require_natural(in, end);
    high = format(in->arena, "min(%s, %s - 1)", high, end);
  }
  in->tests = tests;
  return high;
}

Bounds bounds_of(Bounding *in, Value value) {
  int bits = integer_bits(type_of(value));
  int64_t known;
  if (bits < 8 || bits > 64 || in->depth == MAX_DEPTH)
    return (Bounds){};
  if (constant_int(value, &known))
    return exactly(number(in, known));
  if (parameter_index(value) >= 0)
    return exactly(format(in->arena, "arg%d", parameter_index(value)));
  in->depth++;
  Bounds bounds = unwrapped_bounds(in, value);
  in->depth--;
  if (!bounds.low || !bounds.high)
    return (Bounds){};
  int64_t largest = INT64_MAX >> (64 - bits); // at 64 bits, a formula that overflows fails
  if (bits < 64 && !is_natural(bounds.low))
    add_condition(in, "%s >= -%ld", bounds.low, largest);
  if (bits < 64)
    add_condition(in, "%s <= %ld", bounds.high, largest);
  if (!equal(bounds.low, bounds.high))
    bounds.high = tested_high(in, value, bounds.high);
  return bounds;
}

const char *launch_formula(Bounding *in, Value value) {
  Bounds bounds = bounds_of(in, value);
  return equal(bounds.low, bounds.high) ? bounds.low : nullptr;
}

// ---- Pointers

static bool add_offsets(Arena *arena, Op gep, Address *address) {
  Builder b = builder_before(arena, gep);
  Type type = mlirTypeAttrGetValue(attr(gep, "elem_type"));
  Attr positions = attr(gep, "rawConstantIndices");
  for (int i = 0, next = 1; i < mlirDenseArrayGetNumElements(positions); i++) {
    int64_t position = mlirDenseI32ArrayGetElement(positions, i);
    if (i > 0 && mlirTypeIsALLVMStructType(type)) {
      address->bytes += field_offset(&b, type, (int)position);
      type = mlirLLVMStructTypeGetElementType(type, position);
      continue;
    }
    if (i > 0)
      type = is_llvm_array(type) ? mlirLLVMArrayTypeGetElementType(type) : (Type){};
    if (IS_NULL(type) || IS_NULL(llvm_type_of(&b, type)))
      return false;
    int64_t scale = layout_of(&b, type).size;
    Value index = position == INT32_MIN ? operand(gep, next++) : (Value){};
    if (!IS_NULL(index) && !constant_int(index, &position))
      PUSH(arena, address->steps, {index, scale});
    else if (__builtin_mul_overflow(position, scale, &position) ||
             __builtin_add_overflow(address->bytes, position, &address->bytes))
      return false;
  }
  return true;
}

Address address_of(Arena *arena, Value pointer) {
  Address address = {pointer};
  for (Op op = defining_op(pointer);
       IS_ONE_OF(op, "llvm.getelementptr", "llvm.addrspacecast", "kernel.cache", "kernel.readonly");
       op = defining_op(address.root)) {
    if (is_op(op, "llvm.getelementptr") && !add_offsets(arena, op, &address))
      return (Address){pointer};
    address.root = operand(op, 0);
  }
  return address;
}

static Bounds offsets_of_access(Arena *arena, Op access, Value pointer, Strings *conditions) {
  if (!in_dialect(access, "llvm") || accessed_operand(access) < 0)
    return (Bounds){};
  Address address = address_of(arena, operand(access, accessed_operand(access)));
  Builder b = builder_before(arena, access);
  Type type = type_of(is_op(access, "llvm.load")    ? result(access, 0)
                      : is_op(access, "llvm.store") ? operand(access, 0)
                                                    : operand(access, 1));
  if (!SAME(address.root, pointer) || IS_NULL(llvm_type_of(&b, type)))
    return (Bounds){};
  Bounding in = bounding_at(arena, access);
  in.conditions = *conditions;
  const char *start = number(&in, address.bytes);
  Bounds bounds = {start, combine(&in, start, '+', number(&in, layout_of(&b, type).size))};
  EACH (step, address.steps) {
    Bounds index = bounds_of(&in, step->index);
    const char *scale = number(&in, step->scale);
    bounds.low = combine(&in, bounds.low, '+', combine(&in, index.low, '*', scale));
    bounds.high = combine(&in, bounds.high, '+', combine(&in, index.high, '*', scale));
  }
  *conditions = in.conditions;
  return bounds;
}

Bounds footprint_of(Arena *arena, Value pointer, Strings *conditions) {
  Usage usage = usage_of(arena, pointer);
  if (!IS_NULL(usage.overrun) || !usage.accesses.count || usage.accesses.count > MAX_ACCESSES)
    return (Bounds){};
  Bounds all = {};
  EACH (access, usage.accesses) {
    Bounds one = offsets_of_access(arena, *access, pointer, conditions);
    if (!one.low || !one.high)
      return (Bounds){};
    all = (Bounds){extreme(arena, "min", all.low, one.low),
                   extreme(arena, "max", all.high, one.high)};
  }
  int index = parameter_index(pointer);
  return (Bounds){format(arena, "arg%d + %s", index, all.low),
                  format(arena, "arg%d + %s", index, all.high)};
}
