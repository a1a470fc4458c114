#include "tools/arguments.h"

#include "lowering/pipeline.h"
#include "lowering/target/manifest.h"
#include "runtime/launcher.h"
#include "support/files.h"
#include "tools/array_argument.h"
#include "tools/spelling.h"
#include "tools/values.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// ---- The kernel

Status load_manifest(Compilation *c, json_t **manifest) {
  Text carried = {.arena = c->arena};
  const char *text = nullptr;
  TRY(IS_NULL(c->module) ? emit_code(c, STAGE_MANIFEST, &carried)
                         : write_manifest(c, false, &text));
  Error error;
  if (parse_manifest(text ? text : carried.data, manifest, &error) != OK)
    return fail_compilation(c, "%s", error.message);
  return OK;
}

Status choose_kernel(Compilation *c, const json_t *manifest, const char *name, json_t **kernel) {
  JsonItems kernels = json_items(c->arena, json_object_get(manifest, "kernels"));
  Text names = {.arena = c->arena};
  EACH (candidate, kernels) {
    const char *its_name = json_string_value(json_object_get(*candidate, "name"));
    *kernel = *candidate;
    if (name ? equal(name, its_name) : kernels.count == 1)
      return OK;
    append(&names, "%s%s", names.length ? ", " : "", its_name ? its_name : "");
  }
  if (kernels.count == 0)
    return fail_compilation(c, "%s has no kernel", c->source_name);
  if (name)
    return fail_compilation(c, "%s has no kernel '%s'; it has: %s", c->source_name, name,
                            names.data);
  return fail_compilation(c, "choose one of the kernels with --kernel: %s", names.data);
}

static Status find_signature(Compilation *c, const char *name, Signature *signature) {
  if (c->stage < STAGE_MEMREF)
    TRY(lower_to(c, STAGE_MEMREF));
  json_t *manifest, *kernel = nullptr;
  TRY(load_manifest(c, &manifest));
  Error error;
  Status status = choose_kernel(c, manifest, name, &kernel);
  if (status == OK && read_signature(&c->own, kernel, signature, &error) != OK)
    status = fail_compilation(c, "%s", error.message);
  json_decref(manifest);
  return status;
}

// ---- One argument

typedef struct Binder {
  Builder b;
  Arguments *arguments;
  bool with_data;
  const Argument *next, *end; // of the parameter that is being bound
  const char *json_path;      // while a JSON file is being bound
  Error error;
} Binder;

// A signature may have been edited, in a printed stage or in a manifest.
static bool describes(const Builder *b, const Argument *argument, Type type) {
  Shape shape;
  if (argument->kind != ARGUMENT_ARRAY)
    return !mlirTypeIsAMemRef(type) && layout_of(b, type).size == argument->bytes;
  return shape_of(type, &shape) && shape.rank == argument->rank &&
         layout_of(b, shape.element).size == argument->bytes;
}

static Status next_type(Binder *binder, Type *type) {
  *type = mlirTypeParseGet(binder->b.context, string_ref(binder->next->type));
  if (IS_NULL(*type) || IS_NULL(llvm_type_of(&binder->b, *type)))
    return set_error(&binder->error, "its type %s is unknown", binder->next->type);
  if (!describes(&binder->b, binder->next, *type))
    return set_error(&binder->error,
                     "its kind, rank or bytes in the signature do not fit its type %s",
                     binder->next->type);
  return OK;
}

void place_array(Arguments *arguments, const ArrayArgument *array, uintptr_t address) {
  arguments->slots[array->argument->first_slot + ARRAY_POINTER] =
      (int64_t)(address + (uintptr_t)(array->host.first * array->host.dtype.bytes));
}

