// Connects the compiler to the launcher, which asks it for variants.
#include "lowering/executable.h"

#include "lowering/pipeline.h"
#include "lowering/target/manifest.h"
#include "lowering/target/targets.h"
#include "lowering/tuning_records.h"
#include "runtime/formula.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// ---- Taking the module apart

// A module with a copy of the device code of `source`: all kernels, or only `kernel`.
static Op copy_device_code(Compilation *c, Op source, const char *kernel) {
  Op module = mlirModuleGetOperation(mlirModuleCreateEmpty(mlirOperationGetLocation(source)));
  Builder b = builder_at_start(c->arena, region_block(module, 0));
  set_attr(module, "gpu.container_module", unit_attr(&b));
  Op copy = rebuild_op(&b, device_module(source), (Values){}, (Types){}, false);
  b = builder_at_end(&b, add_block(&b, copy, 0, (Types){}));
  EACH_OP (op, region_block(device_module(source), 0))
    if (!kernel || !is_kernel(op) || equal(symbol_name(op), kernel))
      insert_op(&b, mlirOperationClone(op));
  return module;
}

static Status choose_target(Compilation *c, const Device *device) {
  if (!device->arch)
    return OK;
  Error error;
  int sm = (int)strtol(device->arch + strlen("sm_"), nullptr, 10);
  const Target *target = device->is_absent ? find_target(device->arch, &error)
                                           : target_for_device(sm, device->ptx_version, &error);
  if (!target)
    return fail_compilation(c, "%s", error.message);
  if (!c->options.arch && !IS_NULL(c->module)) // LLVM IR and PTX name their own
    c->options.arch = target->name;
  c->options.max_ptx_version = device->ptx_version;
  return OK;
}

Status split_executable(Executable *e) {
  Compilation *c = e->compilation;
  if (e->is_split)
    return OK;
  TRY(choose_target(c, e->device));
  if (IS_NULL(c->module))
    return OK;
  if (c->stage < STAGE_MEMREF)
    TRY(lower_to(c, STAGE_MEMREF));
  if (e->lists_functions)
    TRY(list_host_functions(c, &e->functions));
  if (c->stage == STAGE_MEMREF)
    TRY(run_pass(c, find_pass("lower-host-calls"), nullptr, c->module));
  if (!IS_NULL(device_module(c->module))) {
    e->kernels = copy_device_code(c, c->module, nullptr);
    erase_op(device_module(c->module));
  }
  e->kernel_stage = c->stage;
  e->is_split = true;
  return OK;
}

// ---- Images

static Status emit_ptx(Compilation *c, Image *image) {
  Text ptx = {.arena = c->arena};
  TRY(emit_code(c, STAGE_PTX, &ptx));
  image->manifest = manifest_in_ptx(c->arena, ptx.data);
  Error error;
  if (copy_code(ptx.data, ptx.length + 1, &image->code, &error) != OK)
    return fail_compilation(c, "%s", error.message);
  return OK;
}

// Lowers `c->module` the rest of the way, and may use it up.
static Status build_image(Executable *e, Image *image) {
  Compilation *c = e->compilation;
  TRY(lower_to(c, STAGE_NVVM));
  if (e->device->arch)
    return emit_ptx(c, image);
  TRY(write_manifest(c, false, &image->manifest));
  return compile_for_cpu(c, &image->code);
}

// Builds an image from a copy of the device code, and leaves the compilation as it was.
static Status build_from_copy(Executable *e, const char *kernel, Request request, Image *image) {
  Compilation *c = e->compilation, saved = *c;
  c->arena = &e->variant_arena;
  c->module = copy_device_code(c, e->kernels, kernel);
  c->stage = e->kernel_stage;
  c->request = request;
  Status status = kernel ? erase_unused_symbols(c, device_module(c->module)) : OK;
  if (status == OK)
    status = build_image(e, image);
  erase_op(c->module);
  c->arena = saved.arena;
  c->module = saved.module;
  c->stage = saved.stage;
  c->request = saved.request;
  return status;
}

// ---- What the cache lacks

typedef struct Order {
  ImageName name;
  const int64_t *slots; // of a tuned variant's launch
  const Tuning *tuning; // that is recorded for it, or null
  Strings prefers;
  CachedImage made;
  bool has_messages; // which a process that found the image in the cache would miss
} Order;

