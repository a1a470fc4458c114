// Entry points, devices, contexts and errors.
#include "test/runtime/stand_in/stand_in.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CudaResult sticky_error;
StandInLog stand_in_log;
thread_local bool is_in_callback;
static int retained, created; // a context is the address of its count of users
static thread_local CudaContext *current;

CudaResult planned_failure(const char *call) {
  const char *plan = getenv("STAND_IN_FAILS");
  size_t length = strlen(call);
  if (!plan || strncmp(plan, call, length) != 0 || plan[length] != ':')
    return CUDA_SUCCESS;
  return (CudaResult)strtol(plan + length + 1, nullptr, 10);
}

void trace(const char *format, ...) {
  if (!getenv("STAND_IN_TRACE"))
    return;
  va_list args;
  va_start(args, format);
  vprintf(format, args);
  va_end(args);
}

CudaResult begin_call(const char *call) {
  if (strstr(
          "cuMemFree cuMemcpyAsync cuMemHostRegister set_memory cuEventRecord cuStreamSynchronize",
          call))
    trace("%s\n", call);
  if (is_in_callback || (current == (CudaContext *)&created && !created))
    abort();
  if (!current || !*(int *)current)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (check_against_capture(call))
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  return sticky_error ? sticky_error : planned_failure(call);
}

CudaResult cuDriverGetVersion(int *version) {
  const char *claimed = getenv("STAND_IN_VERSION");
  *version = claimed ? (int)strtol(claimed, nullptr, 10) : 13000;
  return CUDA_SUCCESS;
}

CudaResult cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t, int *) {
  int newest;
  if (cuDriverGetVersion(&newest) != CUDA_SUCCESS || version > newest)
    return CUDA_ERROR_INVALID_VALUE;
  *function = nullptr;
#define OFFER(known, ...) *function = strcmp(name, #known) ? *function : (void *)(known);
  CUDA_FUNCTIONS(OFFER)
  CALLERS_FUNCTIONS(OFFER)
  if (version >= CUDA_GRAPH_EDGES_VERSION) {
    CUDA_GRAPH_EDGE_FUNCTIONS(OFFER)
  }
  return CUDA_SUCCESS;
}

CudaResult cuGetErrorString(CudaResult, const char **text) {
  *text = "the driver's words";
  return CUDA_SUCCESS;
}

CudaResult cuInit(unsigned) { return planned_failure(__func__); }

CudaResult cuDeviceGetCount(int *count) {
  *count = 1;
  return CUDA_SUCCESS;
}

CudaResult cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CudaResult cuDeviceGetName(char *name, int length, int) {
  snprintf(name, (size_t)length, "Stand-in GPU");
  return CUDA_SUCCESS;
}

CudaResult cuDeviceGetAttribute(int *value, int attribute, int) {
  const char *claimed = getenv("STAND_IN_SM");
  int sm = claimed ? (int)strtol(claimed, nullptr, 10) : 86;
  const int attributes[] = {[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = sm / 10,
                            [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = sm % 10,
                            [CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM] = 1,
                            [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 99 * 1024};
  *value = attributes[attribute];
  return CUDA_SUCCESS;
}

CudaResult cuDevicePrimaryCtxRetain(CudaContext **context, int) {
  if (planned_failure(__func__))
    return planned_failure(__func__);
  retained++;
  *context = (CudaContext *)&retained;
  return CUDA_SUCCESS;
}

CudaResult cuDevicePrimaryCtxRelease(int) {
  if (!--retained)
    sticky_error = CUDA_SUCCESS;
  return CUDA_SUCCESS;
}

CudaResult cuDevicePrimaryCtxGetState(int, unsigned *flags, int *is_active) {
  *flags = 0;
  *is_active = retained > 0;
  return CUDA_SUCCESS;
}

CudaResult cuCtxGetCurrent(CudaContext **context) {
  *context = current;
  return CUDA_SUCCESS;
}

CudaResult cuCtxSetCurrent(CudaContext *context) {
  current = context;
  return CUDA_SUCCESS;
}

CudaResult cuCtxGetDevice(int *device) {
  BEGIN_CALL();
  *device = 0;
  return CUDA_SUCCESS;
}

CudaResult cuCtxCreate(CudaContext **context, void *, int, unsigned, int) {
  created = 1;
  *context = current = (CudaContext *)&created;
  return CUDA_SUCCESS;
}

CudaResult cuCtxDestroy(CudaContext *context) {
  created = 0;
  current = current == context ? nullptr : current;
  return CUDA_SUCCESS;
}
