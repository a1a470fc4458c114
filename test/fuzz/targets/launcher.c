// What the launcher reads.
#include "runtime/launcher.h"
#include "test/fuzz/targets/targets.h"
#include "test/runtime/fake_device.h"

int64_t *small_launch(Arena *arena, const Signature *signature) {
  enum { MOST_BYTES = 4096, EXTENT = 8 };
  int64_t *slots = NEW(arena, int64_t, signature->slot_count);
  for (int axis = 0; axis < 3; axis++)
    slots[SLOT_GRID + axis] = slots[SLOT_BLOCK + axis] = 1;
  EACH (argument, signature->arguments) {
    if (argument->bytes > MOST_BYTES)
      return nullptr;
    int64_t *own = slots + argument->first_slot, *sizes = own + ARRAY_SIZES;
    *own = argument->kind == ARGUMENT_BYTES ? (intptr_t)arena_alloc(arena, (size_t)argument->bytes)
                                            : (int64_t)argument->first_slot << 32;
    uint64_t packed = 1;
    for (int axis = argument->rank - 1; axis >= 0; axis--) {
      int64_t size = argument->sizes[axis], stride = argument->strides[axis];
      sizes[axis] = size == ANY_EXTENT ? EXTENT : size;
      sizes[argument->rank + axis] = stride == ANY_EXTENT ? (int64_t)packed : stride;
      packed *= (uint64_t)sizes[axis];
    }
  }
  derive_slots(signature, slots);
  return slots;
}

const Signature *seed_signature(void) {
  static Arena arena;
  static Signature signature;
  if (signature.name)
    return &signature;
  json_t *manifest = json_load_file("manifest.json", 0, nullptr);
  json_t *kernel = json_array_get(json_object_get(manifest, "kernels"), 0);
  HOLDS(read_signature(&arena, kernel, &signature, &error) == OK);
  json_decref(manifest);
  return &signature;
}

// Each line is a formula, and has the same value alone as when it shares steps with the others.
void fuzz_formula(Arena *arena, char *input, size_t) {
  const Signature *signature = seed_signature();
  const int64_t *slots = small_launch(arena, signature);
  Formulas formulas = formulas_for(arena, signature);
  Conditions lines = {};
  for (Condition line; (line.text = strsep(&input, "\n"));)
    if (add_formula(&formulas, line.text, &line.place, &error) == OK)
      PUSH(arena, lines, line);
  int64_t *values = NEW(arena, int64_t, value_count(&formulas));
  memcpy(values, slots, (size_t)signature->slot_count * sizeof *slots);
  evaluate_formulas(&formulas, values);
  EACH (line, lines)
    HOLDS(values[line->place] == formula_value(signature, slots, line->text));
}

// It fails in the end, since a manifest may ask for a grid of very many pieces.
static Status launch_a_few(Device *device, DeviceFunction *function, const Geometry *geometry,
                           const void *parameters, size_t bytes, Stream *stream, Error *error) {
  enum { MOST_LAUNCHES = 8 };
  const uint32_t *grid = geometry->grid, *block = geometry->block;
  HOLDS(grid[0] - 1 < MAX_GRID_X && grid[1] - 1 < MAX_GRID_YZ && grid[2] - 1 < MAX_GRID_YZ);
  HOLDS((uint64_t)block[0] * block[1] * block[2] - 1 < MAX_BLOCK_THREADS);
  HOLDS(bytes <= MAX_PARAMETER_BYTES);
  if (launched.count == MOST_LAUNCHES)
    return set_error(error, "enough");
  return fake_launch(device, function, geometry, parameters, bytes, stream, error);
}

static Status create_stream(Device *device, Stream **stream, Error *) {
  *stream = (Stream *)device;
  return OK;
}

static Status join(Device *, Stream *, Stream *, Error *) { return OK; }

// Each entry of a manifest that loads is launched, within CUDA's limits or not at all.
void fuzz_manifest(Arena *arena, char *input, size_t) {
  Device device = fake_device;
  device.launch = launch_a_few;
  device.create_stream = create_stream;
  device.destroy_stream = fake_synchronize;
  device.join = join;
  Program *program;
  if (open_program(&device, (Image){input, {"code", 5}}, (Compiler){}, &program, &error) != OK)
    return;
  EACH (kernel, program->kernels) {
    int64_t *slots = small_launch(arena, kernel_signature(*kernel));
    for (int i = -1; slots && i < (*kernel)->entries.count; i++) {
      const char *variant = i < 0 ? nullptr : (*kernel)->entries.items[i]->name;
      launched.count = 0;
      (void)launch_kernel(*kernel, &(Launch){slots, .variant = variant, .is_on_device = true},
                          &error);
    }
  }
  close_program(program);
  HOLDS(fake.live_modules == 0 && fake.live_allocations == 0);
}
