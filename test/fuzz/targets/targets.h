// libFuzzer's targets. Each gives its input to one of kopt's parsers, and then uses the result.
#pragma once

#include "lowering/compilation.h"
#include "runtime/signature.h"
#include "support/files.h"

// A NUL follows the input. Files go in the working folder.
typedef void FuzzTarget(Arena *arena, char *input, size_t length);
FuzzTarget fuzz_npy, fuzz_command_line, fuzz_arguments, fuzz_source;
FuzzTarget fuzz_formula, fuzz_manifest, fuzz_tuning_record, fuzz_cache_entry;

[[noreturn]] void fail_property(const char *text);
#define HOLDS(...) ((__VA_ARGS__) ? (void)0 : fail_property(#__VA_ARGS__))

// A launch of one block, on small arrays that exist only as addresses. Null if it would be large.
int64_t *small_launch(Arena *arena, const Signature *signature);

// Of the kernel in `manifest.json`, which the seeds are written for.
const Signature *seed_signature(void);
