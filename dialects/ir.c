#include "dialects/ir.h"

#include <mlir-c/Diagnostics.h>
#include <string.h>

MlirStringRef string_ref(const char *text) { return mlirStringRefCreate(text, strlen(text)); }

// MLIR stores identifiers and string attributes with a closing NUL.
const char *op_name(Op op) { return mlirIdentifierStr(mlirOperationGetName(op)).data; }

bool is_op(Op op, const char *name) { return !IS_NULL(op) && strcmp(op_name(op), name) == 0; }

bool is_one_of(Op op, const char *const *names) {
  const char *name = IS_NULL(op) ? "" : op_name(op);
  while (*names && (**names != *name || strcmp(*names, name) != 0))
    names++;
  return *names;
}

bool in_dialect(Op op, const char *dialect) {
  const char *name = op_name(op);
  return starts_with(name, dialect) && name[strlen(dialect)] == '.';
}

Op parent_op(Op op) { return mlirOperationGetParentOperation(op); }

Op enclosing_op(Op op, const char *name) {
  do
    op = parent_op(op);
  while (!IS_NULL(op) && !is_op(op, name));
  return op;
}

bool is_inside(Op op, Op ancestor) {
  while (!IS_NULL(op) && !SAME(op, ancestor))
    op = parent_op(op);
  return !IS_NULL(op);
}

int operand_count(Op op) { return (int)mlirOperationGetNumOperands(op); }
int result_count(Op op) { return (int)mlirOperationGetNumResults(op); }
int region_count(Op op) { return (int)mlirOperationGetNumRegions(op); }
Value operand(Op op, int index) { return mlirOperationGetOperand(op, index); }
Value result(Op op, int index) { return mlirOperationGetResult(op, index); }

Values operands_from(Arena *arena, Op op, int first) {
  Values values = {};
  for (int i = first; i < operand_count(op); i++)
    PUSH(arena, values, operand(op, i));
  return values;
}

Values results_of(Arena *arena, Op op) {
  Values values = {};
  for (int i = 0; i < result_count(op); i++)
    PUSH(arena, values, result(op, i));
  return values;
}

Values operand_segment(Arena *arena, Op op, int segment) {
  Attr sizes = attr(op, "operandSegmentSizes");
  int first = 0;
  for (int i = 0; i < segment; i++)
    first += mlirDenseI32ArrayGetElement(sizes, i);
  Values values = operands_from(arena, op, first);
  values.count = mlirDenseI32ArrayGetElement(sizes, segment);
  return values;
}

Block region_block(Op op, int region) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
}

bool is_unused(Op op) {
  for (int i = 0; i < result_count(op); i++)
    if (has_uses(result(op, i)))
      return false;
  return true;
}

void erase_op(Op op) { mlirOperationDestroy(op); }

void replace_op(Op op, Values replacements) {
  for (int i = 0; i < replacements.count; i++)
    replace_uses(result(op, i), replacements.items[i]);
  erase_op(op);
}

typedef struct Search {
  Arena *arena; // null to stop at the first match
  Op root;
  const char *name;
  Ops found;
} Search;

static MlirWalkResult collect(Op op, void *data) {
  Search *search = data;
  if (SAME(op, search->root) || (search->name && !is_op(op, search->name)))
    return MlirWalkResultAdvance;
  if (!search->arena) {
    search->found.count = 1;
    return MlirWalkResultInterrupt;
  }
  PUSH(search->arena, search->found, op);
  return MlirWalkResultAdvance;
}

Ops ops_in(Arena *arena, Op root, const char *name) {
  Search search = {.arena = arena, .root = root, .name = name};
  mlirOperationWalk(root, collect, &search, MlirWalkPreOrder);
  return search.found;
}

bool contains_op(Op root, const char *name) { return ops_in(nullptr, root, name).count > 0; }

Type type_of(Value value) { return mlirValueGetType(value); }

Types types_of(Arena *arena, Values values) {
  Types types = {};
  EACH (value, values)
    PUSH(arena, types, type_of(*value));
  return types;
}

Op defining_op(Value value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : (Op){};
}

bool has_uses(Value value) { return !mlirOpOperandIsNull(mlirValueGetFirstUse(value)); }

