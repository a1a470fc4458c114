// First launches inside a capture, whose graph then outlives the module and the device.
// RUN: env LD_LIBRARY_PATH=%stand_in test-library-graphs
// RUN: env LD_LIBRARY_PATH=%stand_in KOPT_CACHE_DIR= test-library-graphs
// RUN: %if gpu %{ test-library-graphs && test-library-graphs %}
// RUN: %if gpu %{ env KOPT_CACHE_DIR= test-library-graphs %}
#include "test/library/driver.h"

static float table[10000];

// y = 2 x + y, then x[0] = 5 and x[1] = 6 from two tables that are gone by the time the graph runs.
static CudaGraphExec *capture(kopt_device *device, Stream *stream, float *x, float *y) {
  EXPECT_CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  kopt_module *module = compile(device, kernels_source, (kopt_options){});
  kopt_module *checked = compile(device, kernels_source, (kopt_options){.check = true});
  kopt_kernel *saxpy = kernel_in(module, "saxpy");
  float a = 2;
  EXPECT_OK(kopt_kernel_launch(saxpy, THREADS(2, .stream = stream),
                               ARGUMENTS(&a, VECTOR(x, 2), VECTOR(y, 2))));
  EXPECT_ERROR(kopt_kernel_launch(saxpy, THREADS(2, .stream = stream, .copies_host_arrays = true),
                                  ARGUMENTS(&a, VECTOR(table, 2), VECTOR(y, 2))),
               "argument 1 ('x') is in host memory, which a launch cannot copy during");
  EXPECT_ERROR(kopt_kernel_launch(kernel_in(checked, "saxpy"), THREADS(2, .stream = stream),
                                  ARGUMENTS(&a, VECTOR(x, 2), VECTOR(y, 2))),
               "it cannot be captured");
  for (int i = 0; i < 2; i++) {
    table[9876] = (float)(5 + i);
    EXPECT_OK(kopt_kernel_launch(kernel_in(module, "look_up"), THREADS(1, .stream = stream),
                                 ARGUMENTS(VECTOR(x + i, 1), table, &(int32_t){9876})));
  }
  table[9876] = 0;
  CudaGraph *graph;
  CudaGraphExec *exec;
  EXPECT_CUDA(cuStreamEndCapture(stream, &graph));
  kopt_module_free(module);
  kopt_module_free(checked);
  EXPECT_CUDA(cuGraphInstantiateWithFlags(&exec, graph, 0));
  EXPECT_CUDA(cuGraphDestroy(graph));
  return exec;
}

static void collect(void) { kopt_device_close(open_named("cuda")); }

static void outlives_the_device(kopt_device *device) {
  float *x = own_upload((float[]){1, 2}, 8), *y = own_upload((float[]){10, 20}, 8);
  Stream *stream;
  EXPECT_CUDA(cuStreamCreate(&stream, 0));
  CudaGraphExec *exec = capture(device, stream, x, y);
  kopt_device_close(device);
  collect();
  EXPECT(own_read(y) == 10);
  for (int i = 0; i < 2; i++)
    EXPECT_CUDA(cuGraphLaunch(exec, stream));
  if (stand_in) {
    const float *buffer;
    memcpy((void *)&buffer, stand_in->last_launch.parameters + 8, sizeof buffer);
    EXPECT(stand_in->allocations == 4 && own_read(buffer + 9876) == 6);
  } else {
    EXPECT(own_read(y) == 10 + 2 * 1 + 2 * 5 && own_read(y + 1) == 20 + 2 * 2 + 2 * 6);
  }
  EXPECT_CUDA(cuGraphExecDestroy(exec));
  EXPECT_CUDA(cuStreamDestroy(stream));
  EXPECT_CUDA(cuMemFree(x));
  EXPECT_CUDA(cuMemFree(y));
}

int main(void) {
  open_driver();
  CudaContext *context;
  EXPECT_CUDA(cuDevicePrimaryCtxRetain(&context, 0));
  EXPECT_CUDA(cuCtxSetCurrent(context));
  outlives_the_device(open_named("cuda"));
  collect();
  EXPECT(!stand_in || (stand_in->loaded_modules == 0 && stand_in->allocations == 0));

  // What is left in the caller's own context goes with it, and kopt must not touch that again.
  context = create_context();
  kopt_device *device;
  EXPECT_OK(kopt_device_open_context(context, &device));
  outlives_the_device(device);
  EXPECT_CUDA(cuCtxDestroy(context));
  collect();
}
