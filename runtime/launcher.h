// What the parts of the launcher share. Everybody else uses program.h.
#pragma once

#include "runtime/batch.h"
#include "runtime/buffer_pool.h"
#include "runtime/entry.h"
#include "runtime/program.h"

#include <pthread.h>

enum { REMEMBERED_LAUNCHES = 8 };

static inline int64_t grid_limit(int axis) { return axis == 0 ? MAX_GRID_X : MAX_GRID_YZ; }

typedef struct LaunchShape {
  int64_t grid[3];
  Geometry first; // of as much of the grid as CUDA's limits allow
  bool is_empty, has_pieces;
} LaunchShape;

// A launch that has been checked, and how to start it.
typedef struct LaunchPlan {
  Entry *entry; // null while the plan is unused
  uint64_t hash;
  bool is_forced; // the caller named the entry
  bool is_exact;  // the entry is the variant that the compiler would make for this launch
  bool has_batch;
  LaunchSize size; // large if it has no batch
  LaunchShape shape;
  int64_t *values; // of the entry's formulas, so starting with the slots
  int value_capacity;
} LaunchPlan;

typedef struct ArraySlots {
  int first_slot;
  uint64_t bit; // of its argument
} ArraySlots;

struct Kernel {
  Program *program;
  Signature signature;

  pthread_mutex_t lock; // over the rest, and taken before the program's
  Arena arena;
  LIST(Entry *) entries;
  int tuned_count; // also counts requests that gave no tuned variant
  bool has_untuned;
  LIST(ArraySlots) arrays;
  LIST(int) passed_slots; // of the scalars that no plan depends on
  int sorted_entries;     // that those take into account
  LaunchPlan plans[REMEMBERED_LAUNCHES];
  int next_plan;
  LaunchPlan *last_plan;
  Entry *last_entry;
};

struct Program {
  Device *device;
  Compiler compiler;
  LIST(Kernel *) kernels;
  BufferPool buffers;

  pthread_mutex_t lock; // over the rest, and over calls to the compiler
  Arena arena;
  LIST(DeviceModule *) modules;
  Transfers transfers;
};

// program.c: appends what the compiler makes for `slots` to the kernel's entries.
Status compile_entries(Kernel *kernel, const int64_t *slots, bool is_for_chains, Error *error);

// launch_checks.c: the slots include the derived ones.
Status check_launch(const Signature *signature, const int64_t *slots, Error *error);
bool is_empty_launch(const int64_t *slots);
Status check_entry(const Entry *entry, const int64_t *values, Error *error);
// The message is the name of the argument, then the pattern.
PRINTF(3) Status refuse_argument(Error *error, const Argument *argument, const char *pattern, ...);

// selection.c: sets the plan's entry and values, given its size.
Status select_entry(Kernel *kernel, const int64_t *slots, const char *variant, LaunchPlan *plan,
                    Error *error);
void reserve_values(Kernel *kernel, LaunchPlan *plan, const Entry *entry);

// plans.c: leaves `found` alone for an empty grid.
Status plan_launch(Kernel *kernel, Launch *launch, LaunchPlan **found, Error *error);

// launch.c: for arguments that the device reaches.
Status launch_on_device(Kernel *kernel, Launch *launch, Error *error);

// staging.c: for arguments that may be in host memory.
Status launch_from_anywhere(Kernel *kernel, Launch *launch, Error *error);
