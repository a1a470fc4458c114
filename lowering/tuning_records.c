#include "lowering/tuning_records.h"

#include "runtime/formula.h"

#include <stdlib.h>
#include <string.h>

static const char tuning_format[] = "{s:[iii] s:i s:[iii] s:i s:i s:i}";

TuningRecord read_tuning_record(Arena *arena, const Input *input, const Device *device,
                                const char *kernel) {
  TuningRecord record = {
      format(arena, "tuning %s %s %s", source_key(arena, input), device->name, kernel), ""};
  Bytes stored;
  if (!read_cache_record(arena, record.name, TUNING_RECORD_VERSION, &stored))
    return record;
  record.text = stored.data;
  json_t *classes = json_loadb(stored.data, stored.length, 0, nullptr), *json;
  const char *condition;
  json_object_foreach(classes, condition, json) {
    Tuning t = {};
    if (json_unpack(json, tuning_format, "tile", &t.tile[0], &t.tile[1], &t.tile[2], "repeats",
                    &t.repeats, "threads", &t.threads[0], &t.threads[1], &t.threads[2], "turns",
                    &t.turns, "registers", &t.registers, "band", &t.band) == 0 &&
        is_valid_tuning(&t))
      PUSH(arena, record.classes, {format(arena, "%s", condition), t});
  }
  json_decref(classes);
  return record;
}

Status write_tuning_record(const TuningRecord *record, TunedClass winner, Error *error) {
  json_t *classes = json_loads(record->text, 0, nullptr);
  if (!json_is_object(classes)) {
    json_decref(classes);
    classes = json_object();
  }
  const Tuning *t = &winner.tuning;
  json_object_set_new(classes, winner.condition,
                      json_pack(tuning_format, "tile", t->tile[0], t->tile[1], t->tile[2],
                                "repeats", t->repeats, "threads", t->threads[0], t->threads[1],
                                t->threads[2], "turns", t->turns, "registers", t->registers, "band",
                                t->band));
  char *text = json_dumps(classes, JSON_INDENT(2));
  Status status =
      write_cache_record(record->name, TUNING_RECORD_VERSION, (Bytes){text, strlen(text)}, error);
  free(text);
  json_decref(classes);
  return status;
}

const char *size_class_of(Arena *arena, const Signature *signature, const int64_t *slots) {
  Strings measures = {};
  for (int axis = 0; axis < 3; axis++)
    PUSH(arena, measures, format(arena, "log2(grid.%c * block.%c)", 'x' + axis, 'x' + axis));
  for (int i = 0; i < signature->arguments.count; i++) {
    const Argument *array = &signature->arguments.items[i];
    if (array->kind != ARGUMENT_ARRAY || array->rank == 0)
      continue;
    PUSH(arena, measures, format(arena, "log2(arg%d.reach + 1)", i));
    PUSH(arena, measures, format(arena, "(arg%d.size0 %% 4 == 0)", i));
    if (array->rank > 1)
      PUSH(arena, measures, format(arena, "(arg%d.size%d %% 4 == 0)", i, array->rank - 1));
  }
  Text condition = {arena};
  EACH (measure, measures)
    append(&condition, "%s%s == %ld", condition.length ? " && " : "", *measure,
           formula_value(signature, slots, *measure));
  return condition.data;
}

const Tuning *recorded_tuning(Arena *arena, const TuningRecord *record, const Signature *signature,
                              const int64_t *slots, Strings *prefers) {
  EACH (class, record->classes) {
    int64_t holds = formula_value(signature, slots, class->condition);
    if (holds == 1) {
      *prefers = (Strings){};
      PUSH(arena, *prefers, class->condition);
      return &class->tuning;
    }
    if (holds == 0)
      PUSH(arena, *prefers, format(arena, "!(%s)", class->condition));
  }
  return nullptr;
}
