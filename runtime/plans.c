// Remembers a kernel's latest launches, so that one like them is not checked or evaluated again.
// Launches are alike if they differ only in scalars that every entry just passes on. A launch
// that also has other addresses than the last one evaluates only what depends on those.
#include "runtime/launcher.h"

#include <string.h>

// A new entry may depend on a scalar that the others do not.
static void sort_slots(Kernel *kernel) {
  const Signature *signature = &kernel->signature;
  Arena scratch = {};
  bool *matters = NEW(&scratch, bool, signature->slot_count);
  EACH (entry, kernel->entries)
    mark_read_slots(&(*entry)->formulas, (*entry)->deciding, matters);
  kernel->passed_slots.count = kernel->arrays.count = 0;
  EACH (argument, signature->arguments) {
    int slot = argument->first_slot;
    if (argument->kind == ARGUMENT_ARRAY)
      PUSH(&kernel->arena, kernel->arrays,
           {slot, argument_bit(argument - signature->arguments.items)});
    else if (argument->kind == ARGUMENT_SCALAR && !matters[slot])
      PUSH(&kernel->arena, kernel->passed_slots, slot);
  }
  kernel->sorted_entries = kernel->entries.count;
  arena_free(&scratch);
}

// It only rules plans out, so it takes just the slots that are most likely to differ.
static uint64_t hash_arrays(const Kernel *kernel, const int64_t *slots) {
  uint64_t hash = (uint64_t)slots[SLOT_GRID];
  EACH (array, kernel->arrays)
    hash = 3 * hash + (uint64_t)slots[array->first_slot + ARRAY_POINTER];
  return hash;
}

static bool is_same_request(const LaunchPlan *plan, const Launch *launch) {
  return plan->entry && plan->has_batch == (launch->batch != nullptr) &&
         (launch->variant ? equal(launch->variant, plan->entry->name) : !plan->is_forced);
}

// The plan's values take the scalars that are passed on, and the launch takes the derived slots.
// After that, one comparison covers all the others.
static bool share_slots(const Kernel *kernel, int64_t *values, int64_t *slots) {
  EACH (slot, kernel->passed_slots)
    values[*slot] = slots[*slot];
  memset(slots + SLOT_ORIGIN, 0, 3 * sizeof *slots);
  EACH (array, kernel->arrays)
    memcpy(slots + array->first_slot + ARRAY_LOW, values + array->first_slot + ARRAY_LOW,
           (ARRAY_SIZES - ARRAY_LOW) * sizeof *slots);
  return memcmp(slots, values, (size_t)kernel->signature.slot_count * sizeof *slots) == 0;
}

static LaunchPlan *known_plan(Kernel *kernel, Launch *launch, uint64_t hash) {
  for (LaunchPlan *plan = kernel->plans; plan < kernel->plans + REMEMBERED_LAUNCHES; plan++)
    if (plan->hash == hash && is_same_request(plan, launch) &&
        share_slots(kernel, plan->values, launch->slots))
      return plan;
  return nullptr;
}

static LaunchPlan *keep_next_plan(Kernel *kernel, uint64_t hash) {
  LaunchPlan *plan = &kernel->plans[kernel->next_plan];
  plan->hash = hash;
  kernel->next_plan = (kernel->next_plan + 1) % REMEMBERED_LAUNCHES;
  return plan;
}

// An absurd extent has been clamped, or might have to be, and so cannot just be shifted.
static bool shift_extent(int64_t *array, int64_t pointer) {
  if ((uint64_t)(pointer | array[ARRAY_POINTER] | array[ARRAY_LOW] | array[ARRAY_HIGH]) >> 60)
    return false;
  array[ARRAY_LOW] += pointer - array[ARRAY_POINTER];
  array[ARRAY_HIGH] += pointer - array[ARRAY_POINTER];
  array[ARRAY_POINTER] = pointer;
  return true;
}

// The last plan at other addresses, if its entry gives the same answers there. Or else null.
static LaunchPlan *moved_plan(Kernel *kernel, Launch *launch, uint64_t hash) {
  LaunchPlan *last = kernel->last_plan, *plan = &kernel->plans[kernel->next_plan];
  if (!last || !last->is_exact || !is_same_request(last, launch))
    return nullptr;
  Entry *entry = last->entry;
  reserve_values(kernel, plan, entry);
  int64_t *values = plan->values;
  memmove(values, last->values, (size_t)value_count(&entry->formulas) * sizeof *values);
  plan->entry = nullptr;
  uint64_t moved = 0;
  EACH (array, kernel->arrays) {
    int64_t *own = values + array->first_slot;
    int64_t pointer = launch->slots[array->first_slot + ARRAY_POINTER];
    if (pointer != own[ARRAY_POINTER] && shift_extent(own, pointer))
      moved |= array->bit;
  }
  if (!share_slots(kernel, values, launch->slots) ||
      !follow_arrays(&entry->formulas, entry->moving, moved, values))
    return nullptr;
  int capacity = plan->value_capacity;
  *plan = *last;
  plan->entry = entry;
  plan->values = values;
  plan->value_capacity = capacity;
  return keep_next_plan(kernel, hash);
}

static LaunchShape shape_of_launch(const Entry *entry, const int64_t *values) {
  LaunchShape shape = {.first.shared_bytes = (uint32_t)(values[SLOT_SHARED] + entry->shared_bytes)};
  for (int axis = 0; axis < 3; axis++) {
    shape.grid[axis] = values[entry->grid[axis]];
    shape.first.grid[axis] = (uint32_t)MIN(shape.grid[axis], grid_limit(axis));
    shape.first.block[axis] = (uint32_t)values[entry->block[axis]];
    shape.is_empty |= shape.grid[axis] == 0;
    shape.has_pieces |= shape.grid[axis] > grid_limit(axis);
  }
  return shape;
}

// It stays out of the code that a warm launch runs.
[[gnu::noinline]] static Status make_plan(Kernel *kernel, Launch *launch, LaunchPlan **made,
                                          Error *error) {
  const Signature *signature = &kernel->signature;
  derive_slots(signature, launch->slots);
  TRY(check_launch(signature, launch->slots, error));
  if (is_empty_launch(launch->slots))
    return OK;
  LaunchPlan *plan = &kernel->plans[kernel->next_plan];
  plan->has_batch = launch->batch != nullptr;
  plan->size = launch->batch ? launch_size(signature, launch->slots) : LAUNCH_LARGE;
  Status status = select_entry(kernel, launch->slots, launch->variant, plan, error);
  if (kernel->sorted_entries != kernel->entries.count)
    sort_slots(kernel);
  if (status != OK || check_entry(plan->entry, plan->values, error) != OK) {
    plan->entry = nullptr;
    return FAILED;
  }
  plan->is_forced = launch->variant != nullptr;
  plan->shape = shape_of_launch(plan->entry, plan->values);
  *made = kernel->last_plan = keep_next_plan(kernel, hash_arrays(kernel, launch->slots));
  return OK;
}

Status plan_launch(Kernel *kernel, Launch *launch, LaunchPlan **found, Error *error) {
  uint64_t hash = hash_arrays(kernel, launch->slots);
  LaunchPlan *plan = known_plan(kernel, launch, hash);
  if (!plan && !(plan = moved_plan(kernel, launch, hash)))
    return make_plan(kernel, launch, found, error);
  *found = kernel->last_plan = plan;
  return OK;
}
