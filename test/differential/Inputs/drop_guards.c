// A plugin that plants a fault, for plant.py.
//
// Requires: DROPPED_GUARDS is an extended regular expression.
// Ensures:  a tuned variant still relies on the guards that match it, but does not list them.
// Before:   {kernel.guards = ["arg0 % 16 == 0", "arg2 == 5"]}, with DROPPED_GUARDS='^array %'
// After:    {kernel.guards = ["arg2 == 5"]}
#include "lowering/plugin.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

// The guard with "array" or "scalar" in place of each "argN".
static const char *with_kinds(Variant *v, const char *guard) {
  Text text = {v->arena};
  for (const char *name; (name = strstr(guard, "arg"));) {
    char *end;
    long number = strtol(name + strlen("arg"), &end, 10);
    bool is_array = v->signature.arguments.items[number].kind == ARGUMENT_ARRAY;
    append(&text, "%.*s%s", (int)(name - guard), guard, is_array ? "array" : "scalar");
    guard = end;
  }
  append(&text, "%s", guard);
  return text.data;
}

static Status drop(Variant *v) {
  const char *pattern = getenv("DROPPED_GUARDS");
  regex_t dropped;
  if (!pattern || regcomp(&dropped, pattern, REG_EXTENDED | REG_NOSUB) != 0)
    return fail(v->entry, "DROPPED_GUARDS must be a regular expression");
  Strings kept = {};
  EACH (guard, v->guards)
    if (regexec(&dropped, with_kinds(v, *guard), 0, nullptr, 0) != 0)
      PUSH(v->arena, kept, *guard);
  regfree(&dropped);
  v->guards = kept;
  return OK;
}

static Status drop_guards(Compilation *c, Op entry) { return run_on_tuned(c, entry, drop); }

KOPT_PLUGIN({"drop-guards", EACH_KERNEL, drop_guards, "Forget some guards",
             .before = "finish-variants"});
