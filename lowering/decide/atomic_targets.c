#include "lowering/decide/atomic_targets.h"

#include "dialects/effects.h"
#include "lowering/analysis/freedom.h"
#include "lowering/analysis/origins.h"
#include "lowering/analysis/shared_memory.h"
#include "lowering/analysis/usage.h"
#include "lowering/convert/device_builder.h"
#include "runtime/device.h"

#include <string.h>

enum {
  MOST_TABLE_BYTES = 32 * 1024, // for all tables together
  THREADS_PER_ENTRY = 32, // of a table, below which filling and adding it cost more than it saves
  MOST_TOTALS = 32,
  REDUCTION_BYTES = 8 * 1024, // of shared memory, which sums across a block take later
};

static const Operation operations[] = {
    {1, "arith.addi", "add", ZERO},
    {3, "arith.andi", "and", ALL_ONES},
    {5, "arith.ori", "or", ZERO},
    {6, "arith.xori", "xor", ZERO},
    {7, "arith.maxsi", "maxsi", LEAST},
    {8, "arith.minsi", "minsi", GREATEST},
    {9, "arith.maxui", "maxui", ZERO},
    {10, "arith.minui", "minui", ALL_ONES},
    {11, "arith.addf", "add", NEGATIVE_ZERO},
    {13, "arith.maxnumf", "maxnumf", NOT_A_NUMBER},
    {14, "arith.minnumf", "minnumf", NOT_A_NUMBER},
    {19, "arith.maximumf", "maximumf", NEGATIVE_INFINITY},
    {20, "arith.minimumf", "minimumf", POSITIVE_INFINITY},
};

static const Operation *operation_of(Op atomic) {
  for (int i = 0; i < COUNT(operations); i++)
    if (int_attr_or(atomic, "bin_op", -1) == operations[i].instruction)
      return &operations[i];
  return nullptr;
}

int64_t element_bytes(const Target *target) { return bit_width(target->element) / 8; }

static bool adopts_element(Target *target, Type element) {
  if (IS_NULL(target->element))
    target->element = element;
  return SAME(target->element, element) && !mlirTypeIsAVector(element) &&
         (bit_width(element) == 32 || bit_width(element) == 64);
}

// One of them will stand for all.
static bool are_alike(Op atomic, Op other) {
  return operation_of(atomic) == operation_of(other) &&
         SAME(attr(atomic, "ordering"), attr(other, "ordering")) &&
         SAME(attr(atomic, "syncscope"), attr(other, "syncscope"));
}

static bool collect_atomics(Arena *arena, Value pointer, int steps, Target *target) {
  EACH (user, users_of(arena, pointer)) {
    if (is_decision(*user))
      continue;
    if (is_op(*user, "llvm.getelementptr") && steps == 0 && operand_count(*user) == 2) {
      if (!adopts_element(target, mlirTypeAttrGetValue(attr(*user, "elem_type"))) ||
          !collect_atomics(arena, result(*user, 0), 1, target))
        return false;
      continue;
    }
    if (!is_op(*user, "llvm.atomicrmw") || !operation_of(*user) ||
        (target->operation && !are_alike(*user, target->atomics.items[0])) ||
        !adopts_element(target, type_of(result(*user, 0))))
      return false;
    target->operation = operation_of(*user);
    PUSH(arena, target->atomics, *user);
  }
  return true;
}

// A pointer that comes from memory or from a number may lead anywhere.
static bool has_stray_pointers(Variant *v) {
  EACH (op, reachable_ops(v->arena, v->entry))
    if (result_count(*op) == 1 && (is_op(*op, "llvm.inttoptr") || effects_of(*op) & READS) &&
        strstr(type_text(v->arena, type_of(result(*op, 0))), "ptr"))
      return true;
  return false;
}

// A raw pointer may point at one.
static bool names_global_variable(Variant *v) {
  EACH (op, reachable_ops(v->arena, v->entry))
    if (IS_ONE_OF(*op, "llvm.mlir.addressof", "memref.get_global") &&
        !is_module_shared_memory(*op) && space_of_origin(result(*op, 0)) != SPACE_CONSTANT)
      return true;
  return false;
}

static bool is_kept_apart(Variant *v, const Target *target) {
  const Argument *own = target->argument;
  if (is_restricted(target->pointer))
    return true;
  if (has_stray_pointers(v) ||
      (own->kind == ARGUMENT_ARRAY ? !own->is_bounded : names_global_variable(v)))
    return false;
  Strings conditions = {};
  for (int i = 0; i < parameter_count(v->entry); i++) {
    Value pointer = parameter(v->entry, i);
    const Argument *other = argument_behind(v, pointer);
    if (!other || other == own)
      continue;
    if (is_bounded_array(own) && is_bounded_array(other))
      PUSH(v->arena, conditions,
           format(v->arena, "disjoint(arg%d, arg%d)", argument_number(v, other),
                  argument_number(v, own)));
    else if (!is_restricted(pointer) && !is_parameter_with(pointer, "kernel.const"))
      return false;
  }
  return guard_all(v, conditions);
}

