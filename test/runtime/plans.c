// A launch that is like the last, but for where its arrays lie, still meets every guard.
// RUN: test-plans
#include "test/runtime/fake_device.h"

#define ARGUMENTS ARRAY("a", 0, ANY_1D, UPDATED) "," ARRAY("b", 1, ANY_1D, UPDATED)
#define PASSED PARAMETERS(16, PASS(value, "arg0", 0, 8) "," PASS(value, "arg1.high - 4", 8, 8))
#define WITH(when, geometry)                                                                       \
  MANIFEST(KERNEL(ARGUMENTS, PLAIN(PASSED) "," ENTRY("tuned", tuned, when, geometry, PASSED)))
#define GRID_OF(x) "`grid`:[`" x "`,`1`,`1`],`block`:[`1`,`1`,`1`]"

static bool runs(Program *program, int64_t a, int64_t b, int64_t size, const char *entry) {
  int64_t *slots = SLOTS(ONE_THREAD, VIEW(a, size, 1), VIEW(b, size, 1));
  EXPECT_OK(launch_k(program, (Launch){slots, .is_on_device = true}));
  int64_t high = b > INT64_MAX - 4 * size ? INT64_MAX : b + 4 * size;
  EXPECT(launched.parameters[0] == a && launched.parameters[1] == high - 4);
  return equal(launched.entry, entry);
}

static void checks_the_guards(void) {
  Program *p = program_of(
      &fake_device, WITH(WHEN("`disjoint(arg0, arg1)`,`arg0 % 16 == 0`", "", ""), USERS_GRID));
  for (int64_t a = 16; a < 2048; a += 4) {
    bool holds = a % 16 == 0 && (a + 64 <= 1024 || a >= 1024 + 64);
    EXPECT(runs(p, 4096 + 16 * a, 1024, 16, "tuned"));
    EXPECT(runs(p, a, 1024, 16, holds ? "tuned" : "k"));
  }
  EXPECT(runs(p, 16, 96, 16, "tuned") && runs(p, 32, 96, 17, "k"));
  EXPECT(runs(p, 16, 96, 16, "tuned") && runs(p, 16, INT64_MAX - 8, 16, "tuned"));
  EXPECT(runs(p, 16, 4096, 16, "tuned"));
  close_program(p);
}

static void works_out_the_grid(const char *manifest, int64_t divisor) {
  Program *p = program_of(&fake_device, manifest);
  for (int64_t a = 16; a < 256; a += 4)
    EXPECT(runs(p, a, 1024, 1, "tuned") && launched.geometry.grid[0] == a / divisor);
  close_program(p);
}

int main(void) {
  checks_the_guards();
  works_out_the_grid(WITH(ALWAYS, GRID_OF("arg0 / 16")), 16);
  works_out_the_grid(WITH(ALWAYS, GRID_OF("arg0")), 1);
}
