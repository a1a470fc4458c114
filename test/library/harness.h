// Checks, and short ways to use the library.
#pragma once

#include "test/expect.h"

#include <kopt.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#if IS_SANITIZED // or else the header may be absent
#include <sanitizer/allocator_interface.h>
#endif

static inline const char *last_error(void) { return kopt_last_error(); }

#define EXPECT_OK(call) EXPECT((call) == KOPT_OK)
#define EXPECT_ERROR(call, text) EXPECT((call) == KOPT_FAILED && strstr(kopt_last_error(), text))

static inline bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char kernels_source[] = {
#embed "Inputs/kernels.mlir" suffix(, 0)
};

// "cpu", "cuda", or a target such as "sm_90".
static inline kopt_device *open_named(const char *name) {
  kopt_device *device;
  EXPECT_OK(same(name, "cpu")    ? kopt_device_open_cpu(&device)
            : same(name, "cuda") ? kopt_device_open_cuda(0, &device)
                                 : kopt_device_open_target(name, &device));
  return device;
}

static inline kopt_module *compile(kopt_device *device, const char *source, kopt_options options) {
  kopt_module *module;
  EXPECT_OK(kopt_compile(device, source, strlen(source), &options, &module));
  return module;
}

static inline kopt_kernel *kernel_in(kopt_module *module, const char *name) {
  kopt_kernel *kernel;
  EXPECT_OK(kopt_module_kernel(module, name, &kernel));
  return kernel;
}

static inline void *upload(kopt_device *device, const void *contents, size_t bytes) {
  void *memory;
  EXPECT_OK(kopt_device_allocate(device, bytes, &memory));
  EXPECT_OK(kopt_device_copy(device, memory, contents, bytes, nullptr));
  return memory;
}

static inline void download(kopt_device *device, void *to, const void *memory, size_t bytes) {
  EXPECT_OK(kopt_device_copy(device, to, memory, bytes, nullptr));
  EXPECT_OK(kopt_device_synchronize(device, nullptr));
}

static inline size_t heap_bytes(void) {
#if IS_SANITIZED
  return __sanitizer_get_current_allocated_bytes();
#else
  return mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
}

#define ADDRESSES(...) ((const void *const[]){__VA_ARGS__})
#define ARGUMENTS(...) ADDRESSES(__VA_ARGS__), sizeof ADDRESSES(__VA_ARGS__) / sizeof(void *)
#define VECTOR(data, size) (&(kopt_array){data, 1, (int64_t[]){size}})
#define THREADS(count, ...) (&(kopt_config){{((count) + 63) / 64, 1, 1}, {64, 1, 1}, __VA_ARGS__})
