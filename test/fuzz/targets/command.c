// What the command reads.
#include "dialects/bytecode.h"
#include "test/fuzz/targets/targets.h"
#include "tools/arguments.h"
#include "tools/npy.h"

#include <stdlib.h>
#include <string.h>

// An array that is read is saved, and reads back the same.
void fuzz_npy(Arena *arena, char *input, size_t length) {
  Error error;
  HostArray array, again;
  HOLDS(save_file(arena, "in.npy", (Bytes){input, length}, &error) == OK);
  if (load_npy("in.npy", true, &array, &error) != OK)
    return;
  PendingFile file;
  HOLDS(prepare_npy(arena, "out.npy", &array, &file, &error) == OK);
  HOLDS(commit_file(file, &error) == OK && load_npy("out.npy", true, &again, &error) == OK);
  HOLDS(equal(dtype_name(arena, array.dtype), dtype_name(arena, again.dtype)));
  HOLDS(array.rank == again.rank && memcmp(array.sizes, again.sizes, sizeof array.sizes) == 0);
  HOLDS(array.count == again.count && memcmp(array.data, again.data, storage_bytes(&array)) == 0);
  free(array.data);
  free(again.data);
}

// Each line is a word.
static Status parse_words(Arena *arena, char *lines, Command *command) {
  LIST(char *) words = {};
  PUSH(arena, words, format(arena, "kopt"));
  for (const char *word; (word = strsep(&lines, "\n"));)
    PUSH(arena, words, format(arena, "%s", word));
  PUSH(arena, words, nullptr);
  return parse_command_line(arena, words.count - 1, words.items, command, &(Error){});
}

// The pipeline that a command line names prints as one that parses.
void fuzz_command_line(Arena *arena, char *input, size_t) {
  Command command;
  if (strstr(input, "load-pass-plugin") || parse_words(arena, input, &command) != OK)
    return;
  HOLDS(is_valid_tuning(&command.options.tuning));
  const char *pipeline = pass_pipeline_text(arena, command.passes);
  HOLDS(add_pass_pipeline(arena, (Plugins){}, &(PassSteps){}, pipeline, &(Error){}) == OK);
}

// A compilation keeps all that it is told, so each serves only so many inputs.
static Compilation *compilation_of(const char *path) {
  enum { USES = 200 };
  static Compilation *c;
  static int uses;
  if (uses++ % USES != 0)
    return c;
  if (c)
    destroy_compilation(c);
  c = create_compilation((Options){});
  Text source = {c->arena};
  HOLDS(load_file(path, &source, &(Error){}) == OK);
  HOLDS(read_source(c, path, source.data, source.length) == OK);
  return c;
}

// The words of a launch of a kernel in arguments.mlir, a NUL, and the file that they may name.
void fuzz_arguments(Arena *arena, char *input, size_t length) {
  size_t start = MIN(strlen(input) + 1, length);
  Bytes file = {input + start, length - start};
  if (strchr(input, '/') || memchr(file.data, '/', file.length) || strstr(file.data, "\\u"))
    return; // it could name a file outside the folder
  Command command;
  char *words = format(arena, "run\n--grid=1\n--block=1\nin.mlir\n--kernel=%s", input);
  if (strstr(words, "load-pass-plugin") || parse_words(arena, words, &command) != OK)
    return;
  HOLDS(save_file(arena, "in.json", file, &(Error){}) == OK);
  HOLDS(save_file(arena, "in.npy", file, &(Error){}) == OK);
  Compilation *c = compilation_of("arguments.mlir");
  int said = c->diagnostics.count;
  Arguments arguments = {};
  HOLDS(bind_arguments(c, &command.launch, true, &arguments) == OK || c->diagnostics.count > said);
  free_arguments(&arguments);
}

// Text is read, or refused with a message. test/fuzz/mutate.py has bytecode.
void fuzz_source(Arena *arena, char *input, size_t length) {
  if (is_bytecode(input))
    return;
  Compilation *c = compilation_of("arguments.mlir");
  int said = c->diagnostics.count;
  Op module = parse_ir(arena, c->context, "in.mlir", input, length);
  HOLDS((!IS_NULL(module) && verify_kernel_dialect(&c->dialect, arena, module) == OK) ||
        c->diagnostics.count > said);
  if (!IS_NULL(module))
    erase_op(module);
}
