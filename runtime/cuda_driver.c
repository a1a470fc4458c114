#include "runtime/cuda_driver.h"

#include "runtime/device.h"
#include "support/arena.h"

#include <dlfcn.h>

#define AFTER_FAULT "; this process cannot use the GPU again"
#define FIND_FAULT "run it with --check, or under compute-sanitizer, to find where" AFTER_FAULT

static const struct {
  CudaResult result;
  const char *advice;
} advice_table[] = {
    {CUDA_ERROR_OUT_OF_MEMORY, "use smaller arrays, or end other programs that use the GPU"},
    {CUDA_ERROR_NOT_INITIALIZED, "CUDA does not survive a fork: start such a process afresh"},
    {CUDA_ERROR_STUB_LIBRARY, "libcuda.so.1 is the toolkit's stub: take it out of LD_LIBRARY_PATH"},
    {CUDA_ERROR_DEVICE_UNAVAILABLE, "another process may hold the GPU: see nvidia-smi"},
    {CUDA_ERROR_NO_DEVICE, "check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU device"},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, "compile for this GPU's architecture, or to PTX"},
    {CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "install the driver's libnvidia-ptxjitcompiler"},
    {CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "update the NVIDIA driver, or compile for an older GPU"},
    {CUDA_ERROR_ECC_UNCORRECTABLE, "the GPU's memory is faulty: see nvidia-smi -q" AFTER_FAULT},
    {CUDA_ERROR_INVALID_HANDLE, "give a stream that exists, and belongs to this device's context"},
    {CUDA_ERROR_CONTEXT_IS_DESTROYED, "keep a context for as long as the device that uses it"},
    {CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "register all of an array or none of it"},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
     "the block needs more registers than the GPU has: use fewer threads in a block"},
    {CUDA_ERROR_LAUNCH_TIMEOUT,
     "a kernel ran too long for a GPU that drives a display: split its work" AFTER_FAULT},
    {CUDA_ERROR_ASSERT, "an assertion in a kernel failed, and has printed its message" AFTER_FAULT},
    {CUDA_ERROR_HARDWARE_STACK_ERROR, "a kernel overran its stack: recurse less" AFTER_FAULT},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "a kernel faulted: " FIND_FAULT},
    {CUDA_ERROR_MISALIGNED_ADDRESS, "a kernel faulted: " FIND_FAULT},
    {CUDA_ERROR_INVALID_ADDRESS_SPACE, "a kernel faulted: " FIND_FAULT},
    {CUDA_ERROR_INVALID_PC, "a kernel faulted: " FIND_FAULT},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, "a kernel faulted or trapped: " FIND_FAULT},
    {CUDA_ERROR_LAUNCH_FAILED, "a kernel faulted or trapped: " FIND_FAULT},
    {CUDA_ERROR_SYSTEM_NOT_READY, "start the driver's daemons, such as nvidia-fabricmanager"},
    {CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE,
     "this GPU cannot use CUDA's compatibility package: take that out of LD_LIBRARY_PATH"},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH,
     "libcuda.so.1 and the kernel module differ in version: reboot, or install the driver again"},
    {CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "only launches can be made during a graph capture"},
    {CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "end the graph capture, which an earlier call spoiled"},
    {CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, "during a graph capture, give the stream that captures"},
};

Status cuda_failure(const CudaDriver *driver, CudaResult result, const char *action, Error *error) {
  const char *cause = nullptr, *advice = nullptr;
  if (!driver->cuGetErrorString || driver->cuGetErrorString(result, &cause) != CUDA_SUCCESS)
    cause = "unknown error";
  for (int i = 0; i < COUNT(advice_table); i++)
    if (advice_table[i].result == result)
      advice = advice_table[i].advice;
  return set_error(error, "%s failed: %s (CUDA error %d)%s%s", action, cause, result,
                   advice ? "; " : "", advice ? advice : "");
}

typedef CudaResult Lookup(const char *name, void **function, int version, uint64_t flags,
                          int *why_not);

static Status too_old(const char *missing, Error *error) {
  return set_error(error,
                   "the NVIDIA driver is too old, since it lacks %s: install one for CUDA 12.0 "
                   "(release 525) or later",
                   missing);
}

static Status find_function(const CudaDriver *driver, Lookup *lookup, const char *name, int version,
                            void **function, Error *error) {
  int why_not;
  CudaResult result = lookup(name, function, version, 0, &why_not);
  // These are how a driver says that it has no such version, or no such function.
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_INVALID_VALUE &&
      result != CUDA_ERROR_NOT_FOUND)
    return cuda_failure(driver, result, "cuGetProcAddress", error);
  return result == CUDA_SUCCESS && *function ? OK : too_old(name, error);
}

// The library is never closed: it starts threads of its own.
Status open_cuda_driver(CudaDriver *driver, Error *error) {
  *driver = (CudaDriver){};
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return set_error(error, NO_CUDA_DRIVER " (%s): install one, or use the CPU device", dlerror());
  Lookup *lookup = (Lookup *)dlsym(library, "cuGetProcAddress_v2");
  if (!lookup)
    return too_old("cuGetProcAddress_v2", error);
  Dl_info place;
  driver->file = dladdr((void *)lookup, &place) ? place.dli_fname : nullptr;
#define FIND(name, ...)                                                                            \
  TRY(find_function(driver, lookup, #name, version, (void **)&driver->name, error));
  int version = CUDA_API_VERSION;
  CUDA_FUNCTIONS(FIND)
  TRY_CUDA(driver, cuInit, 0);
  TRY_CUDA(driver, cuDriverGetVersion, &driver->version);
  version = CUDA_GRAPH_EDGES_VERSION;
  if (driver->version >= version) {
    CUDA_GRAPH_EDGE_FUNCTIONS(FIND)
  }
#undef FIND
  return OK;
}
