// Checks, and short ways to write manifests and slots.
#pragma once

#include "runtime/program.h"
#include "test/expect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static thread_local Error error;

static inline const char *last_error(void) { return error.message; }

#define EXPECT_OK(call) EXPECT((call) == OK)
#define EXPECT_ERROR(call, text) EXPECT((call) == FAILED && strstr(error.message, text))

// JSON is written with ` for its quotes.
#define ARGUMENT(name, position, type, kind, bytes)                                                \
  "`name`:`" name "`,`position`:" #position ",`type`:`" type "`,`kind`:`" kind "`,`bytes`:" #bytes \
  ",`alignment`:1"
#define SCALAR(name, position, type, bytes) "{" ARGUMENT(name, position, type, "scalar", bytes) "}"
#define STRUCT(name, position, bytes) "{" ARGUMENT(name, position, "struct", "bytes", bytes) "}"
#define ARRAY(name, position, layout, use)                                                         \
  "{" ARGUMENT(name, position, "DECLARED", "array", 4) ",`element`:`i32`," layout "," use "}"
#define LAYOUT(sizes, strides, row_major, index_bits)                                              \
  "`sizes`:[" sizes "],`strides`:[" strides "],`row_major`:" #row_major ",`index_bits`"            \
  ":" #index_bits
#define USE(copy_in, copy_out, bounded)                                                            \
  "`written`:" #copy_out ",`copy_in`:" #copy_in ",`copy_out`:" #copy_out ",`bounded`:" #bounded
#define ANY_1D LAYOUT("`?`", "`?`", false, 0)
#define ANY_2D LAYOUT("`?`,`?`", "`?`,`?`", false, 0)
#define UPDATED USE(true, true, true)

#define WHEN(guards, prefers, misses)                                                              \
  "`guards`:[" guards "],`prefers`:[" prefers "],`misses`:[" misses "]"
#define ALWAYS WHEN("", "", "")
#define USERS_GRID "`grid`:[`grid.x`,`grid.y`,`grid.z`],`block`:[`block.x`,`block.y`,`block.z`]"
#define PARAMETERS(bytes, list) "`parameter_bytes`:" #bytes ",`parameters`:[" list "]"
#define PASS(passing, value, offset, bytes)                                                        \
  "{`passing`:`" #passing "`,`value`:`" value "`,`offset`:" #offset ",`bytes`:" #bytes "}"
#define BUFFER(value, offset, bytes)                                                               \
  "{`passing`:`buffer`,`value`:`" value "`,`offset`:" #offset ",`bytes`:8,`buffer_bytes`:" #bytes  \
  "}"
#define ENTRY(name, kind, when, geometry, parameters)                                              \
  "{`name`:`" name "`,`kind`:`" #kind "`," when "," geometry "," parameters "}"
#define PLAIN(parameters) ENTRY("k", plain, ALWAYS, USERS_GRID, parameters)
#define KERNEL(arguments, entries)                                                                 \
  "{`name`:`k`,`arguments`:[" arguments "],`entries`:[" entries "]}"
#define MANIFEST(kernels) "{`version`:1,`kernels`:[" kernels "]}"

// Valid until the next call.
static inline const char *as_json(const char *text) {
  static char json[8192];
  EXPECT(snprintf(json, sizeof json, "%s", text) < (int)sizeof json);
  for (char *at = json; (at = strchr(at, '`'));)
    *at = '"';
  return json;
}

static inline Image image_of(const char *manifest) {
  return (Image){as_json(manifest), {.bytes = "code", .length = 5}};
}

static inline Program *program_of(Device *device, const char *manifest) {
  Program *program;
  EXPECT_OK(open_program(device, image_of(manifest), (Compiler){}, &program, &error));
  return program;
}

#define GEOMETRY(x, y, z, block_x, block_y, block_z, shared)                                       \
  x, y, z, block_x, block_y, block_z, shared, 0, 0, 0
#define ONE_THREAD GEOMETRY(1, 1, 1, 1, 1, 1, 0)
#define VIEW(pointer, ...) (intptr_t)(pointer), 0, 0, 0, 0, __VA_ARGS__ // sizes, then strides
#define SLOTS(...) ((int64_t[]){__VA_ARGS__})

static inline Status launch_k(Program *program, Launch launch) {
  return launch_kernel(find_kernel(program, "k"), &launch, &error);
}
#define LAUNCH(program, ...) launch_k(program, (Launch){SLOTS(__VA_ARGS__)})
