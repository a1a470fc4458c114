#include "lowering/convert/device_builder.h"

#include "support/map.h"

#include <mlir-c/Dialect/LLVM.h>

// ---- Scalars

Type element_type(Type type) {
  return mlirTypeIsAVector(type) ? mlirShapedTypeGetElementType(type) : type;
}

Type llvm_struct_of(const Builder *b, Types fields) {
  mlirContextGetOrLoadDialect(b->context, string_ref("llvm"));
  return mlirLLVMStructTypeLiteralGet(b->context, fields.count, fields.items, false);
}

Value i32_constant(Builder *b, int64_t number) { return constant(b, int_type(b, 32), number); }

Value float_constant(Builder *b, Type type, double number) {
  return build_value(
      b, (OpSpec){"arith.constant", .results = TYPES(type),
                  .attrs = ATTRS({"value", mlirFloatAttrDoubleGet(b->context, type, number)})});
}

Value unary(Builder *b, const char *name, Value x) {
  return build_value(b, (OpSpec){name, VALUES(x), TYPES(type_of(x))});
}

Value cmpf(Builder *b, FloatPredicate predicate, Value x, Value y) {
  return build_value(b, (OpSpec){"arith.cmpf", VALUES(x, y), TYPES(int_type(b, 1)),
                                 ATTRS({"predicate", int_attr(b, 64, predicate)})});
}

Value call_intrinsic(Builder *b, const char *name, Type returns, Values operands) {
  return build_value(
      b, (OpSpec){"llvm.call_intrinsic", operands, TYPES(returns),
                  ATTRS({"intrin", string_attr(b, name)},
                        {"operandSegmentSizes", I32_ARRAY(b, operands.count, 0)},
                        {"op_bundle_sizes", mlirDenseI32ArrayGet(b->context, 0, nullptr)})});
}

Op build_while(Builder *b, Value initial) {
  Types carried = TYPES(type_of(initial));
  Op loop = build_op(b, (OpSpec){"scf.while", VALUES(initial), carried, .regions = 2});
  add_block(b, loop, 0, carried);
  add_block(b, loop, 1, carried);
  return loop;
}

// ---- Values as bits

int64_t bit_width(Type type) {
  if (mlirTypeIsAVector(type))
    return mlirShapedTypeGetRank(type) == 1 && !is_pointer(element_type(type))
               ? mlirShapedTypeGetDimSize(type, 0) * bit_width(element_type(type))
               : 0;
  if (mlirTypeIsAInteger(type))
    return mlirIntegerTypeGetWidth(type);
  if (mlirTypeIsAFloat(type))
    return mlirFloatTypeGetWidth(type);
  return is_pointer(type) || mlirTypeIsAIndex(type) ? 64 : 0;
}

static Value to_integer(Builder *b, Value value) {
  Type integer = int_type(b, (int)bit_width(type_of(value)));
  value = reinterpret(b, value, llvm_type_of(b, type_of(value)));
  return convert(b, is_pointer(type_of(value)) ? "llvm.ptrtoint" : "llvm.bitcast", value, integer);
}

static Value from_integer(Builder *b, Value integer, Type type) {
  const char *cast = is_pointer(type) ? "llvm.inttoptr" : "llvm.bitcast";
  return reinterpret(b, convert(b, cast, integer, llvm_type_of(b, type)), type);
}

Values split_bits(Builder *b, Value value, int bits) {
  int count = (int)((bit_width(type_of(value)) + bits - 1) / bits);
  Value whole = convert(b, "llvm.zext", to_integer(b, value), int_type(b, count * bits));
  Values pieces = {};
  if (count == 1) {
    PUSH(b->arena, pieces, whole);
    return pieces;
  }
  Value vector = convert(b, "llvm.bitcast", whole, vector_type(int_type(b, bits), count));
  for (int i = 0; i < count; i++)
    PUSH(b->arena, pieces,
         build_value(b, (OpSpec){"llvm.extractelement", VALUES(vector, i32_constant(b, i)),
                                 TYPES(int_type(b, bits))}));
  return pieces;
}

