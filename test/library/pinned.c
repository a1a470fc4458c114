// Host code may register memory that the caller has pinned, and leaves it pinned.
// RUN: env LD_LIBRARY_PATH=%stand_in test-library-pinned
// RUN: %if gpu %{ test-library-pinned %}
#include "test/library/driver.h"

static const char source[] = "func.func @use(%a: memref<?xf32>) {\n"
                             "  %any = memref.cast %a : memref<?xf32> to memref<*xf32>\n"
                             "  gpu.host_register %any : memref<*xf32>\n"
                             "  return\n"
                             "}\n";

int main(void) {
  open_driver();
  CudaContext *context = create_context();
  kopt_device *device;
  EXPECT_OK(kopt_device_open_context(context, &device));
  kopt_module *module = compile(device, source, (kopt_options){});
  kopt_function *use;
  EXPECT_OK(kopt_module_function(module, "use", &use));
  alignas(4096) static float array[1024];
  EXPECT_CUDA(cuMemHostRegister(array, sizeof array, CU_MEMHOSTREGISTER_DEVICEMAP));
  EXPECT_OK(kopt_function_call(use, ARGUMENTS(VECTOR(array, 1024)), nullptr));
  EXPECT_CUDA(cuMemHostUnregister(array));
  kopt_module_free(module);
  kopt_device_close(device);
  EXPECT_CUDA(cuCtxDestroy(context));
}
