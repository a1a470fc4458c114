#include "lowering/variant.h"

#include "lowering/target/manifest.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [PLAIN] = "plain", [GENERAL] = "general", [TUNED] = "tuned"};

const char *variant_kind_name(VariantKind kind) { return kind_names[kind]; }

static Strings read_strings(Variant *v, const char *name) {
  Strings strings = {};
  EACH (element, elements_of(v->arena, attr(v->entry, name)))
    PUSH(v->arena, strings, string_of(*element));
  return strings;
}

Attr strings_attr(const Builder *b, Strings strings) {
  Attrs elements = {};
  EACH (text, strings)
    PUSH(b->arena, elements, string_attr(b, *text));
  return strings.count ? array_attr(b, elements) : (Attr){};
}

static void write_strings(Variant *v, const char *name, Strings strings) {
  Builder b = builder_before(v->arena, v->entry);
  set_attr(v->entry, name, strings_attr(&b, strings));
}

static Status read_sample(Variant *v) {
  Attr slots = attr(v->entry, "kernel.sample");
  if (IS_NULL(slots))
    return OK;
  if (mlirDenseArrayGetNumElements(slots) != v->signature.slot_count)
    return fail(v->entry, "'kernel.sample' needs %d slots", v->signature.slot_count);
  int64_t *sample = NEW(v->arena, int64_t, v->signature.slot_count);
  for (int i = 0; i < v->signature.slot_count; i++)
    sample[i] = mlirDenseI64ArrayGetElement(slots, i);
  v->sample = sample;
  return OK;
}

static Status open_variant(Variant *v) {
  while (!equal(string_of(attr(v->entry, "kernel.variant")), kind_names[v->kind]))
    if (v->kind++ == TUNED)
      return fail(v->entry, "'kernel.variant' must be \"plain\", \"general\" or \"tuned\"");
  TRY(signature_of(v->c, v->entry, &v->signature));
  v->guards = read_strings(v, "kernel.guards");
  v->prefers = read_strings(v, "kernel.prefers");
  v->misses = read_strings(v, "kernel.misses");
  Strings grid = read_strings(v, "kernel.grid"), block = read_strings(v, "kernel.block");
  for (int axis = 0; axis < 3; axis++) {
    v->grid[axis] = grid.count ? grid.items[axis] : format(v->arena, "grid.%c", axis_name(axis));
    v->block[axis] =
        block.count ? block.items[axis] : format(v->arena, "block.%c", axis_name(axis));
  }
  return read_sample(v);
}

// The length of `condition` up to its last word, if that is the number in "... <= N" or "... >= N".
static size_t before_bound(const char *condition) {
  const char *last = strrchr(condition, ' ');
  bool is_bound = last && last - condition > 2 &&
                  (starts_with(last - 2, "<= ") || starts_with(last - 2, ">= ")) &&
                  !last[1 + strspn(last + 1, "0123456789")];
  return is_bound ? (size_t)(last - condition) : 0;
}

// Of several bounds on one thing, only the tightest needs checking.
static Strings without_implied(Arena *arena, Strings conditions) {
  Strings kept = {};
  EACH (condition, conditions) {
    size_t length = before_bound(*condition);
    int at = length ? 0 : kept.count;
    while (at < kept.count && !(before_bound(kept.items[at]) == length &&
                                strncmp(kept.items[at], *condition, length) == 0))
      at++;
    if (at == kept.count)
      PUSH(arena, kept, *condition);
    else if ((strtoll(*condition + length, nullptr, 10) <
              strtoll(kept.items[at] + length, nullptr, 10)) == ((*condition)[length - 2] == '<'))
      kept.items[at] = *condition;
  }
  return kept;
}

Status run_on_variant(Compilation *c, Op entry, Status (*pass)(Variant *)) {
  if (!has_attr(entry, "kernel.of") || !is_op(entry, "gpu.func"))
    return decline(c, entry, "left alone: this pass works on what --make-variants makes");
  Variant v = {c, c->arena, entry};
  TRY(open_variant(&v));
  TRY(pass(&v));
  write_strings(&v, "kernel.guards", without_implied(v.arena, v.guards));
  write_strings(&v, "kernel.prefers", without_implied(v.arena, v.prefers));
  write_strings(&v, "kernel.misses", v.misses);
  write_strings(&v, "kernel.grid", (Strings){v.grid, 3});
  write_strings(&v, "kernel.block", (Strings){v.block, 3});
  return OK;
}

Status run_on_tuned(Compilation *c, Op entry, Status (*pass)(Variant *)) {
  bool is_untuned = has_attr(entry, "kernel.of") && !has_attr(entry, "kernel.sample");
  return is_untuned ? OK : run_on_variant(c, entry, pass);
}

Variant scratch_copy(const Variant *v) {
  Variant copy = *v;
  copy.guards.capacity = copy.prefers.capacity = copy.misses.capacity =
      0; // they move when they grow
  return copy;
}

