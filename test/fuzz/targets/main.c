// KOPT_FUZZ_TARGET names the target. test/fuzz/parsers.py sets that, and prepares the folder.
#include "test/fuzz/targets/targets.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
  const char *name;
  FuzzTarget *run;
} targets[] = {{"npy", fuzz_npy},
               {"command_line", fuzz_command_line},
               {"arguments", fuzz_arguments},
               {"source", fuzz_source},
               {"formula", fuzz_formula},
               {"manifest", fuzz_manifest},
               {"tuning_record", fuzz_tuning_record},
               {"cache_entry", fuzz_cache_entry}};

void fail_property(const char *text) {
  fprintf(stderr, "this does not hold: %s\n", text);
  abort();
}

int test_one_input(const char *bytes, size_t length) __asm__("LLVMFuzzerTestOneInput");

int test_one_input(const char *bytes, size_t length) {
  static FuzzTarget *run;
  for (int i = 0; !run && i < COUNT(targets); i++)
    if (equal(targets[i].name, getenv("KOPT_FUZZ_TARGET")))
      run = targets[i].run;
  HOLDS(run);
  Arena arena = {};
  run(&arena, copy_string(&arena, bytes, length), length);
  arena_free(&arena);
  return 0;
}
