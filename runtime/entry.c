// Reads manifests. Nothing in one is trusted.
#include "runtime/entry.h"

#include "runtime/program.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MANIFEST_BYTES = 16 << 20, MAX_ENTRIES = 256 };

// `names` holds those of the kernels before it. One with no name is refused with its signature.
static Status check_kernel(const json_t *kernel, json_t *names, Error *error) {
  const char *name = json_string_value(json_object_get(kernel, "name"));
  if (json_array_size(json_object_get(kernel, "entries")) > MAX_ENTRIES)
    return set_error(error, "the manifest lists more than %d entries for '%s'", MAX_ENTRIES,
                     name ? name : "");
  if (json_object_get(names, name))
    return set_error(error, "the manifest lists the kernel '%s' twice", name);
  json_object_set_new(names, name, json_null());
  return OK;
}

static Status check_outline(const json_t *manifest, Error *error) {
  const json_t *version = json_object_get(manifest, "version");
  if (!json_is_integer(version))
    return set_error(error, "the manifest has no version");
  if (json_integer_value(version) != MANIFEST_VERSION)
    return set_error(error,
                     "the manifest has version %lld, but this runtime reads version %d: compile "
                     "the kernels again",
                     json_integer_value(version), MANIFEST_VERSION);
  const json_t *kernels = json_object_get(manifest, "kernels");
  if (!json_is_array(kernels))
    return set_error(error, "the manifest has no list of kernels");
  json_t *names = json_object();
  Status status = OK;
  for (size_t i = 0; status == OK && i < json_array_size(kernels); i++)
    status = check_kernel(json_array_get(kernels, i), names, error);
  json_decref(names);
  return status;
}

Status parse_manifest(const char *text, json_t **manifest, Error *error) {
  if (strnlen(text, MAX_MANIFEST_BYTES + 1) > MAX_MANIFEST_BYTES)
    return set_error(error, "the manifest has more than %d MiB", MAX_MANIFEST_BYTES >> 20);
  json_error_t problem;
  *manifest = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
  if (!*manifest)
    return set_error(error, "the manifest is not JSON: line %d: %s", problem.line, problem.text);
  if (check_outline(*manifest, error) == OK)
    return OK;
  json_decref(*manifest);
  return FAILED;
}

static int index_of(const char *word, const char *const *words, int count) {
  while (--count >= 0 && !equal(word, words[count]))
    ;
  return count;
}

static Status read_conditions(Entry *entry, const json_t *json, const char *key,
                              Conditions *conditions, Error *error) {
  Arena *arena = entry->formulas.arena;
  const json_t *list = json_object_get(json, key);
  if (!json_is_array(list))
    return set_error(error, "'%s' must be a list of formulas", key);
  for (size_t i = 0; i < json_array_size(list); i++) {
    const char *text = json_string_value(json_array_get(list, i));
    if (!text)
      return set_error(error, "'%s' must be a list of formulas", key);
    Condition condition = {copy_string(arena, text, strlen(text))};
    TRY(add_formula(&entry->formulas, text, &condition.place, error));
    PUSH(arena, *conditions, condition);
  }
  return OK;
}

static Status read_axes(Entry *entry, json_t *json, const char *key, int places[3], Error *error) {
  const char *texts[3];
  if (json_unpack(json, "{s:[sss!]}", key, &texts[0], &texts[1], &texts[2]))
    return set_error(error, "'%s' must be a list of three formulas", key);
  for (int axis = 0; axis < 3; axis++)
    TRY(add_formula(&entry->formulas, texts[axis], &places[axis], error));
  return OK;
}

static bool mentions_dependence(Conditions conditions) {
  EACH (condition, conditions)
    if (equal(condition->text, DEPENDENT))
      return true;
  return false;
}

// The bytes that a list of parameters lies in.
typedef struct Room {
  int start, bytes;
  const char *name;
  EntryPassing last_passing; // the last of the enumeration that it may hold
} Room;

typedef struct Span {
  int offset, bytes; // in a room
} Span;

static int by_offset(const void *a, const void *b) {
  return ((const Span *)a)->offset - ((const Span *)b)->offset;
}

