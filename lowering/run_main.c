// Compiles the host code for this machine, and runs `@main`.
#include "lowering/check/launch_failures.h"
#include "lowering/executable.h"
#include "lowering/pipeline.h"
#include "runtime/host_calls.h"

#include <mlir-c/Dialect/LLVM.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Main {
  int64_t (*function)(void); // only the low `result_bits` of what it returns mean anything
  int result_bits;           // 0 if it returns nothing
  int64_t result;
} Main;

static Status check_main(Compilation *c, Main *main) {
  Op function = IS_NULL(c->module) ? c->module : find_symbol(c->module, "main");
  if (!is_function(function))
    return fail_compilation(c, "%s has no host function @main; to launch a kernel, give --kernel",
                            c->source_name);
  if (IS_NULL(region_block(function, 0)))
    return fail(function, "@main has no body");
  if (parameter_count(function) > 0)
    return fail(function, "@main must have no parameters, but has %d", parameter_count(function));
  Types results = function_results(c->arena, function);
  if (results.count == 1) {
    Builder b = builder_before(c->arena, function);
    Type type = llvm_type_of(&b, results.items[0]);
    bool is_integer = !IS_NULL(type) && !mlirTypeIsAFloat(results.items[0]);
    main->result_bits = is_integer ? integer_bits(type) : 0;
  }
  if (results.count > 0 && (main->result_bits == 0 || main->result_bits > 64))
    return fail(function, "@main must return nothing, or one integer of up to 64 bits");
  return OK;
}

static void call_main(void *context) {
  Main *main = context;
  uint64_t result = (uint64_t)main->function();
  if (main->result_bits > 0)
    main->result = (int64_t)(result & UINT64_MAX >> (64 - main->result_bits));
}

static void add_symbols(Arena *arena, JitSymbols *symbols, HostFunctions functions) {
  EACH (function, functions)
    PUSH(arena, *symbols, {function->name, (void *)function->address});
}

// RUN lines written for `mlir-runner` name these, and kopt has their functions built in.
static bool is_mlir_runtime(const char *path) {
  static const char *const names[] = {"libmlir_cuda_runtime.", "libmlir_runner_utils.",
                                      "libmlir_c_runner_utils.", "libmlir_async_runtime.",
                                      "libmlir_float16_utils."};
  const char *slash = strrchr(path, '/');
  for (int i = 0; i < COUNT(names); i++)
    if (starts_with(slash ? slash + 1 : path, names[i]))
      return true;
  return false;
}

Status compile_host_code(Compilation *c, Strings shared_libraries, Jit **jit) {
  JitSymbols symbols = {};
  add_symbols(c->arena, &symbols, host_call_functions());
  add_symbols(c->arena, &symbols, runner_utils_functions());
  Strings libraries = {};
  EACH (path, shared_libraries)
    if (!is_mlir_runtime(*path) || access(*path, F_OK) == 0)
      PUSH(c->arena, libraries, *path);
  TRY(lower_to(c, STAGE_NVVM));
  Op main = find_symbol(c->module, "main"); // which runs even if it is private
  if (is_function(main) && !IS_NULL(region_block(main, 0)))
    set_attr(main, "linkage", mlirLLVMLinkageAttrGet(c->context, MlirLLVMLinkageExternal));
  return jit_compile(c, c->module, symbols, libraries, jit);
}

// Cuts ":NUMBER" off the end of `text`.
static int cut_number(char *text) {
  char *colon = strrchr(text, ':');
  if (!colon)
    return 0;
  *colon = '\0';
  return (int)strtol(colon + 1, nullptr, 10);
}

static void report_failure(Compilation *c, const HostRun *run) {
  char *file = format(&c->own, "%s", run->failed_site);
  int column = cut_number(file), line = cut_number(file);
  (void)fail_launch(
      c, (Diagnostic){SEVERITY_ERROR, *file ? file : nullptr, line, column, run->error.message});
}

Status run_main(Executable *executable, Strings shared_libraries, int *exit_status) {
  Compilation *c = executable->compilation;
  Main main = {};
  Jit *jit;
  TRY(split_executable(executable));
  TRY(check_main(c, &main));
  TRY(compile_host_code(c, shared_libraries, &jit));
  main.function = (int64_t (*)(void))jit_find(jit, "main");
  HostRun run = {.device = executable->device, .program = executable->program};
  Status status = run_host_code(&run, call_main, &main);
  if (status != OK)
    report_failure(c, &run);
  *exit_status = run.exit_status ? run.exit_status : (int)main.result;
  jit_destroy(jit);
  return status;
}
