// RUN: env LD_LIBRARY_PATH=%stand_in test-cuda_device
#include "test/runtime/harness.h"

#include <pthread.h>

static Device *gpu;

static Status open_gpu(void) { return open_cuda_device(0, &gpu, &error); }

static void plan_failure(const char *call_and_code) { setenv("STAND_IN_FAILS", call_and_code, 1); }

static void explains_why_it_cannot_open(void) {
  setenv("STAND_IN_VERSION", "11080", 1);
  EXPECT_ERROR(open_gpu(), "the NVIDIA driver is too old");
  unsetenv("STAND_IN_VERSION");
  plan_failure("cuInit:100");
  EXPECT_ERROR(open_gpu(), "cuInit failed: the driver's words (CUDA error 100); check nvidia-smi");
  plan_failure("cuInit:3");
  EXPECT_ERROR(open_gpu(), "CUDA does not survive a fork");
  plan_failure("cuDevicePrimaryCtxRetain:46");
  EXPECT_ERROR(open_gpu(), "another process may hold the GPU");
  plan_failure("");
  EXPECT_ERROR(open_cuda_device(1, &gpu, &error), "no CUDA device 1, since the driver sees 1");
}

static int ptx_version_of(const char *driver_version) {
  setenv("STAND_IN_VERSION", driver_version, 1);
  EXPECT_OK(open_gpu());
  int version = gpu->ptx_version;
  gpu->close(gpu);
  return version;
}

static void knows_the_drivers_ptx(void) {
  EXPECT(ptx_version_of("12000") == 80 && ptx_version_of("12050") == 85);
  EXPECT(ptx_version_of("12060") == 85 && ptx_version_of("12070") == 86);
  EXPECT(ptx_version_of("12090") == 88 && ptx_version_of("13000") == 90);
}

static void leaves_only_a_live_context_current(void) {
  Device *second, *borrower;
  EXPECT_OK(open_gpu());
  EXPECT_OK(open_cuda_device(0, &second, &error));
  second->close(second);
  EXPECT_OK(open_cuda_context(nullptr, &borrower, &error));
  borrower->close(borrower);
  gpu->close(gpu);
  EXPECT_ERROR(open_cuda_context(nullptr, &borrower, &error), "this thread has no CUDA context");
}

static char *allocate(size_t bytes) {
  void *pointer;
  EXPECT_OK(gpu->allocate(gpu, bytes, &pointer, &error));
  return pointer;
}

static void copy_now(void *to, const void *from, size_t bytes) {
  EXPECT_OK(gpu->copy(gpu, to, from, bytes, nullptr, &error));
  EXPECT_OK(gpu->synchronize(gpu, nullptr, &error));
}

// Runs on a thread of its own, which has no context yet.
static void *copies_in_every_direction(void *) {
  char *first = allocate(8), *second = allocate(8), pinned[8] = "pinned", host[8], other[8];
  EXPECT(gpu->reaches(gpu, first + 7) && !gpu->reaches(gpu, pinned) && !allocate(0));
  EXPECT_OK(gpu->register_host(gpu, pinned, sizeof pinned, &error));
  EXPECT(gpu->reaches(gpu, pinned));
  EXPECT_OK(gpu->copy(gpu, first, pinned, 8, nullptr, &error));
  pinned[0] = 'X';
  EXPECT_OK(gpu->copy(gpu, second, first, 8, nullptr, &error));
  EXPECT_OK(gpu->copy(gpu, host, second, 8, nullptr, &error));
  copy_now(other, host, 8);
  EXPECT(equal(other, "pinned"));
  EXPECT_OK(gpu->unregister_host(gpu, pinned, &error));
  EXPECT(!gpu->reaches(gpu, pinned));

  void *none;
  EXPECT_ERROR(gpu->allocate(gpu, 1 << 30, &none, &error),
               "allocating 1073741824 bytes on the GPU, with 15 of 16 MiB free, failed");
  EXPECT_OK(gpu->release(gpu, first, &error));
  EXPECT_OK(gpu->release(gpu, second, &error));
  return nullptr;
}

static void fills(char *memory, const char *pattern) {
  enum { BYTES = 128, COPIES = 7 };
  size_t width = strlen(pattern);
  for (size_t offset = 0; offset < 3; offset++) {
    char expected[BYTES] = {}, actual[BYTES];
    copy_now(memory, expected, BYTES);
    for (size_t i = 0; i < COPIES * width; i++)
      expected[offset + i] = pattern[i % width];
    EXPECT_OK(gpu->fill(gpu, memory + offset, pattern, width, COPIES, nullptr, &error));
    copy_now(actual, memory, BYTES);
    EXPECT(!memcmp(actual, expected, BYTES));
  }
}

static void fills_with_any_pattern(void) {
  const char *const patterns[] = {"a", "ab", "aba", "abcd", "aaaaaaaa", "abababab", "abcdefghijkl"};
  char *memory = allocate(128), host[128];
  for (int i = 0; i < COUNT(patterns); i++) {
    fills(memory, patterns[i]);
    fills(host, patterns[i]);
  }
  EXPECT_OK(gpu->release(gpu, memory, &error));
}

