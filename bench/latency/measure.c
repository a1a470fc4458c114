// kopt's side of run.py. It prints times in microseconds.
//
//   bench-library ptx FILE                       the untuned entries to PTX, in process
//   bench-library first FILE EDGE                source to first launch; the driver's own time
//   bench-library launch|stream FILE EDGE        cuLaunchKernel; kopt with a new scalar, or array
//   bench-library swap|scalar FILE EDGE STEPS N  a step in each of N rounds; then a checksum
#include "bench/latency/workload.h"

#include <time.h>

enum { COMPILATIONS = 11, BATCH = 200, SAMPLES = 201, RECORDED_STEPS = 120 };

typedef struct Bench {
  char source[1 << 16];
  kopt_device *device;
  kopt_module *module;
  kopt_kernel *kernel;
  Workload work;
  kopt_plan *plan;
  CudaFunction *function;
} Bench;

static double microseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, int count) {
  qsort(times, (size_t)count, sizeof *times, compare_times);
  return times[count / 2];
}

static void time_ptx(const Bench *b) {
  kopt_options options = {.arch = "sm_90", .untuned = true};
  double times[COMPILATIONS];
  for (int i = 0; i < COMPILATIONS; i++) {
    char *ptx;
    double start = microseconds();
    EXPECT_OK(kopt_emit(b->source, strlen(b->source), &options, "ptx", &ptx, &(size_t){}));
    times[i] = microseconds() - start;
    EXPECT(strstr(ptx, ".entry"));
    kopt_output_free(ptx);
  }
  printf("%.1f\n", median(times, COMPILATIONS));
}

// ---- Single launches

static void load_by_library(Bench *b) {
  b->module = compile(b->device, b->source, (kopt_options){});
  b->kernel = kernel_in(b->module, nullptr);
}

static void by_library(Bench *b) {
  const Workload *w = &b->work;
  EXPECT_OK(kopt_kernel_launch(b->kernel, &w->config, w->arguments, w->argument_count));
}

static void with_new_scalar(Bench *b) {
  b->work.dt = b->work.a += 0x1p-21F;
  by_library(b);
}

// There are more addresses than the launcher remembers, so no launch finds its plan ready.
static void with_new_array(Bench *b) {
  static int turn;
  char *first = b->work.arrays[0].data;
  b->work.arrays[0].data = first + (ptrdiff_t)(turn++ % SHIFTS) * DEVICE_ALIGNMENT;
  by_library(b);
  b->work.arrays[0].data = first;
}

static void make_plan(Bench *b) {
  const Workload *w = &b->work;
  EXPECT_OK(kopt_kernel_plan(b->kernel, &w->config, w->arguments, w->argument_count, &b->plan));
}

static void load_by_driver(Bench *b) {
  CudaModule *module;
  EXPECT_CUDA(cuModuleLoadDataEx(&module, b->plan->code, 0, nullptr, nullptr));
  EXPECT_CUDA(cuModuleGetFunction(&b->function, module, b->plan->entry));
}

static void by_driver(Bench *b) {
  const kopt_plan *p = b->plan;
  void *extra[] = {(void *)CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, p->parameters,
                   (void *)CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, (void *)&p->parameter_bytes,
                   nullptr};
  EXPECT_CUDA(cuLaunchKernel(b->function, p->grid[0], p->grid[1], p->grid[2], p->block[0],
                             p->block[1], p->block[2], p->shared_bytes, b->work.config.stream,
                             nullptr, extra));
}

static double time_first(Bench *b, void (*load)(Bench *), void (*launch)(Bench *)) {
  double start = microseconds();
  load(b);
  launch(b);
  EXPECT_CUDA(cuCtxSynchronize());
  return microseconds() - start;
}

// What the driver does only once in a process counts against kopt, which goes first.
static void time_first_launch(Bench *b) {
  double library = time_first(b, load_by_library, by_library);
  make_plan(b);
  printf("%.1f %.1f\n", library, time_first(b, load_by_driver, by_driver));
}

// The ways take turns, and a batch is too short to fill the driver's queue.
static void time_launches(Bench *b, bool has_stream) {
  static void (*const ways[])(Bench *) = {by_driver, with_new_scalar, with_new_array};
  enum { WAYS = sizeof ways / sizeof *ways };
  static double times[WAYS][SAMPLES];
  load_by_library(b);
  make_plan(b);
  load_by_driver(b);
  if (has_stream)
    EXPECT_CUDA(cuStreamCreate((Stream **)&b->work.config.stream, CU_STREAM_NON_BLOCKING));
  for (int sample = 0; sample < WAYS * SAMPLES; sample++) {
    EXPECT_CUDA(cuCtxSynchronize());
    double start = microseconds();
    for (int i = 0; i < BATCH; i++)
      ways[sample % WAYS](b);
    times[sample % WAYS][sample / WAYS] = (microseconds() - start) / BATCH;
  }
  for (int way = 0; way < WAYS; way++)
    printf("%.4f ", median(times[way], SAMPLES));
}

// ---- Loops

static void run_steps(Workload *w, kopt_recording *recording, int steps, bool changes_scalar) {
  for (int first = 0; first < steps; first += RECORDED_STEPS) {
    for (int i = 0; changes_scalar && i < RECORDED_STEPS; i++) {
      set_step(w, first + i, true);
      EXPECT_OK(
          kopt_recording_change(recording, (size_t)i, &w->config, w->arguments, w->argument_count));
    }
    EXPECT_OK(kopt_recording_launch(recording, nullptr));
  }
  EXPECT_CUDA(cuCtxSynchronize());
}

static void time_loop(Bench *b, bool changes_scalar, int steps, int rounds) {
  EXPECT(steps % RECORDED_STEPS == 0);
  Workload *w = &b->work;
  load_by_library(b);
  kopt_recording *recording;
  EXPECT_OK(kopt_recording_create(b->device, &recording));
  for (int i = 0; i < RECORDED_STEPS; i++) {
    set_step(w, i, false);
    EXPECT_OK(
        kopt_recording_add(recording, b->kernel, &w->config, w->arguments, w->argument_count));
  }
  for (int round = 0; round < rounds; round++) {
    double start = microseconds();
    run_steps(w, recording, steps, changes_scalar);
    printf("%.4f ", (microseconds() - start) / steps);
  }
  printf("%.9g\n", sum_of_squares(w, b->device));
  kopt_recording_free(recording);
}

static int number(const char *text) { return (int)strtol(text, nullptr, 10); }

int main(int argc, char **argv) {
  static Bench b;
  EXPECT(argc >= 3);
  const char *mode = argv[1];
  FILE *file = fopen(argv[2], "r");
  EXPECT(file && fread(b.source, 1, sizeof b.source - 1, file) > 0 && feof(file));
  fclose(file);
  if (same(mode, "ptx")) {
    time_ptx(&b);
    return 0;
  }
  bool is_loop = same(mode, "swap") || same(mode, "scalar");
  EXPECT(argc == (is_loop ? 6 : 4));
  open_driver();
  b.device = open_named("cuda");
  open_workload(&b.work, strstr(b.source, "@heat"), number(argv[3]));
  if (is_loop)
    time_loop(&b, same(mode, "scalar"), number(argv[4]), number(argv[5]));
  else if (same(mode, "first"))
    time_first_launch(&b);
  else
    time_launches(&b, same(mode, "stream"));
  kopt_plan_free(b.plan);
  kopt_module_free(b.module);
  kopt_device_close(b.device);
}
