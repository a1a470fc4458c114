// RUN: test-manifest
#include "test/runtime/fake_device.h"

#define WITH_ENTRY(entry) MANIFEST(KERNEL(STRUCT("s", 0, 16), entry))
#define WITH_PARAMETERS(...) WITH_ENTRY(PLAIN(PARAMETERS(__VA_ARGS__)))
#define WITH_GEOMETRY(geometry) WITH_ENTRY(ENTRY("k", plain, ALWAYS, geometry, PARAMETERS(0, "")))
#define WITH_CONDITIONS(when) WITH_ENTRY(ENTRY("k", plain, when, USERS_GRID, PARAMETERS(0, "")))

static Status open_and_launch(Image image) {
  Program *program;
  char value[16] = {};
  Status status = open_program(&fake_device, image, (Compiler){}, &program, &error);
  if (status == OK && find_kernel(program, "k"))
    status = LAUNCH(program, ONE_THREAD, (intptr_t)value);
  close_program(program);
  EXPECT(fake.live_modules == 0);
  return status;
}

static const struct {
  const char *manifest, *message;
} malformed[] = {
    {"{", "the manifest is not JSON: line 1"},
    {"[]", "has no version"},
    {"{`version`:2}", "has version 2, but this runtime reads version 1"},
    {"{`version`:1}", "no list of kernels"},
    {MANIFEST("{`name`:`k`,`arguments`:[]}"), "no list of entries for 'k'"},
    {MANIFEST(KERNEL("", "") "," KERNEL("", "")), "lists the kernel 'k' twice"},
    {WITH_ENTRY("{}"), "has no name"},
    {WITH_ENTRY("{`name`:`k`,`kind`:`fast`}"), "entry 'k' of the manifest: 'kind' must be"},
    {WITH_CONDITIONS(WHEN("1", "", "")), "'guards' must be a list of formulas"},
    {WITH_CONDITIONS(WHEN("", "", "`arg1`")), "cannot read the formula 'arg1'"},
    {WITH_GEOMETRY("`grid`:[`1`,`1`,`1`,`1`]"), "'grid' must be a list of three formulas"},
    {WITH_GEOMETRY("`grid`:[`1/0`,`1`,`1`],`block`:[`1`,`1`,`1`]"), "along x overflows"},
    {WITH_GEOMETRY("`grid`:[`1`,`1`,`1`],`block`:[`1`,`0`,`1`]"), "a block of 1 x 0 x 1"},
    {WITH_GEOMETRY(USERS_GRID ",`shared_bytes`:-1"), "'shared_bytes' must be from 0"},
    {WITH_PARAMETERS(32765, ""), "'parameter_bytes' must be from 0 to 32764"},
    {WITH_PARAMETERS(8, "{}"), "malformed parameter"},
    {WITH_PARAMETERS(8, PASS(wire, "1", 0, 8)), "unknown passing 'wire'"},
    {WITH_PARAMETERS(8, PASS(value, "1", 4, 8)), "8 bytes at offset 4 lie outside the 8 bytes"},
    {WITH_PARAMETERS(8, PASS(value, "1", -4, 4)), "lie outside"},
    {WITH_PARAMETERS(8, PASS(value, "1", 9223372036854775807, 4)), "lie outside"},
    {WITH_PARAMETERS(16, PASS(value, "1", 0, 16)), "a value cannot have 16 bytes"},
    {WITH_PARAMETERS(8, PASS(value, "1", 0, 8) "," PASS(value, "1", 4, 4)), "overlap"},
    {WITH_PARAMETERS(
         8, PASS(value, "1", 6, 2) "," PASS(bytes, "arg0", 2, 0) "," PASS(value, "1", 0, 8)),
     "the parameters at offsets 0 and 6 overlap"},
    {WITH_PARAMETERS(8, PASS(buffer, "arg0", 0, 8)), "'buffer_bytes'"},
    {WITH_PARAMETERS(8, PASS(bytes, "arg0 + 9", 0, 8)), "reads outside the arguments"},
    {WITH_PARAMETERS(8, PASS(bytes, "arg0 - 1", 0, 8)), "reads outside the arguments"},
    {WITH_PARAMETERS(8, BUFFER("arg0", 0, 17)), "reads outside the arguments"},
};

int main(void) {
  for (int i = 0; i < COUNT(malformed); i++)
    expect_at(open_and_launch(image_of(malformed[i].manifest)) == FAILED &&
                  strstr(error.message, malformed[i].message),
              __FILE__, __LINE__, malformed[i].message);
  EXPECT(launched.count == 0);

  const char *sound = WITH_PARAMETERS(8, PASS(bytes, "arg0 + 8", 0, 8));
  EXPECT_ERROR(open_and_launch((Image){as_json(sound)}), "comes with no code");
  EXPECT_OK(open_and_launch(image_of(sound)));
  EXPECT(launched.count == 1);
}
