// One compiled form of a kernel, as a manifest describes it.
#pragma once

#include "runtime/device.h"
#include "runtime/formula.h"

enum { MAX_PARAMETER_BYTES = 32764 }; // CUDA's limit

typedef enum EntryKind { ENTRY_GENERAL, ENTRY_PLAIN, ENTRY_TUNED } EntryKind; // worst first

typedef enum EntryPassing {
  PASSED_VALUE,
  PASSED_BYTES,
  PASSED_BUFFER,
  PASSED_PACKED, // a buffer of fields
  PASSED_STRUCT, // fields in parameter space; an `Entry` lists only the fields
} EntryPassing;

// The fields of packed buffers are parameters too, at offsets past the parameter block.
typedef struct EntryParameter {
  EntryPassing passing;
  int place; // of its value, or of the host address of its contents
  int offset, bytes;
  int64_t host_bytes;   // read from that address
  int64_t buffer_bytes; // of the device memory that it points to
  int fields_offset;    // where the contents of a packed buffer are put together
} EntryParameter;

// Most parameters are such values, and a copy of a known size is one instruction and not a call.
static inline bool is_word_or_half(const EntryParameter *parameter) {
  return parameter->passing == PASSED_VALUE && (parameter->bytes == 8 || parameter->bytes == 4);
}

typedef struct ValueCopy {
  int place, offset;
} ValueCopy;
typedef LIST(ValueCopy) ValueCopies;

typedef struct Condition {
  const char *text;
  int place;
} Condition;
typedef LIST(Condition) Conditions;

typedef struct Entry {
  const char *name;
  EntryKind kind;
  Formulas formulas;
  Conditions guards, prefers, misses;
  int grid[3], block[3]; // places
  Integers deciding;     // the places that it is chosen and checked by
  MovingValues moving;   // of which those must stay
  int shared_bytes;      // dynamic shared memory that it needs beyond the launch's
  LIST(EntryParameter) parameters;
  ValueCopies words, half_words; // among those
  int parameter_bytes;
  int packing_bytes; // with the contents of packed buffers
  bool has_buffers;
  bool is_dependent;  // it may start while the launch before it still runs
  bool is_for_chains; // it was asked to be dependent, whether or not it could be

  DeviceModule *module;
  DeviceFunction *function; // null until it is first chosen
} Entry;

// The manifest has a list of "kernels". After a success, the caller releases it with `json_decref`.
Status parse_manifest(const char *text, json_t **manifest, Error *error);

Status read_entry(Arena *arena, const Signature *signature, json_t *json, Entry *entry,
                  Error *error);

// Whether a tuned variant is the one that the compiler would make for a launch, given the values of
// its formulas there.
bool is_made_for(const Entry *entry, const int64_t *values);