static void note_messages(const Compilation *c, Order *order) {
  EACH (diagnostic, c->diagnostics)
    order->has_messages |= diagnostic->severity <= SEVERITY_REMARK;
}

static void *assemble_nothing(void *device) {
  static const char ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n";
  Code cubin;
  if (((Device *)device)->assemble(device, (Code){ptx, sizeof ptx}, &cubin))
    discard_code(cubin);
  return nullptr;
}

// The driver takes some 9 ms to start its assembler, which it can do while kopt compiles.
static Status compile_image(Executable *e, CompilerWork *build, Order *order, Error *error) {
  static atomic_flag has_started = ATOMIC_FLAG_INIT;
  pthread_t starter;
  bool is_starting = order->name.kernel && e->device->assemble &&
                     !atomic_flag_test_and_set(&has_started) &&
                     pthread_create(&starter, nullptr, assemble_nothing, e->device) == 0;
  Status status = e->with_compiler(e, build, order, error);
  if (is_starting)
    pthread_join(starter, nullptr);
  return status;
}

static Status make_image(Executable *e, CompilerWork *build, Order *order, Error *error) {
  TRY(compile_image(e, build, order, error));
  // The compiler reads bitcode afresh each time, and it may have changed.
  if (e->cache_key && !order->has_messages &&
      (e->input.options.bitcode.count == 0 ||
       equal(e->cache_key, cache_key(&e->variant_arena, &e->input, e->device))))
    write_cached_image(e->device, order->name, &order->made);
  return OK;
}

// ---- Variants

static Status build_variant(Executable *e, void *context) {
  Order *order = context;
  Compilation *c = e->compilation;
  TRY(split_executable(e));
  bool is_tuned = order->slots, untuned = c->options.untuned;
  Sample sample = {order->name.kernel, order->slots};
  Request request = {is_tuned, order->name.number - 1, {&sample, is_tuned}, order->prefers};
  Tuning asked = c->options.tuning;
  c->options.tuning = order->tuning ? *order->tuning : asked;
  c->options.untuned = !is_tuned;
  Status status = build_from_copy(e, sample.kernel, request, &order->made.image);
  c->options.untuned = untuned;
  c->options.tuning = asked;
  note_messages(c, order);
  return status;
}

static Status find_or_make(Executable *e, const char *name, const int64_t *slots, bool is_dependent,
                           Image *image, Error *error) {
  const Kernel *kernel = find_kernel(e->program, name);
  if (!map_get(&e->held_numbers, kernel))
    map_set(&e->held_numbers, kernel, NEW(&e->arena, uint64_t, 1));
  uint64_t *held = map_get(&e->held_numbers, kernel);
  Arena *arena = &e->variant_arena;
  arena_free(arena);
  Order order = {{e->cache_key, name}, slots};
  if (slots && !e->ignores_records && is_empty_tuning(&e->input.options.tuning)) {
    TuningRecord record = read_tuning_record(arena, &e->input, e->device, name);
    order.tuning = recorded_tuning(arena, &record, kernel_signature(kernel), slots, &order.prefers);
    if (e->cache_key && record.classes.count)
      order.name.key = format(arena, "%s %s", e->cache_key, record.text);
  }
  if (is_dependent) { // see `overlap-launches`
    PUSH(arena, order.prefers, DEPENDENT);
    order.name.key = e->cache_key ? format(arena, "%s " DEPENDENT, order.name.key) : nullptr;
  }
  if (slots ? !find_cached_variant(arena, e->device, kernel_signature(kernel), slots, *held,
                                   &order.name, &order.made)
            : !read_cached_image(arena, e->device, order.name, &order.made)) {
    order.made = (CachedImage){};
    TRY(make_image(e, build_variant, &order, error));
  }
  *held |= (uint64_t)1 << order.name.number;
  *image = order.made.image;
  return OK;
}

static Status compile_on_demand(void *e, const char *name, const int64_t *slots, Image *image,
                                Error *error) {
  return find_or_make(e, name, slots, false, image, error);
}

static Status compile_dependent(void *e, const char *name, const int64_t *slots, Image *image,
                                Error *error) {
  return find_or_make(e, name, slots, true, image, error);
}

// ---- The first image