static void describe_array(const ArrayArgument *array, Type memref, int64_t *slots) {
  const HostArray *host = &array->host;
  int rank = array->argument->rank;
  int64_t pitch = array->argument->bytes / host->dtype.bytes;
  Shape shape;
  bool has_offset = shape_of(memref, &shape) && shape.offset != DYNAMIC;
  slots[ARRAY_OFFSET] = has_offset ? shape.offset : host->first / pitch;
  for (int axis = 0; axis < rank; axis++) {
    slots[ARRAY_SIZES + axis] = host->sizes[axis];
    slots[ARRAY_SIZES + rank + axis] = host->strides[axis] / pitch;
  }
}

static Status bind_array(Binder *binder, Type type, const char *text) {
  Arguments *arguments = binder->arguments;
  ArrayRequest request = {text, type, (uint64_t)arguments->arrays.count, binder->with_data};
  PUSH(binder->b.arena, arguments->arrays, {binder->next});
  PUSH(binder->b.arena, arguments->files, text);
  ArrayArgument *array = &arguments->arrays.items[arguments->arrays.count - 1];
  TRY(make_array(&binder->b, request, &array->host, &binder->error));
  if (array->argument->kind == ARGUMENT_ARRAY)
    describe_array(array, type, arguments->slots + array->argument->first_slot);
  binder->next++;
  return OK;
}

// The value is in `json`, or else in `text`.
static Status bind_value(Binder *binder, Type type, const char *text, json_t *json) {
  const Argument *argument = binder->next;
  int64_t *slot = binder->arguments->slots + argument->first_slot;
  int64_t *bytes = NEW(binder->b.arena, int64_t, layout_of(&binder->b, type).size / 8 + 1);
  TRY(json ? encode_json(&binder->b, type, json, bytes, &binder->error)
           : encode_number(&binder->b, type, text, bytes, &binder->error));
  if (argument->kind == ARGUMENT_BYTES)
    *slot = (int64_t)(uintptr_t)bytes;
  else if (mlirTypeIsAInteger(type))
    *slot = wrap_to_bits(*bytes, (int)mlirIntegerTypeGetWidth(type));
  else
    *slot = *bytes;
  binder->next++;
  return OK;
}

static bool takes_array(const Binder *binder, Type type, const char *text) {
  return binder->next->kind == ARGUMENT_ARRAY || (is_pointer(type) && text && !is_number(text));
}

// A file that a JSON file names is beside it, or else where the command line would find it.
static const char *beside_json(const Binder *binder, const char *text) {
  const char *slash = strrchr(binder->json_path, '/');
  if (!slash || *text == '/' || !names_a_file(text))
    return text;
  const char *beside =
      format(binder->b.arena, "%.*s/%s", (int)(slash - binder->json_path), binder->json_path, text);
  return access(beside, F_OK) == 0 ? beside : text;
}

// The signature lists a tuple's fields one after another, so a list is either the value of the next
// field or, if it nests more deeply than that, a tuple.
static Status bind_json(Binder *binder, json_t *json) {
  Arena *arena = binder->b.arena;
  Type type = {};
  if (binder->next < binder->end)
    TRY(next_type(binder, &type));
  if (json_depth(arena, json) > (IS_NULL(type) ? 0 : type_depth(&binder->b, type))) {
    EACH (item, json_items(arena, json))
      TRY(bind_json(binder, *item));
    return OK;
  }
  if (IS_NULL(type))
    return set_error(&binder->error, "'%s' has too many values", binder->json_path);
  const char *text = json_string_value(json);
  if (!takes_array(binder, type, text))
    return bind_value(binder, type, nullptr, json);
  if (!text)
    return set_error(&binder->error, "%s needs a string such as \"FILE.npy\" or \"zeros:8\"",
                     binder->next->type);
  return bind_array(binder, type, beside_json(binder, format(arena, "%s", text)));
}

