// The kopt driver.
#include "lowering/plugin_loader.h"
#include "support/heap.h"
#include "tools/last_resort.h"
#include "tools/messages.h"
#include "tools/session.h"

#include <errno.h>
#include <llvm/Config/llvm-config.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_passes(Passes passes) {
  EACH (pass, passes)
    printf("  --%-28s %s\n", pass->name, pass->help);
}

static void list_passes(Plugins plugins) {
  puts("kopt's passes. Those of `mlir-opt --list-passes` can be named too.");
  print_passes(all_passes());
  EACH (plugin, plugins)
    print_passes((*plugin)->passes);
}

static int dispatch(const Command *command) {
  static int (*const commands[])(const Command *) = {[VERB_COMPILE] = compile_command,
                                                     [VERB_RUN] = run_command,
                                                     [VERB_BENCH] = bench_command,
                                                     [VERB_EXPLAIN] = explain_command,
                                                     [VERB_TUNE] = tune_command};
  if (command->help)
    print_help();
  else if (command->version)
    puts("kopt " KOPT_VERSION " (LLVM " LLVM_VERSION_STRING ")");
  else if (command->list_passes)
    list_passes(command->options.plugins);
  else
    return commands[command->verb](command);
  return EXIT_SUCCESS;
}

typedef struct Words {
  int count;
  char **items;
} Words;

static int drive(void *context) {
  prepare_heap();
  const Words *words = context;
  Arena arena = {};
  Command command;
  Error error;
  int status;
  if (parse_command_line(&arena, words->count, words->items, &command, &error) == OK) {
    status = dispatch(&command);
  } else {
    (void)print_error("%s%s", error.message, command.has_bad_file ? "" : "\nSee 'kopt --help'.");
    status = command.has_bad_file ? EXIT_FAILURE : EXIT_USAGE;
  }
  if (fflush(nullptr) != 0 || ferror(stdout)) {
    (void)print_error("cannot write the output: %s", strerror(errno));
    status = EXIT_FAILURE;
  }
  arena_free(&arena);
  return status;
}

int main(int argc, char **argv) {
  // Otherwise the heap grows a page at a time, in hundreds of system calls.
  mallopt(M_TOP_PAD, 16 << 20);
  return run_without_signals(drive, &(Words){argc, argv});
}
