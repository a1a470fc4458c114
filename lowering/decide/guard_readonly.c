// Requires: variants are made, and still have memref parameters.
// Ensures:  a `readonly` hint is left only where nothing can write the array during the launch,
//           by a guard against overlap with each argument that is written. Such a parameter, and
//           no other, has `kernel.const`. No callee has such a hint.
// Before:   @k__v1(%y, %x) { "kernel.cache"(%x) {guarded, hint = #kernel.readonly} }
// After:    @k__v1(%y, %x {kernel.const}) {kernel.guards = ["disjoint(arg1, arg0)"]}
#include "lowering/analysis/bounds.h"
#include "lowering/analysis/origins.h"
#include "lowering/analysis/usage.h"
#include "lowering/variant.h"

typedef struct Parameter {
  enum { UNDECIDED, KEEP, DROP } verdict;
  bool is_hinted_in_callee;
  Usage usage;
} Parameter;

typedef struct Guarding {
  Variant *v;
  Search search;
  Op stray;
  Parameter *parameters;
} Guarding;

static bool is_readonly_hint(Arena *arena, Op op) {
  return is_op(op, "kernel.cache") && equal(keyword_of(arena, attr(op, "hint")), "readonly");
}

static const Argument *argument_at(const Guarding *g, int index) {
  return &g->v->signature.arguments.items[index];
}

// Whether the parameter refers to memory that the launch gave it.
static bool is_reference(const Guarding *g, int index) {
  return argument_at(g, index)->kind != ARGUMENT_BYTES &&
         refers_to_memory(type_of(parameter(g->v->entry, index)));
}

// A raw pointer has no sizes, so its accesses have to show how far it reaches.
static Bounds extent_of(const Guarding *g, int index, Strings *conditions) {
  Arena *arena = g->v->arena;
  if (argument_at(g, index)->kind != ARGUMENT_ARRAY)
    return footprint_of(arena, parameter(g->v->entry, index), conditions);
  if (!argument_at(g, index)->is_bounded)
    return (Bounds){};
  return (Bounds){format(arena, "arg%d.low", index), format(arena, "arg%d.high", index)};
}

// Adds the conditions under which nothing writes argument `index`, or says why there are none.
static const char *overlap_conditions(const Guarding *g, int index, Strings *conditions) {
  Arena *arena = g->v->arena;
  if (is_restricted(parameter(g->v->entry, index)))
    return nullptr;
  if (!IS_NULL(g->stray))
    return format(arena, "'%s' at line %d may write any memory", op_name(g->stray),
                  place_of(mlirOperationGetLocation(g->stray)).line);
  for (int other = 0; other < parameter_count(g->v->entry); other++) {
    if (IS_NULL(g->parameters[other].usage.write) || is_restricted(parameter(g->v->entry, other)))
      continue;
    Bounds read = extent_of(g, index, conditions), written = extent_of(g, other, conditions);
    const char *name = describe_argument(arena, argument_at(g, other));
    if (!read.low)
      return format(arena, "its extent is unknown, so it may overlap %s", name);
    if (!written.low)
      return format(arena, "the extent of the writes to %s is unknown", name);
    bool are_arrays = argument_at(g, index)->kind == ARGUMENT_ARRAY &&
                      argument_at(g, other)->kind == ARGUMENT_ARRAY;
    PUSH(arena, *conditions,
         are_arrays ? format(arena, "disjoint(arg%d, arg%d)", index, other)
                    : format(arena, "(%s <= %s || %s <= %s)", read.high, written.low, written.high,
                             read.low));
  }
  return nullptr;
}

// Null if the entry may load the argument as read-only.
static const char *obstacle(const Guarding *g, int index) {
  Variant *v = g->v;
  if (!IS_NULL(g->parameters[index].usage.write))
    return "the kernel may write it";
  Strings conditions = {};
  const char *reason = overlap_conditions(g, index, &conditions);
  const char *all = reason ? "0" : conjunction(v->arena, conditions);
  if (!reason && !conditions.count)
    return nullptr;
  if (v->kind == TUNED)
    return reason || guard(v, "%s", all) ? reason : "it overlaps an array that is written";
  // Whoever launches NAME answers for the annotation. kopt's launcher does so by a guard, and never
  // picks NAME if no guard can tell.
  require(v, "%s", all);
  return nullptr;
}