static Status bind_json_file(Binder *binder, const char *path) {
  Text text = {.arena = binder->b.arena};
  TRY(load_file(path, &text, &binder->error));
  PUSH(binder->b.arena, binder->arguments->files, path);
  size_t mark = starts_with(text.data, "\xEF\xBB\xBF") ? 3 : 0;
  json_error_t problem;
  json_t *json = json_loadb(text.data + mark, text.length - mark,
                            JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
  if (!json)
    return set_error(&binder->error, "%s:%d:%d: %s", path, problem.line, problem.column,
                     problem.text);
  binder->json_path = path;
  Status status = bind_json(binder, json);
  json_decref(json);
  if (status == OK && binder->next < binder->end)
    return set_error(&binder->error, "'%s' has no value for the field of type %s", path,
                     binder->next->type);
  return status;
}

static Status bind_parameter(Binder *binder, const char *text) {
  const char *extension = strrchr(text, '.');
  if (extension && strcasecmp(extension, ".json") == 0)
    return bind_json_file(binder, text);
  Type type;
  TRY(next_type(binder, &type));
  if (binder->end - binder->next > 1 || is_aggregate(type)) {
    if (is_number(text) || !names_a_file(text) || equal(extension, ".npy"))
      return set_error(&binder->error, "a struct or a vector needs FILE.json, not '%s'", text);
    return bind_json_file(binder, text);
  }
  return takes_array(binder, type, text) ? bind_array(binder, type, text)
                                         : bind_value(binder, type, text, nullptr);
}

// ---- All of them

static Status check_count(Compilation *c, const Signature *signature, int given) {
  Text list = {.arena = c->arena};
  int count = 0;
  append(&list, "%s", "");
  EACH (argument, signature->arguments) {
    if (argument->position >= count)
      append(&list, "\n  %s: %s", describe_argument(c->arena, argument), argument->type);
    else
      append(&list, ", %s", argument->type);
    count = argument->position + 1;
  }
  if (given == count)
    return OK;
  return fail_compilation(c, "the kernel '%s' takes %d argument%s, but %d %s given%s",
                          signature->name, count, count == 1 ? "" : "s", given,
                          given == 1 ? "is" : "are", list.data);
}

static void make_up_addresses(Arguments *arguments) {
  constexpr uintptr_t SPACING = (uintptr_t)1 << 32;
  uintptr_t address = SPACING;
  EACH (array, arguments->arrays) {
    place_array(arguments, array, address);
    address += (storage_bytes(&array->host) / SPACING + 1) * SPACING;
  }
}

static Status request_variant(Compilation *c, const Arguments *arguments) {
  const Signature *signature = &arguments->signature;
  Error error;
  if (check_launch(signature, arguments->slots, &error) != OK)
    return fail_compilation(c, "cannot launch '%s': %s", signature->name, error.message);
  if (!is_empty_launch(arguments->slots))
    PUSH(&c->own, c->request.samples, {signature->name, arguments->slots});
  return OK;
}

Status bind_arguments(Compilation *c, const LaunchLine *line, bool with_data,
                      Arguments *arguments) {
  Signature *signature = &arguments->signature;
  TRY(find_signature(c, line->kernel, signature));
  TRY(check_count(c, signature, line->arguments.count));
  int64_t *slots = arguments->slots = NEW(&c->own, int64_t, signature->slot_count);
  memcpy(slots + SLOT_GRID, line->grid, sizeof line->grid);
  memcpy(slots + SLOT_BLOCK, line->block, sizeof line->block);
  slots[SLOT_SHARED] = line->shared_bytes;

  Binder binder = {{&c->own, c->context, mlirLocationUnknownGet(c->context)}, arguments, with_data};
  for (int first = 0, end = 0; first < signature->arguments.count; first = end) {
    const Argument *all = signature->arguments.items;
    while (end < signature->arguments.count && all[end].position == all[first].position)
      end++;
    binder.next = &all[first];
    binder.end = &all[end];
    if (bind_parameter(&binder, line->arguments.items[all[first].position]) != OK)
      return fail_compilation(c, "%s: %s",
                              describe_argument(c->arena, MIN(binder.next, binder.end - 1)),
                              binder.error.message);
  }
  make_up_addresses(arguments);
  derive_slots(signature, slots);
  return request_variant(c, arguments);
}

void free_arguments(Arguments *arguments) {
  EACH (array, arguments->arrays)
    free(array->host.data);
}