// Each image has its own copy of the globals, so a module that writes some must be a single image.
static bool has_mutable_globals(Op device) {
  EACH_OP (op, region_block(device, 0)) {
    bool is_memref = is_op(op, "memref.global");
    if ((!is_memref && !is_op(op, "llvm.mlir.global")) || has_attr(op, "constant"))
      continue;
    int64_t space = is_memref ? memref_space(mlirTypeAttrGetValue(attr(op, "type")))
                              : int_attr_or(op, "addr_space", SPACE_GENERIC);
    if (space != SPACE_SHARED)
      return true;
  }
  return false;
}

static Status image_of_text(Executable *e, Image *image) {
  Compilation *c = e->compilation;
  if (!e->device->arch)
    return fail_compilation(c,
                            "the %s stage runs only on a GPU; the CPU takes any stage up to nvvm",
                            stage_name(c->stage));
  return emit_ptx(c, image);
}

static Status make_first_image(Executable *e, CachedImage *first) {
  Compilation *c = e->compilation;
  TRY(split_executable(e));
  first->tunes = !c->options.untuned;
  first->is_whole = IS_NULL(e->kernels) || e->ahead_of_time || e->kernel_stage > STAGE_MEMREF ||
                    has_mutable_globals(device_module(e->kernels));
  if (IS_NULL(c->module))
    return image_of_text(e, &first->image);
  if (first->is_whole && !IS_NULL(e->kernels))
    return build_from_copy(e, nullptr, c->request, &first->image);
  Op host = c->module;
  c->module = IS_NULL(e->kernels) ? host : e->kernels;
  Status status = write_manifest(c, false, &first->image.manifest);
  c->module = host;
  return status;
}

static Status build_first_image(Executable *e, void *context) {
  Order *order = context;
  TRY(make_first_image(e, &order->made));
  note_messages(e->compilation, order);
  // A whole image holds the variants that were asked for, and the key does not say which.
  if (order->made.is_whole && e->compilation->request.samples.count > 0)
    e->cache_key = nullptr;
  return OK;
}

static bool read_first_image(Executable *e, Order *order) {
  CachedImage first;
  if (!read_cached_image(&e->variant_arena, e->device, order->name, &first))
    return false;
  if (first.is_whole && e->compilation && e->compilation->request.samples.count > 0) {
    discard_code(first.image.code);
    return false;
  }
  order->made = first;
  return true;
}

Status load_executable(Executable *e, Error *error) {
  e->held_numbers.arena = &e->arena;
  if (e->input.options.uses_cache && !e->ahead_of_time)
    e->cache_key = cache_key(&e->arena, &e->input, e->device);
  Order order = {{e->cache_key}};
  if (!read_first_image(e, &order))
    TRY(make_image(e, build_first_image, &order, error));
  const CachedImage *first = &order.made;
  e->manifest = format(&e->arena, "%s", first->image.manifest);
  e->makes_variants = !first->is_whole && first->tunes;
  Compiler compiler = {first->is_whole ? nullptr : compile_on_demand, e, first->tunes};
  if (compiler.compile && e->device->has_dependent_launch)
    compiler.compile_dependent = compile_dependent;
  return open_program(e->device, first->image, compiler, &e->program, error);
}

Status forget_variants(Executable *e, Error *error) {
  if (!e->makes_variants)
    return set_error(error, "nothing to tune: no variant is made on demand at -O0, past the memref "
                            "stage, or with mutable device globals");
  close_program(e->program);
  e->program = nullptr;
  e->held_numbers = (Map){.arena = &e->arena};
  e->ignores_records = true;
  return open_program(e->device, (Image){e->manifest}, (Compiler){compile_on_demand, e, true},
                      &e->program, error);
}

void close_executable(Executable *e) {
  close_program(e->program);
  if (!IS_NULL(e->kernels))
    erase_op(e->kernels);
  arena_free(&e->variant_arena);
  arena_free(&e->arena);
  *e = (Executable){};
}

// ---- With a compilation at hand

static const char told_already[] = "it does not compile";

static Status work_at_once(Executable *e, CompilerWork *work, void *context, Error *error) {
  return work(e, context) == OK ? OK : set_error(error, told_already);
}

Status open_executable(Compilation *c, Device *device, bool ahead_of_time, Executable *e) {
  *e = (Executable){device, work_at_once, c, ahead_of_time,
                    .input = {c->source_name, {c->source, c->source_length}, c->options}};
  Error error;
  if (load_executable(e, &error) == OK)
    return OK;
  close_executable(e);
  return equal(error.message, told_already) ? FAILED : fail_compilation(c, "%s", error.message);
}
