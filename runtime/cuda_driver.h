// The part of the CUDA Driver API that kopt uses, as it is at version 12.0. It is declared here and
// opened at run time, so kopt builds and starts without CUDA.
#pragma once

#include "runtime/cuda_texture_types.h"
#include "runtime/device.h"

enum { CUDA_API_VERSION = 12000, CUDA_GRAPH_EDGES_VERSION = 12030 };

typedef struct CudaContext CudaContext;
typedef struct CudaModule CudaModule;
typedef struct CudaFunction CudaFunction;
typedef struct CudaEvent CudaEvent;
typedef struct CudaGraph CudaGraph;
typedef struct CudaGraphExec CudaGraphExec;
typedef struct CudaGraphNode CudaGraphNode;
typedef struct CudaLinker CudaLinker;
typedef struct CudaUserObject CudaUserObject;

typedef enum [[nodiscard]] CudaResult {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_INITIALIZED = 3,
  CUDA_ERROR_STUB_LIBRARY = 34,
  CUDA_ERROR_DEVICE_UNAVAILABLE = 46,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_CONTEXT = 201,
  CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
  CUDA_ERROR_ECC_UNCORRECTABLE = 214,
  CUDA_ERROR_INVALID_PTX = 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
  CUDA_ERROR_INVALID_HANDLE = 400,
  CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_ILLEGAL_ADDRESS = 700,
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
  CUDA_ERROR_LAUNCH_TIMEOUT = 702,
  CUDA_ERROR_CONTEXT_IS_DESTROYED = 709,
  CUDA_ERROR_ASSERT = 710,
  CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED = 712,
  CUDA_ERROR_HARDWARE_STACK_ERROR = 714,
  CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
  CUDA_ERROR_MISALIGNED_ADDRESS = 716,
  CUDA_ERROR_INVALID_ADDRESS_SPACE = 717,
  CUDA_ERROR_INVALID_PC = 718,
  CUDA_ERROR_LAUNCH_FAILED = 719,
  CUDA_ERROR_SYSTEM_NOT_READY = 802,
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
  CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900,
  CUDA_ERROR_STREAM_CAPTURE_INVALIDATED = 901,
  CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906,
} CudaResult;

enum {
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM = 91,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CU_EVENT_DISABLE_TIMING = 2,
  CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
  CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC = 1,
  CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC = 1,
  CU_GRAPH_USER_OBJECT_MOVE = 1,
  CU_JIT_INPUT_PTX = 1,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_LAUNCH_PARAM_END_AS_INT = 0,
  CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT = 1,
  CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT = 2,
  CU_MEMHOSTREGISTER_PORTABLE = 1,
  CU_MEMHOSTREGISTER_DEVICEMAP = 2,
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3,
  CU_STREAM_CAPTURE_MODE_RELAXED = 2,
  CU_STREAM_CAPTURE_STATUS_ACTIVE = 1,
  CU_STREAM_LEGACY_AS_INT = 1,
  CU_STREAM_NON_BLOCKING = 1,
  CU_USER_OBJECT_NO_DESTRUCTOR_SYNC = 1,
};

typedef struct CudaKernelNode {
  CudaFunction *function;
  Geometry geometry;
  void **parameters, **extra;
  void *kernel, *context; // which stand in for a null `function`
} CudaKernelNode;

typedef struct CudaGraphEdge {
  uint8_t from_port, to_port, type, reserved[5];
} CudaGraphEdge;