static Status check_apart(Span *spans, size_t count, Error *error) {
  qsort(spans, count, sizeof *spans, by_offset);
  Span last = {};
  for (const Span *span = spans; span < spans + count; span++) {
    if (span->bytes == 0)
      continue;
    if (span->offset < last.offset + last.bytes)
      return set_error(error, "the parameters at offsets %d and %d overlap", last.offset,
                       span->offset);
    last = *span;
  }
  return OK;
}

static Status read_parameters(Entry *entry, const json_t *list, Room room, Error *error);

static Status read_packed(Entry *entry, EntryParameter *packed, const json_t *fields,
                          Error *error) {
  if (packed->buffer_bytes > INT32_MAX - entry->packing_bytes)
    return set_error(error, "the packed buffers take 2^31 bytes or more");
  packed->fields_offset = entry->packing_bytes;
  entry->packing_bytes += (int)packed->buffer_bytes;
  Room buffer = {packed->fields_offset, (int)packed->buffer_bytes, "a packed buffer", PASSED_BYTES};
  return read_parameters(entry, fields, buffer, error);
}

static Status read_parameter(Entry *entry, json_t *json, Room room, Span *span, Error *error) {
  static const char *const passings[] = {[PASSED_VALUE] = "value",
                                         [PASSED_BYTES] = "bytes",
                                         [PASSED_BUFFER] = "buffer",
                                         [PASSED_PACKED] = "packed",
                                         [PASSED_STRUCT] = "struct"};
  const char *value = nullptr, *passing_name;
  const json_t *fields = json_object_get(json, "fields");
  json_int_t offset, bytes, buffer_bytes = -1;
  json_error_t problem;
  if (json_unpack_ex(json, &problem, 0, fields ? "{s?s s:I s:I s:s s?I}" : "{s:s s:I s:I s:s s?I}",
                     "value", &value, "offset", &offset, "bytes", &bytes, "passing", &passing_name,
                     "buffer_bytes", &buffer_bytes))
    return set_error(error, "malformed parameter: %s", problem.text);
  int passing = index_of(passing_name, passings, COUNT(passings));
  if (passing < 0)
    return set_error(error, "unknown passing '%s'", passing_name);
  if (passing > (int)room.last_passing)
    return set_error(error, "a field of %s cannot have the passing '%s'", room.name, passing_name);
  if (passing >= PASSED_PACKED ? !json_is_array(fields) : fields != nullptr)
    return set_error(error, "a list of 'fields' goes with the passings 'packed' and 'struct'");
  if (offset < 0 || bytes < 0 || bytes > room.bytes - offset)
    return set_error(error, "%lld bytes at offset %lld lie outside the %d bytes of %s", bytes,
                     offset, room.bytes, room.name);
  *span = (Span){(int)offset, (int)bytes};
  if (passing == PASSED_VALUE && (bytes < 1 || bytes > 8))
    return set_error(error, "a value cannot have %lld bytes", bytes);
  bool is_buffer = passing == PASSED_BUFFER || passing == PASSED_PACKED;
  if (is_buffer && (bytes != 8 || buffer_bytes < 0 || buffer_bytes > INT32_MAX))
    return set_error(error, "a buffer needs a parameter of 8 bytes, and 'buffer_bytes' below 2^31");

  EntryParameter parameter = {passing, .offset = room.start + (int)offset, .bytes = (int)bytes,
                              .buffer_bytes = is_buffer ? buffer_bytes : 0};
  if (passing == PASSED_STRUCT)
    return read_parameters(
        entry, fields, (Room){parameter.offset, parameter.bytes, "a struct", PASSED_BUFFER}, error);
  if (passing == PASSED_BYTES || passing == PASSED_BUFFER)
    parameter.host_bytes = is_buffer ? buffer_bytes : bytes;
  TRY(passing == PASSED_PACKED ? read_packed(entry, &parameter, fields, error)
                               : add_formula(&entry->formulas, value, &parameter.place, error));
  PUSH(entry->formulas.arena, entry->parameters, parameter);
  ValueCopies *copies = bytes == 8 ? &entry->words : &entry->half_words;
  if (is_word_or_half(&parameter))
    PUSH(entry->formulas.arena, *copies, {parameter.place, parameter.offset});
  entry->has_buffers |= is_buffer;
  return OK;
}

