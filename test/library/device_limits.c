// A real device refuses what it cannot do, and goes on working. Only a fault ends a GPU's context.
// RUN: test-library-device_limits %device
#include "test/library/harness.h"

static const char trap_source[] = "gpu.module @kernels {\n"
                                  "  gpu.func @trap() kernel {\n"
                                  "    llvm.intr.trap\n"
                                  "    gpu.return\n"
                                  "  }\n"
                                  "}\n";

static kopt_device *device;
static float *x;

static kopt_status double_x(kopt_module *module, const kopt_config *config) {
  return kopt_kernel_launch(kernel_in(module, "saxpy"), config,
                            ARGUMENTS(&(float){1}, VECTOR(x, 1), VECTOR(x, 1)));
}

int main(int, char **argv) {
  device = open_named(argv[1]);
  float value = 21;
  x = upload(device, &value, sizeof value);
  kopt_module *module = compile(device, kernels_source, (kopt_options){});
  EXPECT_ERROR(kopt_device_allocate(device, (size_t)1 << 50, &(void *){}), "out of memory");
  EXPECT_ERROR(double_x(module, &(kopt_config){{1, 1, 1}, {1025, 1, 1}}), "1024 threads");
  bool is_gpu = kopt_device_arch(device);
  if (is_gpu)
    EXPECT_ERROR(double_x(module, THREADS(1, .shared_bytes = 1 << 20)), "use smaller tiles");
  EXPECT_OK(double_x(module, THREADS(1)));
  download(device, &value, x, sizeof value);
  EXPECT(value == 42);

  kopt_module *trap = compile(device, trap_source, (kopt_options){});
  kopt_status status = kopt_kernel_launch(kernel_in(trap, "trap"), THREADS(1), nullptr, 0);
  EXPECT_ERROR(status == KOPT_OK ? kopt_device_synchronize(device, nullptr) : status, "trap");
  if (is_gpu)
    EXPECT_ERROR(double_x(module, THREADS(1)), "cannot use the GPU again");
  else
    EXPECT_OK(double_x(module, THREADS(1)));
  EXPECT((kopt_device_release(device, x) == KOPT_OK) != is_gpu);
  kopt_module_free(trap);
  kopt_module_free(module);
  kopt_device_close(device);
}