static bool may_read_only(const Guarding *g, int index, Op place) {
  Variant *v = g->v;
  Parameter *p = &g->parameters[index];
  if (p->verdict == UNDECIDED) {
    const char *name = describe_argument(v->arena, argument_at(g, index));
    const char *reason = obstacle(g, index);
    if (reason)
      report(v->c, SEVERITY_DECLINED, place, "no read-only loads from %s: %s", name, reason);
    else
      explain(v->c, place, "read-only loads from %s: nothing writes it during the launch", name);
    p->verdict = reason ? DROP : KEEP;
  }
  return p->verdict == KEEP;
}

// The parameters that `value` may be a view of. None if it may be a view of anything else.
static Integers parameters_behind(const Guarding *g, Value value) {
  Integers indices = {};
  EACH (origin, origins_of(g->v->arena, value, g->search)) {
    int index = parameter_index(*origin);
    if (index < 0 || index >= parameter_count(g->v->entry) ||
        !SAME(*origin, parameter(g->v->entry, index)) || !is_reference(g, index))
      return (Integers){};
    PUSH(g->v->arena, indices, index);
  }
  return indices;
}

static bool is_backed(const Guarding *g, Op hint) {
  Variant *v = g->v;
  if (v->kind == GENERAL || (v->kind == PLAIN && has_attr(hint, "guarded")))
    return false;
  bool is_in_callee = !is_inside(hint, v->entry);
  Op place = is_in_callee ? v->entry : hint;
  Integers indices = parameters_behind(g, operand(hint, 0));
  bool is_safe = indices.count > 0;
  if (!is_safe)
    report(v->c, SEVERITY_DECLINED, place,
           "no read-only loads at line %d: only the arrays of a launch can have them",
           place_of(mlirOperationGetLocation(hint)).line);
  EACH (index, indices) {
    Parameter *p = &g->parameters[*index];
    is_safe &= may_read_only(g, (int)*index, place);
    p->is_hinted_in_callee |= is_in_callee && p->verdict == KEEP && IS_NULL(p->usage.coherent);
  }
  return is_safe;
}

// A callee serves every entry, so its hints move to the calls, whose entry has the guards.
// `specialize-callees` takes them back in.
static void hint_arguments(const Guarding *g, Op call) {
  Builder b = builder_before(g->v->arena, call);
  for (int i = 0; i < operand_count(call); i++) {
    Value given = operand(call, i);
    Integers indices =
        refers_to_memory(type_of(given)) ? parameters_behind(g, given) : (Integers){};
    bool is_wanted = indices.count > 0;
    EACH (index, indices)
      is_wanted &= g->parameters[*index].is_hinted_in_callee;
    if (is_wanted)
      mlirOperationSetOperand(call, i, build_cache(&b, given, "readonly"));
  }
}

static Status guard_hints(Variant *v) {
  if (is_flattened(v))
    return OK;
  int count = parameter_count(v->entry);
  Guarding g = {v, search_in(v->arena, v->entry), stray_write(v->arena, v->entry),
                NEW(v->arena, Parameter, count)};
  for (int i = 0; i < count; i++)
    if (is_reference(&g, i))
      g.parameters[i].usage = usage_of(v->arena, parameter(v->entry, i));
  EACH (hint, reachable_ops(v->arena, v->entry)) {
    if (!is_readonly_hint(v->arena, *hint))
      continue;
    bool is_kept = is_backed(&g, *hint), is_own = is_inside(*hint, v->entry);
    if (is_own && is_kept)
      set_attr(*hint, "guarded", (Attr){});
    else if (is_own)
      replace_op(*hint, VALUES(operand(*hint, 0)));
  }
  EACH (call, g.search.calls)
    if (is_inside(*call, v->entry))
      hint_arguments(&g, *call);
  Builder b = builder_before(v->arena, v->entry);
  for (int i = 0; i < count; i++)
    set_parameter_attr(v->arena, v->entry, i, "kernel.const",
                       g.parameters[i].verdict == KEEP ? unit_attr(&b) : (Attr){});
  return OK;
}

static Status drop_hint_in_callee(Compilation *c, Builder *, Op hint) {
  bool is_unguarded = is_readonly_hint(c->arena, hint) && !is_kernel(enclosing_function(hint));
  return is_unguarded ? replace(hint, operand(hint, 0)) : OK;
}

Status guard_readonly(Compilation *c, Op module) {
  EACH (entry, kernels_in(c->arena, module))
    TRY(run_on_variant(c, *entry, guard_hints));
  return apply_patterns(c, module, &(Pattern){"kernel.cache", drop_hint_in_callee}, 1);
}