Ops users_of(Arena *arena, Value value) {
  Ops users = {};
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !IS_NULL(use);
       use = mlirOpOperandGetNextUse(use))
    PUSH(arena, users, mlirOpOperandGetOwner(use));
  return users;
}

void replace_uses(Value old, Value replacement) {
  if (!SAME(old, replacement))
    mlirValueReplaceAllUsesOfWith(old, replacement);
}

bool constant_int(Value value, int64_t *number) {
  Op op = defining_op(value);
  if (!IS_ONE_OF(op, "arith.constant", "llvm.mlir.constant", "index.constant"))
    return false;
  Attr literal = attr(op, "value");
  if (!mlirAttributeIsAInteger(literal))
    return false;
  Type type = mlirAttributeGetType(literal);
  if (mlirTypeIsAInteger(type) && mlirIntegerTypeGetWidth(type) > 64)
    return false;
  *number = mlirIntegerAttrGetValueInt(literal);
  return true;
}

bool is_constant(Value value, int64_t number) {
  int64_t actual;
  return constant_int(value, &actual) && actual == number;
}

int argument_count(Block block) { return (int)mlirBlockGetNumArguments(block); }
Value argument(Block block, int index) { return mlirBlockGetArgument(block, index); }

Values arguments_of(Arena *arena, Block block) {
  Values values = {};
  for (int i = 0; i < argument_count(block); i++)
    PUSH(arena, values, argument(block, i));
  return values;
}

Op last_op(Block block) { return mlirBlockGetTerminator(block); }

bool encloses(Block block, Block inner) {
  while (!IS_NULL(inner) && !SAME(inner, block))
    inner = mlirOperationGetBlock(mlirBlockGetParentOperation(inner));
  return !IS_NULL(inner);
}

Attr attr(Op op, const char *name) { return mlirOperationGetAttributeByName(op, string_ref(name)); }

bool has_attr(Op op, const char *name) { return !IS_NULL(attr(op, name)); }

int64_t int_attr_or(Op op, const char *name, int64_t absent) {
  Attr number = attr(op, name);
  return !IS_NULL(number) && mlirAttributeIsAInteger(number) ? mlirIntegerAttrGetValueInt(number)
                                                             : absent;
}

const char *string_of(Attr attribute) {
  if (IS_NULL(attribute))
    return nullptr;
  if (mlirAttributeIsASymbolRef(attribute))
    return mlirSymbolRefAttrGetLeafReference(attribute).data;
  if (!mlirAttributeIsAString(attribute))
    return nullptr;
  MlirStringRef text = mlirStringAttrGetValue(attribute);
  return text.length ? text.data : "";
}

void set_attr(Op op, const char *name, Attr value) {
  if (!IS_NULL(value))
    mlirOperationSetAttributeByName(op, string_ref(name), value);
  else if (has_attr(op, name))
    mlirOperationRemoveAttributeByName(op, string_ref(name));
}

Attrs elements_of(Arena *arena, Attr array) {
  Attrs elements = {};
  if (!IS_NULL(array) && mlirAttributeIsAArray(array))
    for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(array); i++)
      PUSH(arena, elements, mlirArrayAttrGetElement(array, i));
  return elements;
}

Attr dictionary_entry(Attr dictionary, const char *name) {
  if (IS_NULL(dictionary) || !mlirAttributeIsADictionary(dictionary))
    return (Attr){};
  return mlirDictionaryAttrGetElementByName(dictionary, string_ref(name));
}

void append_to_text(MlirStringRef piece, void *text) {
  append_bytes(text, piece.data, piece.length);
}

const char *type_text(Arena *arena, Type type) {
  Text text = {.arena = arena};
  mlirTypePrint(type, append_to_text, &text);
  return text.data;
}

const char *attr_text(Arena *arena, Attr attribute) {
  Text text = {.arena = arena};
  mlirAttributePrint(attribute, append_to_text, &text);
  return text.data;
}

Status fail_at(Location location, const char *format, ...) {
  Arena scratch = {};
  mlirEmitError(location, FORMAT_ARGUMENTS(&scratch, format));
  arena_free(&scratch);
  return FAILED;
}
