// Many threads at once, and memory over many compilations and launches.
// The arguments are the device, and the counts of compilations and of launches.
// The allocator would count what it keeps for each thread as used.
// RUN: export GLIBC_TUNABLES=glibc.malloc.tcache_count=0
// RUN: test-library-load %device 8 100000
// RUN: env LD_LIBRARY_PATH=%stand_in test-library-load stand-in 8 100000
#include "test/library/harness.h"

#include <pthread.h>
#include <sys/resource.h>

enum { THREAD_COUNT = 6, ROUNDS = 3, N = 256 };

// LLVM is not instrumented, so ThreadSanitizer cannot see what guards its static variables.
const char *thread_sanitizer_exceptions(void) __asm__("__tsan_default_suppressions");
const char *thread_sanitizer_exceptions(void) { return "race:^llvm::\nrace:^mlir::\n"; }

static kopt_device *device;
static kopt_module *shared;
static bool computes;

// Each offset and size asks for other guards.
static void add_ones(kopt_module *module, float *x, float *y, int skew) {
  EXPECT_OK(
      kopt_kernel_launch(kernel_in(module, "saxpy"), THREADS(N),
                         ARGUMENTS(&(float){1}, VECTOR(x + skew, N - skew), VECTOR(y, N - skew))));
}

typedef struct Worker {
  pthread_t thread;
  int number;
  float *x, *y;
} Worker;

static void *work(void *context) {
  const Worker *worker = context;
  for (int round = 0; round < ROUNDS; round++) {
    kopt_module *own = compile(device, kernels_source, (kopt_options){.no_cache = round == 1});
    add_ones(own, worker->x, worker->y, round);
    for (int i = 0; i < 100; i++)
      add_ones(shared, worker->x, worker->y, (worker->number + i) % 5);
    kopt_module_free(own);
    char name[16];
    snprintf(name, sizeof name, "k%d", worker->number);
    EXPECT_ERROR(kopt_module_kernel(shared, name, &(kopt_kernel *){}), name);
  }
  char *ptx;
  EXPECT_OK(kopt_emit(kernels_source, strlen(kernels_source), &(kopt_options){.untuned = true},
                      "ptx", &ptx, nullptr));
  kopt_output_free(ptx);
  return nullptr;
}

static void runs_many_threads(float *x) {
  static const float zeros[N];
  Worker workers[THREAD_COUNT];
  for (int i = 0; i < THREAD_COUNT; i++)
    workers[i] = (Worker){.number = i, .x = x, .y = upload(device, zeros, sizeof zeros)};
  EXPECT_OK(kopt_device_synchronize(device, nullptr));
  for (int i = 0; i < THREAD_COUNT; i++)
    EXPECT(pthread_create(&workers[i].thread, nullptr, work, &workers[i]) == 0);
  for (int i = 0; i < THREAD_COUNT; i++)
    pthread_join(workers[i].thread, nullptr);
  for (int i = 0; i < THREAD_COUNT; i++) {
    float sum;
    download(device, &sum, workers[i].y, sizeof sum);
    EXPECT(!computes || sum == ROUNDS * 101);
    EXPECT_OK(kopt_device_release(device, workers[i].y));
  }
}

static void compile_and_launch(float *x, int count) {
  for (int i = 0; i < count; i++) {
    kopt_module *module = compile(device, kernels_source, (kopt_options){.no_cache = i % 2});
    add_ones(module, x, x, 0);
    kopt_module_free(module);
    EXPECT_ERROR(kopt_compile(device, "wrong", 5, nullptr, &module), "error");
  }
}

static void launch_often(float *x, int count) {
  for (int i = 0; i < count; i++)
    add_ones(shared, x, x + N, i % 32);
}

static long peak_kibibytes(void) {
  struct rusage usage;
  EXPECT(getrusage(RUSAGE_SELF, &usage) == 0);
  return usage.ru_maxrss;
}

static void stays_flat(void (*repeat)(float *, int), float *x, int warm_up, int count) {
  repeat(x, warm_up);
  size_t before = heap_bytes();
  long peak_before = peak_kibibytes();
  repeat(x, count);
  printf("%d times: the heap went from %zu to %zu bytes, the peak from %ld to %ld KiB\n", count,
         before, heap_bytes(), peak_before, peak_kibibytes());
  bool has_real_driver = computes && kopt_device_arch(device); // whose heap comes and goes
  EXPECT(heap_bytes() < before + (has_real_driver ? 4096 : 64) * 1024);
}

int main(int, char **argv) {
  computes = !same(argv[1], "stand-in");
  device = open_named(computes ? argv[1] : "cuda");
  shared = compile(device, kernels_source, (kopt_options){});
  float ones[2 * N];
  for (int i = 0; i < 2 * N; i++)
    ones[i] = 1;
  float *x = upload(device, ones, sizeof ones);
  runs_many_threads(x);
  stays_flat(launch_often, x, 10000, (int)strtol(argv[3], nullptr, 10));
  stays_flat(compile_and_launch, x, 4, (int)strtol(argv[2], nullptr, 10));
  EXPECT_OK(kopt_device_release(device, x));
  kopt_module_free(shared);
  kopt_device_close(device);
}
