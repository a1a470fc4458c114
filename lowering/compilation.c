#include "lowering/compilation.h"

#include "lowering/target/targets.h"
#include "runtime/device.h"

#include <mlir-c/RegisterEverything.h>
#include <string.h>

static const char *const stage_names[] = {"source",   "kernel", "memref", "gpu",
                                          "nvvm",     "llvm",   "ptx",    "cubin",
                                          "manifest", "header", "c",      "object"};

const char *stage_name(Stage stage) { return stage_names[stage]; }

bool stage_named(const char *name, Stage *stage) {
  for (int i = STAGE_KERNEL; i < COUNT(stage_names); i++)
    if (equal(name, stage_names[i])) {
      *stage = (Stage)i;
      return true;
    }
  return false;
}

Compilation *create_compilation(Options options) {
  Arena own = {};
  Compilation *c = NEW(&own, Compilation, 1);
  *c = (Compilation){
      .arena = &c->own, .own = own, .options = options, .signatures = {.arena = &c->own}};
  c->options.untuned |= options.check;
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  c->context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  mlirContextSetAllowUnregisteredDialects(c->context, options.allow_unregistered_dialects);
  collect_diagnostics(c);
  return c;
}

void destroy_compilation(Compilation *c) {
  if (!IS_NULL(c->module))
    erase_op(c->module);
  mlirContextDestroy(c->context);
  Arena own = c->own; // holds `c`
  arena_free(&own);
}

Status verify_module(Compilation *c) {
  if (!mlirOperationVerify(c->module))
    return FAILED;
  return verify_kernel_dialect(&c->dialect, c->arena, c->module);
}

enum { TUNING_NUMBERS = sizeof(Tuning) / sizeof(int) };

bool is_empty_tuning(const Tuning *tuning) {
  return memcmp(tuning, &(Tuning){}, sizeof *tuning) == 0;
}

static Status resume_tuning(Compilation *c) {
  Attr recorded = attr(c->module, "kernel.tuning");
  int numbers[TUNING_NUMBERS];
  if (IS_NULL(recorded) || !is_empty_tuning(&c->options.tuning))
    return OK;
  for (int i = 0; i < TUNING_NUMBERS; i++)
    numbers[i] = mlirDenseArrayGetNumElements(recorded) == TUNING_NUMBERS
                     ? mlirDenseI32ArrayGetElement(recorded, i)
                     : -1;
  memcpy(&c->options.tuning, numbers, sizeof numbers);
  return is_valid_tuning(&c->options.tuning)
             ? OK
             : fail(c->module, "'kernel.tuning' holds no valid tuning");
}

// Three sizes that are all given or all left open.
static bool is_box(const int sizes[3], int most) {
  int64_t product = 1;
  for (int axis = 0; axis < 3; axis++)
    product *=
        sizes[axis] < 0 || sizes[axis] > most || !sizes[axis] != !sizes[0] ? most + 1 : sizes[axis];
  return product <= most && (product || !(sizes[1] | sizes[2]));
}

bool is_valid_tuning(const Tuning *tuning) {
  unsigned counts = (unsigned)(tuning->repeats | tuning->turns | tuning->registers | tuning->band);
  return is_box(tuning->tile, MAX_COPIES) && is_box(tuning->threads, MAX_BLOCK_THREADS) &&
         tuning->threads[2] <= MAX_BLOCK_Z && counts <= UINT8_MAX;
}

static Status refuse_late_check(Compilation *c) {
  if (c->options.check && c->stage > STAGE_MEMREF)
    return fail_compilation(c, "--check comes too late for the %s stage: give it the source",
                            stage_name(c->stage));
  return OK;
}

// A choice that earlier stages have acted on cannot be made again.
static Status resume_stage(Compilation *c) {
  const char *stage = string_of(attr(c->module, "kernel.stage"));
  const char *arch = string_of(attr(c->module, "kernel.arch"));
  if (stage && (!stage_named(stage, &c->stage) || c->stage > STAGE_NVVM))
    return fail(c->module, "'%s' is not a stage of MLIR: kernel, memref, gpu or nvvm", stage);
  bool fused = equal(string_of(attr(c->module, "kernel.fp_contract")), "on");
  if (stage && fused && c->options.no_fp_contract)
    return fail(c->module,
                "--fp-contract=off comes too late for the %s stage: give it when "
                "compiling the source",
                stage);
  c->options.no_fp_contract |= equal(string_of(attr(c->module, "kernel.fp_contract")), "off");
  c->options.untuned |= int_attr_or(c->module, "kernel.opt_level", 1) == 0;
  if (!c->options.arch && arch) {
    Error error;
    if (!find_target(arch, &error))
      return fail(c->module, "%s", error.message);
    c->options.arch = arch;
  }
  TRY(refuse_late_check(c));
  return resume_tuning(c);
}

void record_stage(Compilation *c, Stage stage) {
  Builder b = builder_at_start(c->arena, region_block(c->module, 0));
  c->stage = stage;
  set_attr(c->module, "kernel.stage", string_attr(&b, stage_name(stage)));
  set_attr(c->module, "kernel.arch", string_attr(&b, target_of(c)->name));
  set_attr(c->module, "kernel.opt_level", int_attr(&b, 64, c->options.untuned ? 0 : 3));
  int numbers[TUNING_NUMBERS];
  memcpy(numbers, &c->options.tuning, sizeof numbers);
  if (!is_empty_tuning(&c->options.tuning))
    set_attr(c->module, "kernel.tuning", mlirDenseI32ArrayGet(c->context, TUNING_NUMBERS, numbers));
  set_attr(c->module, "kernel.fp_contract",
           string_attr(&b, c->options.no_fp_contract ? "off" : "on"));
}

Status read_source(Compilation *c, const char *name, const char *bytes, size_t length) {
  static const char utf8_mark[] = "\xEF\xBB\xBF";
  c->source_name = format(&c->own, "%s", name);
  c->source = copy_string(&c->own, bytes, length);
  size_t skipped = starts_with(c->source, utf8_mark) ? strlen(utf8_mark) : 0;
  c->source += skipped;
  c->source_length = length - skipped;
  if (starts_with(c->source, "\xFF\xFE") || starts_with(c->source, "\xFE\xFF"))
    return fail_compilation(c, "%s is in UTF-16; save it as UTF-8", name);

  c->stage = stage_of_text(c->source);
  if (c->stage != STAGE_SOURCE)
    return refuse_late_check(c);
  TRY(load_kernel_dialect(&c->own, c->context, &c->dialect));
  c->module = parse_ir(&c->own, c->context, name, c->source, c->source_length);
  if (IS_NULL(c->module))
    return FAILED;
  TRY(verify_kernel_dialect(&c->dialect, c->arena, c->module));
  return resume_stage(c);
}