// A CUdeviceptr is declared as a pointer, which is passed in the same way.
#define CUDA_FUNCTIONS(X)                                                                          \
  X(cuGetErrorString, CudaResult result, const char **text)                                        \
  X(cuInit, unsigned flags)                                                                        \
  X(cuDriverGetVersion, int *version)                                                              \
  X(cuDeviceGetCount, int *count)                                                                  \
  X(cuDeviceGet, int *device, int ordinal)                                                         \
  X(cuDeviceGetName, char *name, int length, int device)                                           \
  X(cuDeviceGetAttribute, int *value, int attribute, int device)                                   \
  X(cuDevicePrimaryCtxRetain, CudaContext **context, int device)                                   \
  X(cuDevicePrimaryCtxRelease, int device)                                                         \
  X(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *is_active)                       \
  X(cuCtxGetCurrent, CudaContext **context)                                                        \
  X(cuCtxSetCurrent, CudaContext *context)                                                         \
  X(cuCtxGetDevice, int *device)                                                                   \
  X(cuCtxSynchronize, void)                                                                        \
  X(cuMemAlloc, void **pointer, size_t bytes)                                                      \
  X(cuMemFree, void *pointer)                                                                      \
  X(cuMemGetInfo, size_t *available, size_t *total)                                                \
  X(cuMemcpyAsync, void *to, const void *from, size_t bytes, Stream *stream)                       \
  X(cuMemsetD8Async, void *to, uint8_t value, size_t count, Stream *stream)                        \
  X(cuMemsetD16Async, void *to, uint16_t value, size_t count, Stream *stream)                      \
  X(cuMemsetD32Async, void *to, uint32_t value, size_t count, Stream *stream)                      \
  X(cuMemHostRegister, void *pointer, size_t bytes, unsigned flags)                                \
  X(cuMemHostUnregister, void *pointer)                                                            \
  X(cuPointerGetAttributes, unsigned count, int *attributes, void **values, const void *pointer)   \
  X(cuArray3DCreate, CudaArray **array, const CudaArrayShape *shape)                               \
  X(cuArrayDestroy, CudaArray *array)                                                              \
  X(cuMemcpy3D, const CudaBlockCopy *copy)                                                         \
  X(cuTexObjectCreate, uint64_t *object, const CudaResource *resource, const CudaSampler *sampler, \
    const void *view)                                                                              \
  X(cuTexObjectDestroy, uint64_t object)                                                           \
  X(cuStreamCreate, Stream **stream, unsigned flags)                                               \
  X(cuStreamDestroy, Stream *stream)                                                               \
  X(cuStreamSynchronize, Stream *stream)                                                           \
  X(cuStreamWaitEvent, Stream *stream, CudaEvent *event, unsigned flags)                           \
  X(cuStreamGetCaptureInfo, Stream *stream, int *state, uint64_t *id, CudaGraph **graph,           \
    const void **dependencies, size_t *dependency_count)                                           \
  X(cuThreadExchangeStreamCaptureMode, int *mode)                                                  \
  X(cuUserObjectCreate, CudaUserObject **object, void *data, void (*destroy)(void *),              \
    unsigned count, unsigned flags)                                                                \
  X(cuUserObjectRelease, CudaUserObject *object, unsigned count)                                   \
  X(cuGraphRetainUserObject, CudaGraph *graph, CudaUserObject *object, unsigned count,             \
    unsigned flags)                                                                                \
  X(cuGraphCreate, CudaGraph **graph, unsigned flags)                                              \
  X(cuGraphAddKernelNode, CudaGraphNode **node, CudaGraph *graph, CudaGraphNode **dependencies,    \
    size_t count, const CudaKernelNode *kernel)                                                    \
  X(cuGraphInstantiateWithFlags, CudaGraphExec **exec, CudaGraph *graph, uint64_t flags)           \
  X(cuGraphExecKernelNodeSetParams, CudaGraphExec *exec, CudaGraphNode *node,                      \
    const CudaKernelNode *kernel)                                                                  \
  X(cuGraphLaunch, CudaGraphExec *exec, Stream *stream)                                            \
  X(cuGraphExecDestroy, CudaGraphExec *exec)                                                       \
  X(cuGraphDestroy, CudaGraph *graph)                                                              \
  X(cuLinkCreate, unsigned count, int *options, void **values, CudaLinker **linker)                \
  X(cuLinkAddData, CudaLinker *linker, int type, const void *data, size_t bytes, const char *name, \
    unsigned count, int *options, void **values)                                                   \
  X(cuLinkComplete, CudaLinker *linker, void **cubin, size_t *bytes)                               \
  X(cuLinkDestroy, CudaLinker *linker)                                                             \
  X(cuEventCreate, CudaEvent **event, unsigned flags)                                              \
  X(cuEventDestroy, CudaEvent *event)                                                              \
  X(cuEventRecord, CudaEvent *event, Stream *stream)                                               \
  X(cuEventSynchronize, CudaEvent *event)                                                          \
  X(cuEventElapsedTime, float *milliseconds, CudaEvent *start, CudaEvent *end)                     \
  X(cuModuleLoadDataEx, CudaModule **module, const void *image, unsigned count, int *options,      \
    void **values)                                                                                 \
  X(cuModuleUnload, CudaModule *module)                                                            \
  X(cuModuleGetFunction, CudaFunction **function, CudaModule *module, const char *name)            \
  X(cuModuleGetGlobal, void **pointer, size_t *bytes, CudaModule *module, const char *name)        \
  X(cuFuncGetAttribute, int *value, int attribute, CudaFunction *function)                         \
  X(cuFuncSetAttribute, CudaFunction *function, int attribute, int value)                          \
  X(cuLaunchHostFunc, Stream *stream, void (*function)(void *), void *data)                        \
  X(cuLaunchKernel, CudaFunction *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,     \
    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, Stream *stream,   \
    void **parameters, void **extra)

// As they are at CUDA_GRAPH_EDGES_VERSION, and null in an older driver.
#define CUDA_GRAPH_EDGE_FUNCTIONS(X)                                                               \
  X(cuGraphAddDependencies, CudaGraph *graph, CudaGraphNode **from, CudaGraphNode **to,            \
    const CudaGraphEdge *edges, size_t count)

typedef struct CudaDriver {
#define DECLARE(name, ...) CudaResult (*name)(__VA_ARGS__);
  CUDA_FUNCTIONS(DECLARE)
  CUDA_GRAPH_EDGE_FUNCTIONS(DECLARE)
#undef DECLARE
  int version; // such as 13000 for CUDA 13.0
  const char *file;
} CudaDriver;

Status open_cuda_driver(CudaDriver *driver, Error *error);

// Says that `action` failed, why, and what to do about it.
Status cuda_failure(const CudaDriver *driver, CudaResult result, const char *action, Error *error);

// Returns from a function whose `error` is to say why the call failed.
#define TRY_CUDA(driver, name, ...)                                                                \
  do {                                                                                             \
    CudaResult result_ = (driver)->name(__VA_ARGS__);                                              \
    if (result_ != CUDA_SUCCESS)                                                                   \
      return cuda_failure(driver, result_, #name, error);                                          \
  } while (0)
