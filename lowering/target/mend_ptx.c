// Respells what LLVM writes correctly and ptxas misreads.
#include "lowering/target/device_code.h"
#include "support/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// LLVM writes a quote in a file's name as `\"`, where ptxas would end the string.
static void respell_quotes_in_files(Text *ptx) {
  Text respelled = {ptx->arena};
  const char *rest = ptx->data;
  for (const char *at = rest; (at = strstr(at, "\n\t.file\t"));)
    for (at++; *at && *at != '\n'; at++)
      if (at[0] == '\\' && at[1] && *++at == '"') {
        append(&respelled, "%.*s042", (int)(at - rest), rest);
        rest = at + 1;
      }
  if (respelled.data) {
    append(&respelled, "%s", rest);
    *ptx = respelled;
  }
}

typedef struct Register {
  const char *name, *end; // null if there is none
  int bits;
  const void *key;
} Register;

// The next of LLVM's %rs1, %r2 and %rd3 in a line.
static Register next_register(const char *at) {
  for (; (at = strstr(at, "%r")); at++) {
    const char *digits = at + 2 + (at[2] == 's' || at[2] == 'd');
    if (!isdigit((unsigned char)*digits))
      continue;
    int bits = at[2] == 's' ? 16 : at[2] == 'd' ? 64 : 32;
    char *end;
    uintptr_t key = strtoul(digits, &end, 10) << 8 | (unsigned)bits;
    return (Register){at, end, bits, (const void *)key}; // NOLINT(performance-no-int-to-ptr)
  }
  return (Register){};
}

#define EACH_REGISTER(r, text)                                                                     \
  for (Register r = next_register(text); r.name; r = next_register(r.end))

// The bits of each element that a line stores, and its operands after the address; or 0.
static int stored_bits(const char *line, const char **operands) {
  const char *store = strstr(line, "st.");
  while (store && store > line && !strchr(" \t;{", store[-1]))
    store = strstr(store + 1, "st.");
  if (!store || !(*operands = strchr(store, ']')))
    return 0;
  const char *type = memrchr(store, '.', strcspn(store, " \t"));
  return (int)strtol(type + strcspn(type, "0123456789 \t"), nullptr, 10);
}

// Adds the registers that float instructions name, from `at` to the end of its function.
static void find_floats(const char *at, Map *floats) {
  for (const char *line = ""; *at && !strstr(line, "// -- End function"); at += *at == '\n') {
    line = copy_string(floats->arena, at, strcspn(at, "\n"));
    at += strlen(line);
    EACH_REGISTER (r, strstr(line, ".f") || strstr(line, ".bf16") ? line : "")
      map_set(floats, r.key, r.key);
  }
}

// A store that is narrower than its register takes the low bits. If a float instruction wrote the
// register, ptxas 13 converts its value to an integer instead. A move in between prevents that.
static void separate_floats_from_stores(Text *ptx) {
  Arena scratch = {};
  Text mended = {ptx->arena};
  Map floats = {};
  const char *rest = ptx->data, *function = rest, *operands;
  for (const char *at = rest; *at; at += strcspn(at, "\n"), at += *at == '\n') {
    const char *line = copy_string(&scratch, at, strcspn(at, "\n"));
    if (strstr(line, "// -- Begin function")) {
      function = at;
      floats = (Map){};
    }
    int bits = stored_bits(line, &operands);
    EACH_REGISTER (r, bits ? operands : "") {
      if (r.bits > bits && !floats.arena) {
        floats.arena = &scratch;
        find_floats(function, &floats);
      }
      if (r.bits <= bits || !map_get(&floats, r.key))
        continue;
      int size = (int)(r.end - r.name);
      append(&mended, "%.*s\tmov.b%d \t%.*s, %.*s;\n", (int)(at - rest), rest, r.bits, size, r.name,
             size, r.name);
      rest = at;
    }
  }
  arena_free(&scratch);
  if (mended.data) {
    append(&mended, "%s", rest);
    *ptx = mended;
  }
}

void mend_ptx(Text *ptx) {
  respell_quotes_in_files(ptx);
  separate_floats_from_stores(ptx);
}
