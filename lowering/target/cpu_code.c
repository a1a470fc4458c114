// From the nvvm stage to the entries that the CPU device runs.
#include "lowering/convert/cpu_primitives.h"
#include "lowering/target/cpu_steps.h"
#include "lowering/target/llvm_setup.h"
#include "lowering/target/manifest.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <pthread.h>
#include <string.h>

// Enough to see which kernels keep private memory, and which write their parameters.
static const char early_passes[] =
    "cgscc(inline,function(sroa,early-cse,simplifycfg),function-attrs)";
static const char late_passes[] = "default<O2>";

typedef struct CpuCode {
  Arena arena; // holds the CpuCode too
  Jit *jit;
  LIST(CpuEntry) entries;
} CpuCode;

static const CpuEntry *find_entry(void *owner, const char *name) {
  EACH (entry, ((CpuCode *)owner)->entries)
    if (equal(entry->name, name))
      return entry;
  return nullptr;
}

static void release_code(void *owner) {
  CpuCode code = *(CpuCode *)owner;
  jit_destroy(code.jit);
  arena_free(&code.arena);
}

// They hold for the whole process, and only the vectorisers read them.
static void set_llvm_options(void) {
  static const char *const options[] = {
      "kopt",
      // In a loop that is marked parallel, LLVM would group strided accesses with no regard for
      // the order within one trip.
      "-enable-interleaved-mem-accesses=false",
      // LLVM 22 narrows straight-line code wrongly: it drops a sign extension before `uitofp`.
      "-vectorize-slp=false",
  };
  LLVMParseCommandLineOptions(COUNT(options), options, nullptr);
}

void prepare_cpu_options(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_llvm_options);
}

const char *cpu_runner_name(Arena *arena, const CpuEntry *entry) {
  return format(arena, CPU_RUNTIME_PREFIX "run.%s", entry->name);
}

static LLVMValueRef kernel_of(NativeModule *native, const CpuEntry *entry) {
  return LLVMGetNamedFunction(
      native->module, format(native->compilation->arena, CPU_FUNCTION_PREFIX "%s", entry->name));
}

static void expose_only_kernels(NativeModule *native, const CpuModule *cpu) {
  hide_definitions(native->module);
  LLVMValueRef checks[] = {LLVMGetNamedGlobal(native->module, CHECK_REPORT),
                           LLVMGetNamedGlobal(native->module, CPU_PLACES)};
  for (int i = 0; i < COUNT(checks); i++)
    if (checks[i])
      LLVMSetLinkage(checks[i], LLVMExternalLinkage);
  EACH (entry, cpu->entries)
    LLVMSetLinkage(kernel_of(native, entry), LLVMExternalLinkage);
}

// `offsets` has a list for each entry.
static Status optimize_entries(CpuModule *cpu, const Integers *offsets) {
  NativeModule *native = &cpu->native;
  Arena *arena = native->compilation->arena;
  TRY(link_cpu_bitcode(native));
  LLVMStripModuleDebugInfo(native->module);
  expose_only_kernels(native, cpu);
  TRY(run_native_passes(native, "globaldce"));
  TRY(find_cpu_symbols(native, &cpu->symbols));
  TRY(optimize_native_module(native, early_passes));
  EACH (entry, cpu->entries)
    add_cpu_runner(native, cpu_runner_name(arena, entry), kernel_of(native, entry), *offsets++,
                   entry->cooperates);
  TRY(optimize_native_module(native, late_passes));
  speed_up_masked_accesses(native);
  return OK;
}

