// Short names for reading and editing MLIR from C. A null handle is `(Op){}` and so on.
#pragma once

#include "support/arena.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/IR.h>

typedef MlirOperation Op;
typedef MlirValue Value;
typedef MlirType Type;
typedef MlirAttribute Attr;
typedef MlirBlock Block;
typedef MlirRegion Region;
typedef MlirLocation Location;

typedef LIST(Op) Ops;
typedef LIST(Value) Values;
typedef LIST(Type) Types;
typedef LIST(Attr) Attrs;

#define IS_NULL(handle) ((handle).ptr == nullptr)
#define SAME(a, b) ((a).ptr == (b).ptr)

// Lists written in place. They last until the end of the enclosing block.
#define LITERAL_LIST(List, T, ...)                                                                 \
  ((List){.items = (T[]){__VA_ARGS__}, .count = (int)(sizeof((T[]){__VA_ARGS__}) / sizeof(T))})
#define VALUES(...) LITERAL_LIST(Values, Value, __VA_ARGS__)
#define TYPES(...) LITERAL_LIST(Types, Type, __VA_ARGS__)

MlirStringRef string_ref(const char *text);

// ---- Ops

const char *op_name(Op op);
bool is_op(Op op, const char *name);             // false for a null op
bool is_one_of(Op op, const char *const *names); // the list ends in null
#define IS_ONE_OF(op, ...) is_one_of(op, (const char *const[]){__VA_ARGS__, nullptr})
bool in_dialect(Op op, const char *dialect);
Op parent_op(Op op);
Op enclosing_op(Op op, const char *name); // the nearest ancestor of that name, or null
bool is_inside(Op op, Op ancestor);       // an op is inside itself
int operand_count(Op op);
int result_count(Op op);
int region_count(Op op);
Value operand(Op op, int index);
Value result(Op op, int index);
Values operands_from(Arena *arena, Op op, int first);
Values results_of(Arena *arena, Op op);
Values operand_segment(Arena *arena, Op op, int segment); // by `operandSegmentSizes`
enum { LAUNCH_ARGUMENTS = 11 }; // the segment of a `gpu.launch_func` that the kernel receives
Block region_block(Op op, int region); // its first block; null if empty
bool is_unused(Op op);
void erase_op(Op op);
void replace_op(Op op, Values replacements); // redirects the uses of its results and erases it

// The ops inside `root` of the given name, or all of them for null; each before those inside it.
Ops ops_in(Arena *arena, Op root, const char *name);
bool contains_op(Op root, const char *name);

// The loop's body may erase or move `op`.
#define EACH_OP(op, block)                                                                         \
  for (Op op = mlirBlockGetFirstOperation(block), op##_next;                                       \
       !IS_NULL(op) && (op##_next = mlirOperationGetNextInBlock(op), true); op = op##_next)
#define EACH_BLOCK(block, region)                                                                  \
  for (Block block = mlirRegionGetFirstBlock(region); !IS_NULL(block);                             \
       block = mlirBlockGetNextInRegion(block))

// ---- Values and blocks

Type type_of(Value value);
Types types_of(Arena *arena, Values values);
Op defining_op(Value value); // null for a block argument
bool has_uses(Value value);
Ops users_of(Arena *arena, Value value); // once for each use
void replace_uses(Value old, Value replacement);
bool constant_int(Value value, int64_t *number); // sign-extended; false past 64 bits
bool is_constant(Value value, int64_t number);
int argument_count(Block block);
Value argument(Block block, int index);
Values arguments_of(Arena *arena, Block block);
Op last_op(Block block); // its terminator

// Whether what was built earlier in `block` can be used at the end of `inner`.
bool encloses(Block block, Block inner);

// ---- Attributes, inherent or not

Attr attr(Op op, const char *name); // null if absent
bool has_attr(Op op, const char *name);
int64_t int_attr_or(Op op, const char *name, int64_t absent);
const char *string_of(Attr attribute);              // of a string or a symbol's leaf; else null
void set_attr(Op op, const char *name, Attr value); // null removes it
Attrs elements_of(Arena *arena, Attr array);        // empty for null
Attr dictionary_entry(Attr dictionary, const char *name);

// ---- Functions (`func.func`, `gpu.func`, `llvm.func`) and symbols

bool is_function(Op op);
bool is_kernel(Op op);
const char *symbol_name(Op op);
Op find_symbol(Op table, const char *name); // among the ops directly inside `table`
Op callee_of(Op call);                      // of `func.call`, `llvm.call`, `gpu.launch_func`
Op defined_callee(Op op);                   // null unless `op` calls a function that has a body
Op enclosing_function(Op op);
Op device_module(Op module); // its first `gpu.module`, or null
Ops kernels_in(Arena *arena, Op root);
Types function_results(Arena *arena, Op function);
int parameter_count(Op function); // without workgroup and private attributions
Value parameter(Op function, int index);
int parameter_index(Value value); // or -1 if it is no function's parameter
Attr parameter_attr(Op function, int index, const char *name);
void set_parameter_attr(Arena *arena, Op function, int index, const char *name, Attr value);
// These three keep the function's type and parameter attributes in step with its entry block.
Value insert_parameter(Arena *arena, Op function, int index, Type type, Location location);
void erase_parameter(Arena *arena, Op function, int index);
void retype_parameter(Arena *arena, Op function, int index, Type type);

// ---- Printing

void append_to_text(MlirStringRef piece, void *text); // an MlirStringCallback for a `Text *`
const char *type_text(Arena *arena, Type type);
const char *attr_text(Arena *arena, Attr attribute);

// Emits an error at `location`.
PRINTF(2) Status fail_at(Location location, const char *format, ...);
#define fail(op, ...) fail_at(mlirOperationGetLocation(op), __VA_ARGS__)