bool is_same_in_warp(Variant *v, Form address) {
  return is_invariant(address) ||
         (!(form_varies(address) & 1) && peek(v, "%s %% %d", v->block[0], WARP_THREADS) == 0);
}

// Whether a thread updates a few addresses that its warp shares, or that stay the same along
// `axis`.
static bool suits_registers(Indices *in, const Target *target, int axis) {
  Map distinct = {.arena = in->v->arena};
  int count = 0;
  EACH (atomic, target->atomics) {
    Form address = form_of(in, operand(*atomic, 0));
    if (!is_geometric(address) ||
        (!is_same_in_warp(in->v, address) && form_varies(address) & (1U << axis)))
      return false;
    // A warp sums by shuffles, which would not order its lanes' writes before the atomic.
    if (int_attr_or(*atomic, "ordering", MONOTONIC) > MONOTONIC && !is_invariant(address) &&
        is_same_in_warp(in->v, address))
      return false;
    const void *key = (const char *)address.sum + address.constant;
    count += !map_get(&distinct, key);
    map_set(&distinct, key, key);
  }
  return count <= MOST_TOTALS;
}

// Of the elements from the pointer on; INT64_MAX if an index may lie before it.
static int64_t last_reached(Indices *in, Op atomic) {
  Op gep = defining_op(operand(atomic, 0));
  Range index = IS_NULL(gep) ? (Range){} : fact_of(in, operand(gep, 1)).range;
  return index.low < 0 ? INT64_MAX : index.high;
}

// A raw pointer has no size. Its table holds the first elements, and the others bypass it.
static int64_t window_bytes(Indices *in, const Target *target) {
  int64_t last = 0;
  EACH (atomic, target->atomics)
    last = MAX(last, last_reached(in, *atomic));
  return (MIN(last, MOST_IN_WINDOW - 1) + 1) * element_bytes(target);
}

bool may_miss_table(Indices *in, const Target *target, Op atomic) {
  return target->argument->kind != ARGUMENT_ARRAY && last_reached(in, atomic) >= MOST_IN_WINDOW;
}

static bool plan_table(Indices *in, Target *target, int64_t available) {
  Variant *v = in->v;
  int number = argument_number(v, target->argument);
  bool is_array = target->argument->kind == ARGUMENT_ARRAY;
  int64_t element = element_bytes(target), bytes = 1024;
  const char *extent = is_array ? format(v->arena, "arg%d.high - arg%d", number, number)
                                : format(v->arena, "%ld", window_bytes(in, target));
  if (!prefer(v, "%s <= %ld", extent, available) ||
      (is_array && !guard(v, "arg%d.low == arg%d", number, number)))
    return false;
  while (!guard(v, "%s <= %ld", extent, bytes))
    bytes *= 2;
  if (bytes > available || !is_large_launch(v, THREADS_PER_ENTRY * bytes / element))
    return false;
  target->table_bytes = bytes;
  target->table_length = format(v->arena, "(%s) / %ld", extent, element);
  return true;
}

Targets find_atomic_targets(Indices *in, int axis) {
  Variant *v = in->v;
  Targets targets = {};
  int64_t used = shared_bytes_in(v->arena, v->entry);
  int64_t available = MIN(used ? MOST_TABLE_BYTES / 4 : MOST_TABLE_BYTES,
                          MAX_STATIC_SHARED_BYTES - REDUCTION_BYTES - used);
  if (available < 0) {
    report(v->c, SEVERITY_DECLINED, v->entry,
           "atomics not combined: the kernel may use nearly all shared memory itself");
    return targets;
  }
  for (int i = 0; i < parameter_count(v->entry); i++) {
    Target target = {parameter(v->entry, i), argument_behind(v, parameter(v->entry, i))};
    if (!target.argument || !collect_atomics(v->arena, target.pointer, 0, &target) ||
        target.atomics.count == 0)
      continue;
    Op first = target.atomics.items[0];
    if (!is_kept_apart(v, &target))
      report(v->c, SEVERITY_DECLINED, first, "atomics not combined: other accesses may overlap %s",
             describe_argument(v->arena, target.argument));
    else if (suits_registers(in, &target, axis) || plan_table(in, &target, available))
      PUSH(v->arena, targets, target);
    else
      report(v->c, SEVERITY_DECLINED, first,
             "atomics not combined: %s is too large for shared memory, or for so few threads",
             describe_argument(v->arena, target.argument));
    available -= target.table_bytes;
  }
  return targets;
}
