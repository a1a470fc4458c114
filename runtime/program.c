// Keeps the kernels of a program, and loads their entries.
#include "runtime/launcher.h"

// The program owns the module. There is none if `code` is all zero.
static Status load_code(Program *program, Code code, DeviceModule **module, Error *error) {
  *module = nullptr;
  if (!code.bytes && !code.find) {
    discard_code(code);
    return OK;
  }
  TRY(program->device->load(program->device, code, module, error));
  PUSH(&program->arena, program->modules, *module);
  return OK;
}

static Status add_entries(Kernel *kernel, const json_t *json, DeviceModule *module, Error *error) {
  const json_t *entries = json_object_get(json, "entries");
  if (!json_is_array(entries))
    return set_error(error, "the manifest has no list of entries for '%s'", kernel->signature.name);
  for (size_t i = 0; i < json_array_size(entries); i++) {
    Entry *entry = NEW(&kernel->arena, Entry, 1);
    TRY(read_entry(&kernel->arena, &kernel->signature, json_array_get(entries, i), entry, error));
    if (!module)
      return set_error(error, "the manifest lists '%s', but comes with no code", entry->name);
    entry->module = module;
    PUSH(&kernel->arena, kernel->entries, entry);
    kernel->tuned_count += entry->kind == ENTRY_TUNED;
    kernel->has_untuned |= entry->kind != ENTRY_TUNED;
  }
  return OK;
}

static Status add_kernel(Program *program, const json_t *json, DeviceModule *module, Error *error) {
  Signature signature;
  TRY(read_signature(&program->arena, json, &signature, error));
  Kernel *kernel = NEW(&program->arena, Kernel, 1);
  *kernel = (Kernel){program, signature, PTHREAD_MUTEX_INITIALIZER};
  PUSH(&program->arena, program->kernels, kernel);
  return add_entries(kernel, json, module, error);
}

// Takes from `image` the entries of `wanted`, or all its kernels if that is null.
static Status load_image(Program *program, Image image, Kernel *wanted, Error *error) {
  DeviceModule *module;
  json_t *manifest;
  TRY(load_code(program, image.code, &module, error));
  TRY(parse_manifest(image.manifest, &manifest, error));
  const json_t *kernels = json_object_get(manifest, "kernels");
  Status status = OK;
  for (size_t i = 0; status == OK && i < json_array_size(kernels); i++) {
    const json_t *json = json_array_get(kernels, i);
    if (!wanted)
      status = add_kernel(program, json, module, error);
    else if (equal(json_string_value(json_object_get(json, "name")), wanted->signature.name))
      status = add_entries(wanted, json, module, error);
  }
  json_decref(manifest);
  return status;
}

Status compile_entries(Kernel *kernel, const int64_t *slots, bool is_for_chains, Error *error) {
  Program *program = kernel->program;
  Compiler compiler = program->compiler;
  Image image = {};
  pthread_mutex_lock(&program->lock);
  Status status = (is_for_chains ? compiler.compile_dependent : compiler.compile)(
      compiler.context, kernel->signature.name, slots, &image, error);
  if (status == OK)
    status = load_image(program, image, kernel, error);
  pthread_mutex_unlock(&program->lock);
  return status;
}

Status open_program(Device *device, Image image, Compiler compiler, Program **program,
                    Error *error) {
  Arena arena = {};
  *program = NEW(&arena, Program, 1);
  **program = (Program){device, compiler, .lock = PTHREAD_MUTEX_INITIALIZER, .arena = arena};
  open_buffer_pool(&(*program)->buffers, device);
  if (load_image(*program, image, nullptr, error) == OK)
    return OK;
  close_program(*program);
  *program = nullptr;
  return FAILED;
}

void close_program(Program *program) {
  if (!program)
    return;
  close_buffer_pool(&program->buffers);
  EACH (module, program->modules)
    program->device->unload(program->device, *module);
  EACH (kernel, program->kernels)
    arena_free(&(*kernel)->arena);
  Arena arena = program->arena; // which holds the program itself
  arena_free(&arena);
}

Kernel *find_kernel(Program *program, const char *name) {
  EACH (kernel, program->kernels)
    if (equal((*kernel)->signature.name, name))
      return *kernel;
  return nullptr;
}

const Signature *kernel_signature(const Kernel *kernel) { return &kernel->signature; }

Status launch_kernel(Kernel *kernel, Launch *launch, Error *error) {
  launch->ran = nullptr;
  Status status = launch->is_on_device ? launch_on_device(kernel, launch, error)
                                       : launch_from_anywhere(kernel, launch, error);
  return status == OK ? OK : prefix_error(error, "cannot launch '%s': ", kernel->signature.name);
}
