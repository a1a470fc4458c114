// Picks the entry for a launch, and has one compiled where that gives a better one.
#include "runtime/launcher.h"

#include <string.h>

typedef struct Selection {
  Kernel *kernel;
  const int64_t *slots;
  LaunchPlan *plan; // its values are those of the entry that was last evaluated
  Error *error;
  bool is_for_chains;
} Selection;

void reserve_values(Kernel *kernel, LaunchPlan *plan, const Entry *entry) {
  int count = value_count(&entry->formulas);
  if (count > plan->value_capacity) {
    plan->value_capacity = 2 * count;
    plan->values = NEW(&kernel->arena, int64_t, plan->value_capacity);
  }
}

static const int64_t *evaluate(Selection *s, Entry *entry) {
  LaunchPlan *plan = s->plan;
  if (plan->entry == entry)
    return plan->values;
  reserve_values(s->kernel, plan, entry);
  memcpy(plan->values, s->slots, (size_t)s->kernel->signature.slot_count * sizeof *s->slots);
  evaluate_formulas(&entry->formulas, plan->values);
  plan->entry = entry;
  return plan->values;
}

static const Condition *first_that(bool holds, Conditions conditions, const int64_t *values) {
  EACH (condition, conditions)
    if ((values[condition->place] == 1) == holds)
      return condition;
  return nullptr;
}

static const Condition *failed_guard(Selection *s, Entry *entry) {
  return first_that(false, entry->guards, evaluate(s, entry));
}

static bool accepts(const Entry *entry, const int64_t *values) {
  return !first_that(false, entry->guards, values) && !first_that(false, entry->prefers, values);
}

bool is_made_for(const Entry *entry, const int64_t *values) {
  return accepts(entry, values) && !first_that(true, entry->misses, values);
}

static bool is_candidate(Selection *s, Entry *entry) { return accepts(entry, evaluate(s, entry)); }

static bool is_exact_match(Selection *s, Entry *entry) {
  return entry->kind == ENTRY_TUNED && entry->is_for_chains == s->is_for_chains &&
         is_made_for(entry, evaluate(s, entry));
}

static bool is_better(const Entry *entry, const Entry *than) {
  if (!than || entry->kind != than->kind)
    return !than || entry->kind > than->kind;
  return entry->guards.count > than->guards.count;
}

static Entry *best_candidate(Selection *s) {
  Entry *best = nullptr;
  EACH (entry, s->kernel->entries)
    if (is_better(*entry, best) && is_candidate(s, *entry))
      best = *entry;
  return best;
}

static Entry *exact_match(Selection *s) {
  Entry *last = s->kernel->last_entry;
  if (last && is_exact_match(s, last))
    return last;
  EACH (entry, s->kernel->entries)
    if (*entry != last && is_exact_match(s, *entry))
      return *entry;
  return nullptr;
}

static Status require_guards(Selection *s, Entry *entry) {
  const Condition *guard = failed_guard(s, entry);
  if (guard)
    return set_error(s->error, "the guard '%s' of '%s' does not hold", guard->text, entry->name);
  return OK;
}

// Leaves `made` alone if the compiler cannot make a tuned variant.
static Status make_tuned(Selection *s, Entry **made) {
  Kernel *kernel = s->kernel;
  Compiler compiler = kernel->program->compiler;
  if (!compiler.compile || !compiler.tunes || kernel->tuned_count >= MAX_TUNED_VARIANTS)
    return OK;
  int known = kernel->entries.count;
  TRY(compile_entries(kernel, s->slots, s->is_for_chains, s->error));
  for (int i = known; i < kernel->entries.count; i++)
    if (kernel->entries.items[i]->kind == ENTRY_TUNED) {
      *made = kernel->entries.items[i];
      return OK;
    }
  kernel->tuned_count++;
  return OK;
}

static Status make_untuned(Selection *s) {
  if (s->kernel->has_untuned || !s->kernel->program->compiler.compile)
    return OK;
  return compile_entries(s->kernel, nullptr, false, s->error);
}

static Status select_best(Selection *s, Entry **entry) {
  if ((*entry = exact_match(s)))
    return OK;
  TRY(make_tuned(s, entry));
  if (*entry)
    return require_guards(s, *entry);
  if ((*entry = best_candidate(s)))
    return OK;
  TRY(make_untuned(s));
  if ((*entry = best_candidate(s)))
    return OK;
  return set_error(s->error, "no entry accepts these arguments");
}

static Entry *entry_named(const Kernel *kernel, const char *name) {
  EACH (entry, kernel->entries)
    if (equal((*entry)->name, name))
      return *entry;
  return nullptr;
}

static Status refuse_name(Selection *s, const char *name) {
  Arena arena = {};
  Text names = {&arena};
  EACH (entry, s->kernel->entries)
    append(&names, "%s%s", names.length ? ", " : "", (*entry)->name);
  Status status = set_error(s->error, "there is no entry '%s'; the entries are: %s", name,
                            names.length ? names.data : "none");
  arena_free(&arena);
  return status;
}

// The entry may be one that is yet to be made: an untuned one, or the variant for this launch.
static Status select_named(Selection *s, const char *name, Entry **entry) {
  if (!entry_named(s->kernel, name))
    TRY(make_untuned(s));
  if (!entry_named(s->kernel, name) && !exact_match(s))
    TRY(make_tuned(s, entry));
  *entry = entry_named(s->kernel, name);
  return *entry ? require_guards(s, *entry) : refuse_name(s, name);
}

Status select_entry(Kernel *kernel, const int64_t *slots, const char *variant, LaunchPlan *plan,
                    Error *error) {
  Selection s = {kernel, slots, plan, error,
                 plan->size == LAUNCH_TINY && kernel->program->compiler.compile_dependent};
  Entry *entry = plan->entry = nullptr;
  TRY(variant ? select_named(&s, variant, &entry) : select_best(&s, &entry));
  evaluate(&s, entry);
  plan->is_exact = is_exact_match(&s, entry);
  Device *device = kernel->program->device;
  if (!entry->function)
    TRY(device->find(device, entry->module, entry->name, &entry->function, error));
  kernel->last_entry = entry;
  return OK;
}
