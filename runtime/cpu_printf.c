// CUDA's `vprintf`, whose arguments lie in one buffer, each at its natural alignment.
#include "runtime/cpu_kernel.h"
#include "support/arena.h"

#include <stdio.h>
#include <string.h>

typedef struct Arguments {
  const char *bytes;
  size_t used;
  int count;
} Arguments;

static void *take(Arguments *arguments, void *value, size_t size) {
  size_t at = __builtin_align_up(arguments->used, size);
  arguments->used = at + size;
  arguments->count++;
  return memcpy(value, arguments->bytes + at, size);
}
#define TAKE(arguments, T) (*(T *)take(arguments, (void *)(T[1]){}, sizeof(T)))

// Prints the conversion that starts at `at`, and returns what follows it.
static const char *convert(Text *out, const char *at, Arguments *arguments) {
  const char *start = at++;
  Text spec = {.arena = out->arena};
  append(&spec, "%%");
  for (; *at && strchr("-+ #0123456789.*h", *at); at++)
    if (*at == '*')
      append(&spec, "%d", TAKE(arguments, int));
    else
      append_bytes(&spec, at, 1);
  size_t longs = strspn(at, "lzjt");
  at += longs;
  if (!*at || !strchr("diouxXcfFeEgGaAsp", *at)) { // `%n` among them
    size_t length = (size_t)(at - start) + (*at != 0);
    append_bytes(out, start, equal(spec.data, "%") && *at == '%' ? 1 : length);
    return start + length;
  }
  bool is_long = longs && strchr("diouxX", *at);
  append(&spec, "%s%c", is_long ? "ll" : "", *at);
  if (is_long)
    append(out, spec.data, TAKE(arguments, long long));
  else if (strchr("diouxXc", *at))
    append(out, spec.data, TAKE(arguments, int));
  else if (strchr("sp", *at))
    append(out, spec.data, TAKE(arguments, const char *));
  else
    append(out, spec.data, TAKE(arguments, double));
  return at + 1;
}

int cpu_vprintf(const char *pattern, const char *arguments) {
  Arena arena = {};
  Text out = {.arena = &arena};
  Arguments rest = {arguments};
  for (const char *at = pattern; *at;) {
    size_t plain = strcspn(at, "%");
    append_bytes(&out, at, plain);
    at = at[plain] ? convert(&out, at + plain, &rest) : at + plain;
  }
  if (out.length)
    (void)fwrite(out.data, 1, out.length, stdout); // at once, so that threads do not mix their text
  arena_free(&arena);
  return rest.count;
}
