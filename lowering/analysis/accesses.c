#include "lowering/analysis/accesses.h"

#include "dialects/effects.h"
#include "lowering/analysis/alignment.h"

static bool is_readonly(Arena *arena, Value base) {
  for (Op hint = defining_op(base); is_op(hint, "kernel.cache");
       hint = defining_op(operand(hint, 0)))
    if (equal(keyword_of(arena, attr(hint, "hint")), "readonly"))
      return true;
  return false;
}

Access access_through(Indices *in, Op op, Value pointer, Type type, bool is_store) {
  Builder b = builder_before(in->v->arena, op);
  Value base = pointer;
  while (is_op(defining_op(base), "llvm.getelementptr"))
    base = operand(defining_op(base), 0);
  Access access = {op,
                   pointer,
                   {},
                   type,
                   layout_of(&b, type).size,
                   is_store,
                   pointer_space(type_of(pointer)),
                   form_of(in, pointer),
                   base,
                   is_readonly(b.arena, base),
                   .copy = int_attr_or(op, COPY_NUMBER, -1)};
  for (Op outer = parent_op(op); !is_function(outer); outer = parent_op(outer))
    access.loop_depth += IS_ONE_OF(outer, "scf.for", "scf.while");
  return access;
}

bool access_of(Indices *in, Op op, Access *access) {
  bool is_masked = IS_ONE_OF(op, "kernel.masked_load", "kernel.masked_store");
  if ((!is_masked && !IS_ONE_OF(op, "llvm.load", "llvm.store")) || effects_of(op) & OPAQUE)
    return false;
  bool is_store = result_count(op) == 0;
  Builder b = builder_before(in->v->arena, op);
  Type type = type_of(is_store ? operand(op, 0) : result(op, 0));
  if (IS_NULL(llvm_type_of(&b, type)))
    return false;
  *access = access_through(in, op, operand(op, is_store), type, is_store);
  access->mask = is_masked ? operand(op, is_store + 1) : (Value){};
  return true;
}

Accesses accesses_in(Indices *in, Op root) {
  Accesses accesses = {};
  Access access;
  EACH (op, ops_in(in->v->arena, root, nullptr))
    if (access_of(in, *op, &access))
      PUSH(in->v->arena, accesses, access);
  return accesses;
}

// The buffer or the alloca whose descriptor `base` was read from, or null.
static Value own_memory(Value base) {
  Op field = defining_op(base);
  Op cast = is_op(field, "llvm.extractvalue") ? defining_op(operand(field, 0)) : (Op){};
  if (!is_op(cast, "builtin.unrealized_conversion_cast") || operand_count(cast) != 1)
    return is_op(field, "llvm.alloca") ? base : (Value){};
  Value memref = operand(cast, 0);
  bool is_buffer = mlirValueIsABlockArgument(memref) &&
                   is_kernel(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(memref)));
  return is_buffer || is_op(defining_op(memref), "memref.alloca") ? memref : (Value){};
}

bool may_alias(Indices *in, const Access *a, const Access *b) {
  if (a->is_readonly || b->is_readonly || (a->copy != b->copy && MIN(a->copy, b->copy) >= 0))
    return false;
  if (a->address.sum == b->address.sum) {
    int64_t distance = (int64_t)((uint64_t)b->address.constant - (uint64_t)a->address.constant);
    return distance < a->bytes && distance > -b->bytes;
  }
  if (a->space != b->space && a->space != SPACE_GENERIC && b->space != SPACE_GENERIC)
    return false;
  const Argument *first = argument_behind(in->v, a->base),
                 *second = argument_behind(in->v, b->base);
  Value first_own = own_memory(a->base), second_own = own_memory(b->base);
  if (!IS_NULL(first_own) || !IS_NULL(second_own))
    return SAME(first_own, second_own) || (IS_NULL(first_own) && !first) ||
           (IS_NULL(second_own) && !second);
  if (!first || !second || first == second)
    return true;
  if (is_restricted(a->base) || is_restricted(b->base))
    return false;
  if (!is_bounded_array(first) || !is_bounded_array(second))
    return true;
  int low = argument_number(in->v, MIN(first, second)),
      high = argument_number(in->v, MAX(first, second));
  return !guard(in->v, "disjoint(arg%d, arg%d)", low, high);
}

int64_t address_residue(Indices *in, const Access *access, Form address, int64_t modulus) {
  if (access->space == SPACE_SHARED && !IS_NULL(own_memory(access->base)) &&
      modulus <= SHARED_ALIGNMENT)
    address = subtract_forms(&in->algebra, address, form_of(in, access->base));
  return residue_of(in, address, modulus);
}

bool place_in_piece(Indices *in, const Access *access, Form address, int64_t piece, Form *place) {
  Form base = form_of(in, access->base), rest;
  *place = divide_form(&in->algebra, subtract_forms(&in->algebra, address, base),
                       CONSTANT_FORM(access->bytes), &rest);
  int64_t residue =
      is_invariant(base) && same_form(rest, CONSTANT_FORM(0)) ? residue_of(in, base, piece) : -1;
  *place = plus_constant(*place, residue / access->bytes);
  return residue >= 0;
}

static bool comes_from_float(Value value, int depth) {
  Op op = defining_op(value);
  if (mlirTypeIsAFloat(type_of(value)))
    return true;
  for (int i = 0; depth > 0 && !IS_NULL(op) && i < operand_count(op); i++)
    if (comes_from_float(operand(op, i), depth - 1))
      return true;
  return false;
}

bool is_gathered(Form address) {
  enum { LONGEST_CHAIN = 6 };
  EACH (term, terms_of(address))
    EACH_FACTOR (factor, term)
      if (factor->varies & 1 &&
          (factor->kind == UNKNOWN
               ? factor->varies & WITH_DATA || comes_from_float(factor->value, LONGEST_CHAIN)
               : is_gathered(factor->left) || is_gathered(factor->right)))
        return true;
  return false;
}

bool has_own_hint(Arena *arena, const Access *access) {
  for (Op op = defining_op(access->pointer); IS_ONE_OF(op, "kernel.cache", "llvm.getelementptr");
       op = defining_op(operand(op, 0)))
    if (is_op(op, "kernel.cache") && !equal(keyword_of(arena, attr(op, "hint")), "readonly"))
      return true;
  return false;
}

void add_hint(Arena *arena, const Access *access, const char *hint) {
  Builder b = builder_before(arena, access->op);
  mlirOperationSetOperand(access->op, access->is_store, build_cache(&b, access->pointer, hint));
}

Point middle_of_launch(Variant *v) {
  Point point = {};
  for (int kind = GLOBAL_ID; kind <= BLOCK_ID; kind++)
    for (int axis = 0; axis < 3; axis++)
      point.ids[kind][axis] = peek(v, "%s", id_count(v, (AtomKind)kind, axis)) / 32 * 16;
  // Off the diagonal, where a[x] and a[y] would look like one element.
  for (int axis = 1; axis < 3; axis++)
    point.ids[GLOBAL_ID][axis] -= point.ids[GLOBAL_ID][axis] / 128 * 16 * axis;
  return point;
}

int64_t stride_along(const Access *access, Point point, AtomKind kind, int axis) {
  int64_t here = sample_form(access->address, &point);
  ++*(kind == PROGRESS ? &point.turn : &point.ids[kind][axis]);
  return (int64_t)((uint64_t)sample_form(access->address, &point) - (uint64_t)here);
}
