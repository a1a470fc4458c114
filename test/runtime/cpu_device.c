// The CPU device, with entries written in C.
// RUN: test-cpu_device
// After one fault that is handled, ThreadSanitizer leaves signals blocked.
// UNSUPPORTED: thread-sanitizer
#include "runtime/cpu_kernel.h"
#include "support/arena.h"

#include <assert.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

static Device *device;
static Error error;

static void count_blocks(const void *parameters, CpuThread *thread, uint32_t blocks) {
  atomic_int *visits = *(atomic_int *const *)parameters;
  const uint32_t *block = thread->block, *grid = thread->geometry.grid;
  for (uint32_t x = block[0]; x < block[0] + blocks; x++)
    visits[(block[2] * grid[1] + block[1]) * grid[0] + x]++;
}

static void count_after_barrier(const void *parameters, CpuThread *thread, uint32_t) {
  if (cpu_barrier(thread, BARRIER_COUNT, 0, 0, 1) == 64 && thread->thread[0] == 0)
    count_blocks(parameters, thread, 1);
}

static const CpuEntry *find_entry(void *, const char *name) {
  static const CpuEntry entries[] = {{"loop", false, count_blocks, sizeof(void *)},
                                     {"fibers", true, count_after_barrier, sizeof(void *)}};
  return &entries[equal(name, "fibers")];
}

static Status launch(DeviceFunction *function, void *visits, uint32_t depth) {
  Geometry geometry = {{301, 7, depth}, {64, 1, 1}};
  return device->launch(device, function, &geometry, (void *)&visits, sizeof visits, nullptr,
                        &error);
}

// The device still works after a launch has run off the end of an array.
static void test_launches(DeviceModule *module, const char *entry) {
  enum { BLOCKS = 301 * 7 * 3 };
  DeviceFunction *function;
  int *visits;
  assert(device->find(device, module, entry, &function, &error) == OK);
  assert(device->allocate(device, BLOCKS * sizeof(int), (void **)&visits, &error) == OK);
  assert(launch(function, visits, 4) == FAILED && strstr(error.message, "illegal memory access"));
  assert(launch(function, visits, 0) == FAILED && strstr(error.message, "CUDA's limits"));
  assert(device->fill(device, visits, &(int){40}, sizeof(int), BLOCKS, nullptr, &error) == OK);
  assert(launch(function, visits, 3) == OK && launch(function, visits, 3) == OK);
  for (int i = 0; i < BLOCKS; i++)
    assert(visits[i] == 42);
  assert(device->release(device, visits, &error) == OK);
}

static void test_memory(void) {
  static char host[5 << 20];
  char *large;
  assert(device->allocate(device, (size_t)5 << 30, (void **)&large, &error) == OK);
  char *end = large + ((size_t)5 << 30);
  assert((uintptr_t)large % 256 == 0);
  assert(device->reaches(device, end - 1) && !device->reaches(device, end));
  for (size_t i = 0; i < sizeof host; i++)
    host[i] = (char)(i % 127);
  assert(device->copy(device, large, host, sizeof host - 3, nullptr, &error) == OK);
  assert(memcmp(large, host, sizeof host - 3) == 0 && large[sizeof host - 3] == 0);
  assert(device->release(device, large, &error) == OK && !device->reaches(device, large));
  assert(device->release(device, large, &error) == FAILED);
  assert(device->allocate(device, SIZE_MAX, (void **)&large, &error) == FAILED);

  assert(!device->reaches(device, host));
  assert(device->register_host(device, host, 10, &error) == OK);
  assert(device->reaches(device, host + 9) && !device->reaches(device, host + 10));
  assert(device->release(device, host, &error) == FAILED);
  assert(device->unregister_host(device, host, &error) == OK && !device->reaches(device, host));
}

static volatile sig_atomic_t own_signals;
static void count_signal(int) { own_signals++; }

int main(void) {
  assert(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = count_signal}, nullptr) == 0);
  DeviceModule *module;
  assert(open_cpu_device(&device, &error) == OK);
  assert(device->load(device, (Code){.find = find_entry}, &module, &error) == OK);
  test_memory();
  test_launches(module, "loop");
  test_launches(module, "fibers");
  // The program's own handler gets the signals that are no kernel's, and only those.
  assert(own_signals == 0 && raise(SIGSEGV) == 0 && own_signals == 1);
  device->unload(device, module);
  device->close(device);
  return 0;
}