Value join_bits(Builder *b, Values pieces, Type type) {
  Value whole = pieces.items[0];
  if (pieces.count > 1) {
    Type vector = vector_type(type_of(whole), pieces.count);
    whole = build_value(b, (OpSpec){"llvm.mlir.poison", .results = TYPES(vector)});
    for (int i = 0; i < pieces.count; i++)
      whole = build_value(b, (OpSpec){"llvm.insertelement",
                                      VALUES(whole, pieces.items[i], i32_constant(b, i)),
                                      TYPES(vector)});
  }
  whole = convert(b, "llvm.trunc", to_integer(b, whole), int_type(b, (int)bit_width(type)));
  return from_integer(b, whole, type);
}

// ---- Symbols and memory

Op enclosing_device_module(const Builder *b) {
  Op parent = mlirBlockGetParentOperation(b->block);
  return is_op(parent, "gpu.module") ? parent : enclosing_op(parent, "gpu.module");
}

const char *unused_symbol(Arena *arena, Op module, const char *name) {
  const char *candidate = name;
  for (int number = 1; !IS_NULL(find_symbol(module, candidate)); number++)
    candidate = format(arena, "%s_%d", name, number);
  return candidate;
}

Op add_global(Builder *b, Global global) {
  Op module = enclosing_device_module(b);
  Builder top = builder_at_start(b->arena, region_block(module, 0));
  top.location = b->location;
  const char *linkage = global.is_external ? "#llvm.linkage<external>" : "#llvm.linkage<internal>";
  return build_op(
      &top, (OpSpec){"llvm.mlir.global", .regions = 1,
                     .attrs = ATTRS(
                         {"sym_name", string_attr(b, unused_symbol(b->arena, module, global.name))},
                         {"global_type", mlirTypeAttrGet(global.type)},
                         {"addr_space", int_attr(b, 32, global.space)},
                         {"alignment", int_attr(b, 64, global.alignment)},
                         {"linkage", parse_attr(b, linkage)}, {"value", global.value},
                         {"constant", IS_NULL(global.value) ? (Attr){} : unit_attr(b)})});
}

Value pointer_to_global(Builder *b, Op global) {
  Type pointer = pointer_type(b, (int)int_attr_or(global, "addr_space", SPACE_GENERIC));
  return build_value(
      b, (OpSpec){"llvm.mlir.addressof", .results = TYPES(pointer),
                  .attrs = ATTRS({"global_name", symbol_attr(b, symbol_name(global))})});
}

// A function whose address is taken counts as called.
static Op function_named_by(Op op) {
  if (is_op(op, "func.call") || is_op(op, "llvm.call"))
    return callee_of(op);
  if (!is_op(op, "func.constant") && !is_op(op, "llvm.mlir.addressof"))
    return (Op){};
  const char *name = string_of(attr(op, is_op(op, "func.constant") ? "value" : "global_name"));
  return find_symbol(enclosing_op(op, "gpu.module"), name);
}

Ops reachable_functions(Arena *arena, Op function) {
  Ops functions = {};
  Map seen = {.arena = arena};
  PUSH(arena, functions, function);
  map_set(&seen, function.ptr, function.ptr);
  for (int i = 0; i < functions.count; i++)
    EACH (op, ops_in(arena, functions.items[i], nullptr)) {
      Op callee = function_named_by(*op);
      if (!is_function(callee) || IS_NULL(region_block(callee, 0)) || map_get(&seen, callee.ptr))
        continue;
      map_set(&seen, callee.ptr, callee.ptr);
      PUSH(arena, functions, callee);
    }
  return functions;
}

Op swap_or_retry(Builder *attempt, Value address, Value desired, Attr scope) {
  Value expected = argument(attempt->block, 0);
  Type bits = type_of(expected), flag = int_type(attempt, 1);
  Attr relaxed = int_attr(attempt, 64, MONOTONIC);
  Op swap = build_op(attempt, (OpSpec){"llvm.cmpxchg", VALUES(address, expected, desired),
                                       TYPES(llvm_struct_of(attempt, TYPES(bits, flag))),
                                       ATTRS({"success_ordering", relaxed},
                                             {"failure_ordering", relaxed}, {"syncscope", scope})});
  Value failed = not_i1(attempt, extract_value(attempt, result(swap, 0), flag, POSITION(1)));
  Value seen = extract_value(attempt, result(swap, 0), bits, POSITION(0));
  build_op(attempt, (OpSpec){"scf.condition", VALUES(failed, seen)});
  Builder again = builder_in(attempt, mlirBlockGetParentOperation(attempt->block), 1);
  yield(&again, VALUES(argument(again.block, 0)));
  return swap;
}