const char *thread_count(const Variant *v) {
  Text product = {.arena = v->arena};
  for (int i = 0; i < 6; i++) {
    const char *factor = i % 2 ? v->block[i / 2] : v->grid[i / 2];
    if (!equal(factor, "1"))
      append(&product, "%s%s", product.length ? " * " : "", grouped(v->arena, factor));
  }
  return product.length ? product.data : "1";
}

const char *grouped(Arena *arena, const char *formula) {
  int depth = 0;
  for (const char *at = formula; *at; at++) {
    depth += (*at == '(') - (*at == ')');
    if (depth == 0 && strchr("+-/%", *at))
      return format(arena, "(%s)", formula);
  }
  return formula;
}

static int64_t evaluate(Variant *v, const char *formula) {
  return v->sample ? formula_value(&v->signature, v->sample, formula) : NO_VALUE;
}

int64_t peek(Variant *v, const char *formula, ...) {
  return evaluate(v, FORMAT_ARGUMENTS(v->arena, formula));
}

static void add_once(Variant *v, Strings *list, const char *condition) {
  if (!is_listed(*list, condition))
    PUSH(v->arena, *list, condition);
}

bool guard_all(Variant *v, Strings conditions) {
  EACH (condition, conditions)
    if (!is_listed(v->guards, *condition) && evaluate(v, *condition) != 1) {
      if (v->sample)
        add_once(v, &v->misses, *condition);
      return false;
    }
  EACH (condition, conditions)
    add_once(v, &v->guards, *condition);
  return true;
}

bool guard(Variant *v, const char *condition, ...) {
  const char *text = FORMAT_ARGUMENTS(v->arena, condition);
  return guard_all(v, (Strings){&text, 1});
}

bool guard_even_ends(Variant *v, const Argument *array, int64_t bytes) {
  int number = argument_number(v, array);
  return array->is_bounded &&
         guard(v, "arg%d.low %% %ld == 0 && arg%d.high %% %ld == 0", number, bytes, number, bytes);
}

void require(Variant *v, const char *condition, ...) {
  add_once(v, &v->guards, FORMAT_ARGUMENTS(v->arena, condition));
}

bool prefer(Variant *v, const char *condition, ...) {
  const char *text = FORMAT_ARGUMENTS(v->arena, condition);
  int64_t holds = evaluate(v, text);
  if (holds != NO_VALUE)
    add_once(v, &v->prefers, holds ? text : format(v->arena, "!(%s)", text));
  return holds == 1;
}

const char *formula_of_parameter(Value value) {
  int index = parameter_index(value);
  if (index < 0)
    return nullptr;
  Op function = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  if (!IS_NULL(parameter_attr(function, index, "kernel.passing")))
    return nullptr;
  return string_of(parameter_attr(function, index, "kernel.value"));
}

Value parameter_for(Variant *v, Type type, const char *formula) {
  int count = parameter_count(v->entry);
  for (int i = 0; i < count; i++) {
    Value existing = parameter(v->entry, i);
    if (SAME(type_of(existing), type) && equal(formula_of_parameter(existing), formula))
      return existing;
  }
  Builder b = builder_before(v->arena, v->entry);
  Value added = insert_parameter(v->arena, v->entry, count, type, b.location);
  set_parameter_attr(v->arena, v->entry, count, "kernel.value", string_attr(&b, formula));
  return added;
}

const Argument *argument_behind(Variant *v, Value pointer) {
  const char *formula = formula_of_parameter(without_hints(pointer));
  if (!formula || !is_pointer(type_of(pointer)) || !starts_with(formula, "arg"))
    return nullptr;
  char *end;
  long number = strtol(formula + strlen("arg"), &end, 10);
  if (*end || number < 0 || number >= v->signature.arguments.count)
    return nullptr;
  return &v->signature.arguments.items[number];
}

const Argument *array_behind(Variant *v, Value pointer) {
  const Argument *argument = argument_behind(v, pointer);
  return argument && argument->kind == ARGUMENT_ARRAY ? argument : nullptr;
}

int argument_number(const Variant *v, const Argument *argument) {
  return (int)(argument - v->signature.arguments.items);
}

bool is_flattened(const Variant *v) {
  int count = parameter_count(v->entry);
  return count == 0 || count != v->signature.arguments.count ||
         !IS_NULL(parameter_attr(v->entry, 0, "kernel.value"));
}

bool is_parameter_with(Value pointer, const char *attribute) {
  pointer = without_hints(pointer);
  if (parameter_index(pointer) < 0)
    return false;
  Op function = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(pointer));
  return !IS_NULL(parameter_attr(function, parameter_index(pointer), attribute));
}

bool has_narrow_offsets(Value pointer) { return is_parameter_with(pointer, "kernel.index_type"); }

bool is_restricted(Value pointer) {
  return is_parameter_with(pointer, "kernel.restrict") ||
         is_parameter_with(pointer, "llvm.noalias");
}

bool is_large_launch(Variant *v, int64_t threads) {
  return v->c->options.tuning.tile[0] || prefer(v, "%s >= %ld", thread_count(v), threads);
}

int64_t block_threads(Variant *v) {
  return peek(v, "%s * %s * %s", v->block[0], v->block[1], v->block[2]);
}
