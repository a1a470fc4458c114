// What `kopt tune` has found best for a kernel on a device, by the size of the launch.
#pragma once

#include "lowering/image_cache.h"

enum { TUNING_RECORD_VERSION = 1 };

typedef struct TunedClass {
  const char *condition; // a formula that the launches of this size meet
  Tuning tuning;
} TunedClass;

typedef struct TuningRecord {
  const char *name;
  const char *text; // as it is stored; empty if there is none
  LIST(TunedClass) classes;
} TuningRecord;

TuningRecord read_tuning_record(Arena *arena, const Input *input, const Device *device,
                                const char *kernel);

// Launches are alike if their extents and arrays are within a factor of two, and their rows are
// equally round.
const char *size_class_of(Arena *arena, const Signature *signature, const int64_t *slots);

// Stores `record` with `winner` in place of what it held for that class.
Status write_tuning_record(const TuningRecord *record, TunedClass winner, Error *error);

// The tuning for a launch, or null. `prefers` gets the conditions that keep its variant to launches
// with the same answer.
const Tuning *recorded_tuning(Arena *arena, const TuningRecord *record, const Signature *signature,
                              const int64_t *slots, Strings *prefers);
