// Starts a launch whose arguments the device reaches. None that fits CUDA's limits allocates once
// the kernel is warm.
#include "runtime/launcher.h"

#include <stdlib.h>
#include <string.h>

enum { PARAMETER_ALIGNMENT = 64 };

// A launch that needs nothing more from the kernel, so that it can start outside the lock.
typedef struct PackedLaunch {
  const Entry *entry; // null if there is nothing to do
  LaunchShape shape;
  LaunchSize size;
  char *parameters; // `room`, or heap memory if packed buffers need more
  alignas(PARAMETER_ALIGNMENT) char room[MAX_PARAMETER_BYTES];
} PackedLaunch;

// A buffer's parameter gets the host address, which `launch_with_buffers` replaces.
static void pack_other_parameters(const Entry *entry, const int64_t *values, char *parameters) {
  EACH (parameter, entry->parameters) {
    const void *from = &values[parameter->place];
    const char *fields = parameters + parameter->fields_offset;
    if (parameter->passing == PASSED_BYTES && parameter->bytes)
      from = address_in(values[parameter->place]);
    else if (parameter->passing == PASSED_PACKED)
      from = (const void *)&fields;
    if (!is_word_or_half(parameter))
      memcpy(parameters + parameter->offset, from, (size_t)parameter->bytes);
  }
}

static void pack_parameters(const Entry *entry, const int64_t *values, char *parameters) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  memset(parameters, 0, (size_t)entry->packing_bytes);
  EACH (word, entry->words)
    memcpy(parameters + word->offset, &values[word->place], 8);
  EACH (half, entry->half_words)
    memcpy(parameters + half->offset, &values[half->place], 4);
  if (entry->words.count + entry->half_words.count < entry->parameters.count)
    pack_other_parameters(entry, values, parameters);
}

static Status pack_launch(Kernel *kernel, Launch *launch, PackedLaunch *packed, Error *error) {
  LaunchPlan *plan = nullptr;
  TRY(plan_launch(kernel, launch, &plan, error));
  packed->entry = plan ? plan->entry : nullptr;
  if (!plan)
    return OK;
  packed->size = plan->size;
  packed->shape = plan->shape;
  size_t bytes = (size_t)plan->entry->packing_bytes;
  if (bytes > sizeof packed->room)
    packed->parameters =
        aligned_alloc(PARAMETER_ALIGNMENT, (bytes | (PARAMETER_ALIGNMENT - 1)) + 1);
  if (!packed->parameters)
    return set_error(error, "out of host memory for %zu bytes of parameters", bytes);
  pack_parameters(plan->entry, plan->values, packed->parameters);
  return OK;
}

static Status start_piece(const Kernel *kernel, PackedLaunch *packed, const Geometry *geometry,
                          const Launch *launch, Error *error) {
  Program *program = kernel->program;
  const Entry *entry = packed->entry;
  Stream *stream = launch->stream;
  if (launch->take_piece) {
    launch->take_piece(launch->taker, entry, geometry, packed->parameters);
    return OK;
  }
  if (launch->batch && packed->size == LAUNCH_LARGE)
    flush_batch(launch->batch);
  else if (launch->batch && hold_launch(launch->batch, kernel->signature.name, entry, geometry,
                                        packed->parameters, stream, launch->tag))
    return OK;
  if (entry->has_buffers)
    return launch_with_buffers(&program->buffers, entry, geometry, packed->parameters, stream,
                               error);
  return program->device->launch(program->device, entry->function, geometry, packed->parameters,
                                 (size_t)entry->parameter_bytes, stream, error);
}

static bool next_piece(const int64_t grid[3], int64_t origin[3]) {
  for (int axis = 0; axis < 3; axis++) {
    if (grid[axis] - origin[axis] > grid_limit(axis)) {
      origin[axis] += grid_limit(axis);
      return true;
    }
    origin[axis] = 0;
  }
  return false;
}

[[gnu::cold]] static Status start_later_pieces(Kernel *kernel, const Launch *launch,
                                               PackedLaunch *packed, Error *error) {
  const Formulas *formulas = &packed->entry->formulas;
  Arena arena = {};
  int64_t *values = NEW(&arena, int64_t, value_count(formulas)), origin[3] = {};
  memcpy(values, launch->slots, (size_t)kernel->signature.slot_count * sizeof *values);
  Status status = OK;
  while (status == OK && next_piece(packed->shape.grid, origin)) {
    memcpy(values + SLOT_ORIGIN, origin, sizeof origin);
    evaluate_formulas(formulas, values);
    status = check_entry(packed->entry, values, error);
    if (status != OK)
      break;
    pack_parameters(packed->entry, values, packed->parameters);
    Geometry geometry = packed->shape.first;
    for (int axis = 0; axis < 3; axis++)
      geometry.grid[axis] =
          (uint32_t)MIN(packed->shape.grid[axis] - origin[axis], grid_limit(axis));
    status = start_piece(kernel, packed, &geometry, launch, error);
  }
  arena_free(&arena);
  return status;
}

static Status start_pieces(Kernel *kernel, Launch *launch, PackedLaunch *packed, Error *error) {
  launch->ran = packed->entry->name;
  if (packed->shape.is_empty)
    return OK;
  TRY(start_piece(kernel, packed, &packed->shape.first, launch, error));
  return packed->shape.has_pieces ? start_later_pieces(kernel, launch, packed, error) : OK;
}

Status launch_on_device(Kernel *kernel, Launch *launch, Error *error) {
  PackedLaunch packed;
  packed.parameters = packed.room;
  pthread_mutex_lock(&kernel->lock);
  Status status = pack_launch(kernel, launch, &packed, error);
  pthread_mutex_unlock(&kernel->lock);
  if (status == OK && packed.entry)
    status = start_pieces(kernel, launch, &packed, error);
  if (packed.parameters != packed.room)
    free(packed.parameters);
  return status;
}