#define COPY_KERNEL(source, passing)                                                               \
  MANIFEST(KERNEL(                                                                                 \
      ARRAY("to", 0, ANY_1D, UPDATED) "," source,                                                  \
      ENTRY("copy", plain, ALWAYS, USERS_GRID,                                                     \
            PARAMETERS(24, PASS(value, "arg0", 0, 8) "," passing "," PASS(value, "4", 16, 8)))))
#define COPY_ARRAY COPY_KERNEL(ARRAY("from", 1, ANY_1D, UPDATED), PASS(value, "arg1", 8, 8))
#define COPY_SHARING(bytes) GEOMETRY(1, 1, 1, 1, 1, 1, bytes), VIEW(&to, 1, 1), VIEW(&from, 1, 1)

static void launches_with_large_shared_memory(void) {
  Program *p = program_of(gpu, COPY_ARRAY);
  int32_t to = 0, from = 7;
  EXPECT_OK(LAUNCH(p, COPY_SHARING(98L * 1024)));
  EXPECT(to == 7);
  EXPECT_ERROR(LAUNCH(p, COPY_SHARING(98L * 1024 + 1)),
               "too much shared memory: a block needs 100353 dynamic and 1024 static bytes, but "
               "Stand-in GPU has 101376");
  plan_failure("cuLaunchKernel:701");
  EXPECT_ERROR(LAUNCH(p, COPY_SHARING(0)), "use fewer threads");
  plan_failure("");
  EXPECT_OK(LAUNCH(p, COPY_SHARING(0)));
  close_program(p);
}

// The struct changes after each launch, there are more streams than buffers, and streams are
// destroyed while their work is pending. A buffer for each launch would not fit in the device.
static void orders_buffers_across_streams(void) {
  enum { STREAMS = 20, LAUNCHES = 3 * STREAMS };
  static int32_t large[250'000];
  Program *p = program_of(gpu, COPY_KERNEL(STRUCT("s", 1, 1000000), BUFFER("arg1", 8, 1000000)));
  int32_t *out = (int32_t *)allocate(LAUNCHES * sizeof *out), seen[LAUNCHES];
  Stream *stream = nullptr;
  for (int i = 0; i < LAUNCHES; i++) {
    if (i % 3 == 0)
      EXPECT_OK(gpu->create_stream(gpu, &stream, &error));
    large[0] = i;
    EXPECT_OK(
        launch_k(p, (Launch){SLOTS(ONE_THREAD, VIEW(out + i, 1, 1), (intptr_t)large), stream}));
    if (i % 3 == 2)
      EXPECT_OK(gpu->destroy_stream(gpu, stream, &error));
  }
  close_program(p); // which waits for the work
  copy_now(seen, out, sizeof seen);
  for (int i = 0; i < LAUNCHES; i++)
    EXPECT(seen[i] == i);
  EXPECT_OK(gpu->release(gpu, out, &error));
}

static void times_the_work_in_between(void) {
  char *memory = allocate(1);
  double milliseconds;
  for (int i = 0; i < 3; i++) {
    if (i == 1)
      EXPECT_OK(gpu->start_timer(gpu, &error));
    EXPECT_OK(gpu->fill(gpu, memory, "a", 1, 1, nullptr, &error));
  }
  EXPECT_OK(gpu->stop_timer(gpu, &milliseconds, &error));
  EXPECT(milliseconds == 2);
  EXPECT_OK(gpu->release(gpu, memory, &error));
}

#define CALLING(name)                                                                              \
  MANIFEST(KERNEL("", ENTRY(name, plain, ALWAYS, USERS_GRID, PARAMETERS(0, ""))))

static Status run_alone(const char *manifest) {
  EXPECT_OK(open_gpu());
  Program *p;
  Status status = open_program(gpu, image_of(manifest), (Compiler){}, &p, &error);
  if (status == OK)
    status = LAUNCH(p, ONE_THREAD);
  if (status == OK)
    status = gpu->synchronize(gpu, nullptr, &error);
  close_program(p);
  gpu->close(gpu);
  return status;
}

static void explains_bad_code_and_faults(void) {
  EXPECT_ERROR(run_alone(CALLING("absent")), "the code for the GPU has no entry 'absent'");
  EXPECT_ERROR(run_alone(CALLING("fault")), "(CUDA error 700); a kernel faulted: run it with");
  EXPECT_ERROR(run_alone(CALLING("assertion")), "an assertion in a kernel failed");
  plan_failure("cuModuleLoadDataEx:218");
  EXPECT_ERROR(run_alone(CALLING("fault")), "218)\nptxas application ptx input, line 7");
  plan_failure("cuModuleLoadDataEx:222");
  EXPECT_ERROR(run_alone(CALLING("fault")), "update the NVIDIA driver");
}

int main(void) {
  explains_why_it_cannot_open();
  knows_the_drivers_ptx();
  leaves_only_a_live_context_current();

  EXPECT_OK(open_gpu());
  EXPECT(equal(gpu->name, "Stand-in GPU") && equal(gpu->arch, "sm_86"));
  pthread_t thread;
  EXPECT(pthread_create(&thread, nullptr, copies_in_every_direction, nullptr) == 0);
  pthread_join(thread, nullptr);
  fills_with_any_pattern();
  launches_with_large_shared_memory();
  orders_buffers_across_streams();
  times_the_work_in_between();
  gpu->close(gpu);

  explains_bad_code_and_faults();
}
