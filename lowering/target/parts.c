// Compiles entries that share nothing in parts, each with a thread and an LLVM context of its own.
// How they are divided does not depend on the machine.
#include "lowering/target/device_code.h"
#include "lowering/target/fatal_errors.h"
#include "support/stack.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { MAX_PARTS = 8 };

// LLVM puts the number of a function in the module after each of these.
static const char label[] = "$L__BB", stack_frame[] = "__local_depot";

typedef struct Part {
  Compilation alone; // has no MLIR, and its messages are dropped
  DeviceCode code;
  int first_entry;
  pthread_t thread;
  bool has_thread, is_done;
  Text ptx;
} Part;

// ---- Compiling

// Inline assembly may ask for that number with `${:uid}`.
static bool hinders_renumbering(const char *text) {
  return strstr(text, label) || strstr(text, stack_frame) || strstr(text, "${:");
}

static bool stands_alone(Arena *arena, Op symbol) {
  if (!is_kernel(symbol) || IS_NULL(region_block(symbol, 0)) ||
      hinders_renumbering(symbol_name(symbol)))
    return false;
  EACH (op, ops_in(arena, symbol, "llvm.inline_asm"))
    if (hinders_renumbering(string_of(attr(*op, "asm_string"))))
      return false;
  return !contains_op(symbol, "llvm.call") && !contains_op(symbol, "llvm.mlir.addressof");
}

static void generate(void *context) {
  Part *part = context;
  part->is_done = optimize_to_ptx(&part->code, &part->ptx) == OK;
}

static void *compile_part(void *context) {
  Part *part = context;
  if (!catch_fatal_error(part->alone.arena, generate, part))
    close_device_code(&part->code);
  return nullptr;
}

// A thread takes far more address space than memory.
static bool has_room_for_threads(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

static bool start_part(DeviceCode *whole, Ops entries, bool is_last, Part *part) {
  Compilation *c = whole->compilation;
  part->code = (DeviceCode){c, whole->features, whole->data_layout};
  add_llvm_context(&part->code);
  if (translate_device_code(&part->code, entries) != OK || link_device_code(&part->code) != OK ||
      LLVMGetFirstGlobal(part->code.module)) {
    close_device_code(&part->code);
    return false;
  }
  part->alone =
      (Compilation){&part->alone.own, .options = c->options, .source_name = c->source_name};
  part->code.compilation = &part->alone;
  part->ptx.arena = part->alone.arena;
  if (is_last) { // which starts latest, and so is spared making one
    part->code.machine = whole->machine;
    whole->machine = nullptr;
  }
  part->has_thread =
      !is_last && has_room_for_threads() && start_deep_thread(&part->thread, compile_part, part);
  if (!part->has_thread)
    compile_part(part);
  return true;
}

// ---- Joining

static void append_renumbered(Text *out, const char *text, int first_entry) {
  for (const char *at = text; (at += strcspn(at, "$_"))[0];) {
    const char *word = starts_with(at, label) ? label : stack_frame;
    if (!starts_with(at, word) || !isdigit((unsigned char)at[strlen(word)])) {
      at++;
      continue;
    }
    at += strlen(word);
    append_bytes(out, text, (size_t)(at - text));
    append(out, "%ld", first_entry + strtol(at, (char **)&text, 10));
    at = text;
  }
  append_bytes(out, text, strlen(text));
}

// The first entry's `.globl` line comes after the header, and before the module's declarations.
// Those must be just an empty line.
static bool append_part(Text *out, const Part *part) {
  const char *first = part->is_done ? strstr(part->ptx.data, "\t// .globl\t") : nullptr;
  if (!first)
    return false;
  const char *declarations = first + strcspn(first, "\n") + 1;
  if (!starts_with(declarations, "\n.visible .entry "))
    return false;
  if (part->first_entry == 0) {
    append_bytes(out, part->ptx.data, part->ptx.length);
  } else {
    append_bytes(out, first, (size_t)(declarations - first));
    append_renumbered(out, declarations + 1, part->first_entry);
  }
  return true;
}

bool compile_in_parts(DeviceCode *whole, Ops symbols, Text *out) {
  Compilation *c = whole->compilation;
  if (symbols.count < 2 || c->options.line_info || c->options.bitcode.count)
    return false;
  EACH (symbol, symbols)
    if (!stands_alone(c->arena, *symbol))
      return false;

  int count = MIN(symbols.count, MAX_PARTS), told = c->diagnostics.count;
  Part *parts = NEW(c->arena, Part, count);
  for (int i = 0; i < count; i++) {
    int first = parts[i].first_entry = i * symbols.count / count;
    Ops entries = {symbols.items + first, (i + 1) * symbols.count / count - first};
    if (!start_part(whole, entries, i == count - 1, &parts[i]))
      break;
  }
  Text ptx = {c->arena};
  bool is_whole = true;
  for (Part *part = parts; part < parts + count; part++) {
    if (part->has_thread)
      pthread_join(part->thread, nullptr);
    is_whole = is_whole && append_part(&ptx, part);
    arena_free(&part->alone.own);
  }
  if (is_whole)
    append_bytes(out, ptx.data, ptx.length);
  else
    c->diagnostics.count = told;
  return is_whole;
}