static Status read_parameters(Entry *entry, const json_t *list, Room room, Error *error) {
  Span *spans = NEW(entry->formulas.arena, Span, json_array_size(list));
  for (size_t i = 0; i < json_array_size(list); i++)
    TRY(read_parameter(entry, json_array_get(list, i), room, &spans[i], error));
  return check_apart(spans, json_array_size(list), error);
}

static Status read_layout(Entry *entry, const json_t *json, Error *error) {
  const json_t *total = json_object_get(json, "parameter_bytes");
  const json_t *parameters = json_object_get(json, "parameters");
  json_int_t bytes = json_is_integer(total) ? json_integer_value(total) : -1;
  if (bytes < 0 || bytes > MAX_PARAMETER_BYTES)
    return set_error(error, "'parameter_bytes' must be from 0 to %d", MAX_PARAMETER_BYTES);
  if (!json_is_array(parameters))
    return set_error(error, "'parameters' must be a list");
  entry->parameter_bytes = entry->packing_bytes = (int)bytes;
  return read_parameters(entry, parameters, (Room){0, (int)bytes, "parameters", PASSED_STRUCT},
                         error);
}

static Status read_shared_bytes(Entry *entry, json_t *json, Error *error) {
  json_int_t bytes = 0;
  if (json_unpack(json, "{s?I}", "shared_bytes", &bytes) || bytes < 0 || bytes > INT32_MAX)
    return set_error(error, "'shared_bytes' must be from 0 to %d", INT32_MAX);
  entry->shared_bytes = (int)bytes;
  return OK;
}

static Integers deciding_places(const Entry *entry) {
  Arena *arena = entry->formulas.arena;
  Integers places = {};
  Conditions lists[] = {entry->guards, entry->prefers, entry->misses};
  for (int i = 0; i < COUNT(lists); i++)
    EACH (condition, lists[i])
      PUSH(arena, places, condition->place);
  for (int axis = 0; axis < 3; axis++) {
    PUSH(arena, places, entry->grid[axis]);
    PUSH(arena, places, entry->block[axis]);
  }
  EACH (parameter, entry->parameters)
    if (parameter->host_bytes)
      PUSH(arena, places, parameter->place);
  return places;
}

static Status read_named_entry(Entry *entry, json_t *json, Error *error) {
  static const char *const kinds[] = {
      [ENTRY_GENERAL] = "general", [ENTRY_PLAIN] = "plain", [ENTRY_TUNED] = "tuned"};
  int kind = index_of(json_string_value(json_object_get(json, "kind")), kinds, COUNT(kinds));
  if (kind < 0)
    return set_error(error, "'kind' must be general, plain or tuned");
  entry->kind = kind;
  TRY(read_conditions(entry, json, "guards", &entry->guards, error));
  TRY(read_conditions(entry, json, "prefers", &entry->prefers, error));
  TRY(read_conditions(entry, json, "misses", &entry->misses, error));
  entry->is_dependent = mentions_dependence(entry->guards);
  entry->is_for_chains = entry->is_dependent || mentions_dependence(entry->prefers);
  TRY(read_axes(entry, json, "grid", entry->grid, error));
  TRY(read_axes(entry, json, "block", entry->block, error));
  TRY(read_shared_bytes(entry, json, error));
  TRY(read_layout(entry, json, error));
  entry->deciding = deciding_places(entry);
  entry->moving = moving_values(&entry->formulas, entry->deciding);
  return OK;
}

Status read_entry(Arena *arena, const Signature *signature, json_t *json, Entry *entry,
                  Error *error) {
  const char *name = json_string_value(json_object_get(json, "name"));
  if (!name)
    return set_error(error, "an entry of '%s' in the manifest has no name", signature->name);
  *entry =
      (Entry){copy_string(arena, name, strlen(name)), .formulas = formulas_for(arena, signature)};
  if (read_named_entry(entry, json, error) != OK)
    return prefix_error(error, "entry '%s' of the manifest: ", name);
  return OK;
}
