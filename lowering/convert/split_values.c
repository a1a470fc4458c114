#include "lowering/convert/split_values.h"

#include "dialects/clone.h"

// Ops whose operands only become block arguments or results somewhere else.
static bool passes_values_on(Op op) {
  return IS_ONE_OF(op, "func.call", "func.return", "gpu.return", "gpu.launch_func", "scf.for",
                   "scf.if", "scf.while", "scf.yield", "scf.condition", "cf.br", "cf.cond_br",
                   "scf.index_switch", "scf.execute_region");
}

static bool is_split(Splitter *s, Op op, Type type) {
  return s->rules->split_type(s, op, type, &(Types){});
}

static Types part_types(Splitter *s, Op op, Type type) {
  Types parts = {};
  if (!s->rules->split_type(s, op, type, &parts))
    PUSH(s->c->arena, parts, type);
  return parts;
}

static void record_parts(Splitter *s, Value whole, Values parts) {
  Values *kept = NEW(s->c->arena, Values, 1);
  EACH (part, parts)
    PUSH(s->c->arena, *kept, *part);
  map_set(&s->parts, whole.ptr, kept);
}

static Values fitted_parts(Splitter *s, Builder *b, Op op, Value value) {
  Values parts = parts_of(s, value);
  int count = part_types(s, op, type_of(value)).count;
  if (parts.count != count && s->status == OK)
    s->status = s->rules->fit(s, b, op, &parts, count);
  return parts;
}

static Values select_parts(Splitter *s, Builder *b, Op select) {
  Values chosen = {}, first = fitted_parts(s, b, select, operand(select, 1)),
         second = fitted_parts(s, b, select, operand(select, 2));
  for (int i = 0; i < first.count && s->status == OK; i++)
    PUSH(b->arena, chosen, choose(b, operand(select, 0), first.items[i], second.items[i]));
  return chosen;
}

// Parts are built on demand, since blocks need not be written in the order that they run.
Values parts_of(Splitter *s, Value value) {
  Op op = defining_op(value);
  if (!map_get(&s->parts, value.ptr)) {
    Values parts = VALUES(value);
    if (!IS_NULL(op) && is_split(s, op, type_of(value))) {
      Builder b = builder_before(s->c->arena, op);
      if (is_op(op, "arith.select"))
        parts = select_parts(s, &b, op);
      else if (!s->rules->produce(s, &b, op, &parts))
        s->status =
            fail(op, "'%s' cannot give a '%s'", op_name(op), type_text(b.arena, type_of(value)));
      PUSH(b.arena, s->spent, op);
    }
    record_parts(s, value, parts);
  }
  return *(Values *)map_get(&s->parts, value.ptr);
}

void forward_value(Splitter *s, Value old, Value replacement) {
  PUSH(s->c->arena, s->forwarded, old);
  PUSH(s->c->arena, s->forwarded, replacement);
}

static void apply_forwarding(Splitter *s) {
  Map replacements = {.arena = s->c->arena};
  for (int i = 0; i < s->forwarded.count; i += 2)
    map_value(&replacements, s->forwarded.items[i], s->forwarded.items[i + 1]);
  for (int i = 0; i < s->forwarded.count; i += 2) {
    Value last = s->forwarded.items[i];
    while (map_get(&replacements, last.ptr))
      last = mapped(&replacements, last);
    replace_uses(s->forwarded.items[i], last);
  }
}

NamedAttrs parameter_attrs(Arena *arena, Op function, int index, const char *except) {
  NamedAttrs attrs = {};
  Attrs all = elements_of(arena, attr(function, "arg_attrs"));
  for (intptr_t i = 0; all.count && i < mlirDictionaryAttrGetNumElements(all.items[index]); i++) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(all.items[index], i);
    if (!equal(mlirIdentifierStr(entry.name).data, except))
      PUSH(arena, attrs, {mlirIdentifierStr(entry.name).data, entry.attribute});
  }
  return attrs;
}

static void split_signature(Splitter *s, Op function) {
  Builder b = builder_before(s->c->arena, function);
  Type type = mlirTypeAttrGetValue(attr(function, "function_type"));
  Types inputs = {}, results = {};
  Attrs dictionaries = {};
  for (int i = 0; i < parameter_count(function); i++) {
    Types parts = part_types(s, function, mlirFunctionTypeGetInput(type, i));
    for (int part = 0; part < parts.count; part++) {
      PUSH(b.arena, inputs, parts.items[part]);
      PUSH(b.arena, dictionaries,
           dictionary_attr(&b, s->rules->describe(s, &b, function, i, part)));
    }
  }
  EACH (whole, function_results(b.arena, function))
    EACH (part, part_types(s, function, *whole))
      PUSH(b.arena, results, *part);
  Type split =
      mlirFunctionTypeGet(b.context, inputs.count, inputs.items, results.count, results.items);
  if (SAME(split, type))
    return;
  set_attr(function, "function_type", mlirTypeAttrGet(split));
  set_attr(function, "arg_attrs", array_attr(&b, dictionaries));
  if (results.count != mlirFunctionTypeGetNumResults(type))
    set_attr(function, "res_attrs", (Attr){});
}