Status open_cpu_module(Compilation *c, const char *processor, CpuModule *cpu) {
  prepare_cpu_options();
  *cpu = (CpuModule){};
  Op module = device_module(c->module);
  if (IS_NULL(module))
    return OK;
  Ops kernels = {};
  LIST(Integers) offsets = {};
  EACH (kernel, kernels_in(c->arena, module)) {
    if (IS_NULL(region_block(*kernel, 0)))
      continue;
    Integers own = parameter_offsets(c->arena, *kernel);
    PUSH(c->arena, kernels, *kernel);
    PUSH(c->arena, offsets, own);
    CpuEntry entry = {format(c->arena, "%s", symbol_name(*kernel)),
                      .parameter_bytes = (size_t)own.items[own.count - 1]};
    PUSH(c->arena, cpu->entries, entry);
  }
  if (kernels.count == 0)
    return OK;
  TRY(run_pass(c, find_pass("convert-nvvm-to-cpu"), nullptr, module));
  for (int i = 0; i < kernels.count; i++) {
    cpu->entries.items[i].is_checked =
        c->options.check || !IS_NULL(find_symbol(module, CHECK_REPORT));
    cpu->entries.items[i].cooperates = has_attr(kernels.items[i], CPU_COOPERATES);
    cpu->entries.items[i].static_shared_bytes = (size_t)int_attr_or(module, CPU_SHARED_BYTES, 0);
  }
  TRY(open_native_module(c, module, LLVMCodeGenLevelDefault, &cpu->native));
  if (processor)
    aim_at_processor(&cpu->native, processor);
  return optimize_entries(cpu, offsets.items);
}

static CpuCode *new_code(void) {
  Arena arena = {};
  CpuCode *code = NEW(&arena, CpuCode, 1);
  code->arena = arena;
  return code;
}

// The bytes are each entry with its name, after their count, and then the object file.
static Code finish_code(CpuCode *code) {
  Text bytes = {&code->arena};
  append_bytes(&bytes, &code->entries.count, sizeof code->entries.count);
  EACH (entry, code->entries) {
    append_bytes(&bytes, entry, sizeof *entry);
    append_bytes(&bytes, entry->name, strlen(entry->name) + 1);
    entry->run = (typeof(entry->run))jit_find(code->jit, cpu_runner_name(&code->arena, entry));
    entry->report = entry->is_checked ? jit_find(code->jit, CHECK_REPORT) : nullptr;
    entry->places = entry->is_checked ? jit_find(code->jit, CPU_PLACES) : nullptr;
  }
  if (code->jit)
    append_bytes(&bytes, jit_object(code->jit).data, jit_object(code->jit).length);
  return (Code){bytes.data, bytes.length, find_entry, release_code, code};
}

Status compile_for_cpu(Compilation *c, Code *code) {
  CpuCode *owner = new_code();
  CpuModule cpu;
  Status status = open_cpu_module(c, nullptr, &cpu);
  if (status == OK && cpu.entries.count > 0)
    status = load_native_module(&cpu.native, cpu.symbols, (Strings){}, &owner->jit);
  close_native_module(&cpu.native);
  if (status != OK) {
    release_code(owner);
    return FAILED;
  }
  EACH (entry, cpu.entries) {
    entry->name = format(&owner->arena, "%s", entry->name);
    PUSH(&owner->arena, owner->entries, *entry);
  }
  *code = finish_code(owner);
  return OK;
}

bool restore_cpu_code(const void *bytes, size_t length, Code *code) {
  CpuCode *owner = new_code();
  int count;
  memcpy(&count, bytes, sizeof count);
  const char *at = (const char *)bytes + sizeof count, *end = (const char *)bytes + length;
  for (int i = 0; i < count; i++) {
    CpuEntry entry;
    memcpy(&entry, at, sizeof entry);
    entry.name = format(&owner->arena, "%s", at + sizeof entry);
    at += sizeof entry + strlen(entry.name) + 1;
    PUSH(&owner->arena, owner->entries, entry);
  }
  if (count > 0 &&
      !(owner->jit = load_native_object((Bytes){at, (size_t)(end - at)}, cpu_symbol_address))) {
    release_code(owner);
    return false;
  }
  *code = finish_code(owner);
  return true;
}