static void split_arguments(Splitter *s, Op op, Block block, Values *spent) {
  for (int i = argument_count(block) - 1; i >= 0; i--) {
    Value whole = argument(block, i);
    Types types = {};
    Values parts = {};
    // Only a kernel's own parameters cross a launch.
    bool is_inner = is_function(op) && !SAME(block, region_block(op, 0));
    if (!s->rules->split_type(s, is_inner ? last_op(block) : op, type_of(whole), &types))
      continue;
    EACH (type, types)
      PUSH(s->c->arena, parts,
           mlirBlockInsertArgument(block, i + 1 + parts.count, *type, mlirValueGetLocation(whole)));
    record_parts(s, whole, parts);
    PUSH(s->c->arena, *spent, whole);
  }
}

static bool gives_split(Splitter *s, Op op) {
  for (int i = 0; i < result_count(op); i++)
    if (is_split(s, op, type_of(result(op, i))))
      return true;
  return false;
}

static bool takes_split(Splitter *s, Op op) {
  for (int i = 0; i < operand_count(op); i++)
    if (is_split(s, op, type_of(operand(op, i))))
      return true;
  return false;
}

static Op split_results(Splitter *s, Op op) {
  Builder b = builder_before(s->c->arena, op);
  Types types = {};
  for (int i = 0; i < result_count(op); i++)
    EACH (part, part_types(s, op, type_of(result(op, i))))
      PUSH(b.arena, types, *part);
  Op rebuilt = rebuild_op(&b, op, operands_from(b.arena, op, 0), types, true);
  Values rest = results_of(b.arena, rebuilt);
  EACH (whole, results_of(b.arena, op)) {
    int count = part_types(s, op, type_of(*whole)).count;
    if (is_split(s, op, type_of(*whole)))
      record_parts(s, *whole, (Values){rest.items, count});
    else
      replace_uses(*whole, rest.items[0]);
    rest.items += count;
  }
  PUSH(b.arena, s->spent, op);
  return rebuilt;
}

static void split_operands(Splitter *s, Op op) {
  Builder b = builder_before(s->c->arena, op);
  Attr segments = attr(op, "operandSegmentSizes");
  int segment_count = IS_NULL(segments) ? 1 : (int)mlirDenseArrayGetNumElements(segments);
  int32_t *sizes = NEW(b.arena, int32_t, segment_count);
  Values operands = {};
  for (int i = 0; i < segment_count; i++)
    EACH (whole,
          IS_NULL(segments) ? operands_from(b.arena, op, 0) : operand_segment(b.arena, op, i))
      EACH (part, fitted_parts(s, &b, op, *whole)) {
        PUSH(b.arena, operands, *part);
        sizes[i]++;
      }
  mlirOperationSetOperands(op, operands.count, operands.items);
  if (!IS_NULL(segments))
    set_attr(op, "operandSegmentSizes", mlirDenseI32ArrayGet(b.context, segment_count, sizes));
}

Status split_values(Compilation *c, Op root, const SplitRules *rules, void *context) {
  Splitter s = {c, rules, context, .parts = {.arena = c->arena}};
  Values spent_arguments = {};
  Ops ops = ops_in(c->arena, root, nullptr);
  EACH (op, ops) {
    if (is_op(*op, "func.func") || is_op(*op, "gpu.func"))
      split_signature(&s, *op);
    if (passes_values_on(*op) && gives_split(&s, *op))
      *op = split_results(&s, *op);
    for (int region = 0; region < region_count(*op); region++)
      EACH_BLOCK (block, mlirOperationGetRegion(*op, region))
        split_arguments(&s, *op, block, &spent_arguments);
  }
  EACH (op, ops) {
    Builder b = builder_before(c->arena, *op);
    if (gives_split(&s, *op))
      parts_of(&s, result(*op, 0));
    else if (takes_split(&s, *op) && passes_values_on(*op))
      split_operands(&s, *op);
    else if (takes_split(&s, *op))
      TRY(rules->consume(&s, &b, *op));
    TRY(s.status);
  }
  apply_forwarding(&s);
  EACH (op, s.spent)
    mlirOperationSetOperands(*op, 0, nullptr);
  EACH (op, s.spent)
    erase_op(*op);
  EACH (whole, spent_arguments)
    mlirBlockEraseArgument(mlirBlockArgumentGetOwner(*whole),
                           (unsigned)mlirBlockArgumentGetArgNumber(*whole));
  return OK;
}
