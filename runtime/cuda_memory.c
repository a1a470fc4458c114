// The memory of a GPU, and host memory that is registered with it.
#include "runtime/cuda_device.h"

#include <stdio.h>
#include <string.h>

enum { MEBIBYTE = 1 << 20, UNKNOWN_TO_CUDA = 0 };

static Status allocate(Device *device, size_t bytes, void **pointer, Error *error) {
  const CudaDriver *driver = &((CudaDevice *)device)->driver;
  *pointer = nullptr;
  if (!bytes)
    return OK;
  CudaResult result = IN_CONTEXT(device, cuMemAlloc, pointer, bytes);
  if (result == CUDA_SUCCESS)
    return OK;
  size_t available, total;
  char action[128];
  CALL_CUDA(device, cuMemGetInfo, &available, &total);
  snprintf(action, sizeof action, "allocating %zu bytes on the GPU, with %zu of %zu MiB free,",
           bytes, available / MEBIBYTE, total / MEBIBYTE);
  return cuda_failure(driver, result, action, error);
}

// cuMemFree may wait for the work that uses the memory, but does not promise to.
static Status release(Device *device, void *pointer, Error *error) {
  if (!pointer)
    return OK;
  TRY(finish_cuda_work(device, error));
  CALL_CUDA(device, cuMemFree, pointer);
  return OK;
}

typedef struct Whereabouts {
  unsigned memory_type;
  void *device_pointer;
} Whereabouts;

static Status locate(Device *device, const void *pointer, Whereabouts *where, Error *error) {
  int attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
  void *values[] = {&where->memory_type, (void *)&where->device_pointer};
  *where = (Whereabouts){};
  CALL_CUDA(device, cuPointerGetAttributes, COUNT(attributes), attributes, values, pointer);
  return OK;
}

static bool reaches(Device *device, const void *pointer) {
  Whereabouts where;
  Error ignored; // a context that has failed fails the next call too
  return pointer && locate(device, pointer, &where, &ignored) == OK &&
         where.memory_type != UNKNOWN_TO_CUDA && where.device_pointer == pointer;
}

static bool is_on_host(Whereabouts where) {
  return where.memory_type == UNKNOWN_TO_CUDA || where.memory_type == CU_MEMORYTYPE_HOST;
}

static Status copy(Device *device, void *to, const void *from, size_t bytes, Stream *stream,
                   Error *error) {
  if (!bytes)
    return OK;
  Whereabouts source, target;
  TRY(locate(device, from, &source, error));
  TRY(locate(device, to, &target, error));
  if (is_on_host(source) && is_on_host(target)) {
    CALL_CUDA(device, cuStreamSynchronize, stream);
    memmove(to, from, bytes);
    return OK;
  }
  CALL_CUDA(device, cuMemcpyAsync, to, from, bytes, stream);
  // The driver has taken its own copy of pageable memory, but reads pinned memory later.
  if (source.memory_type == CU_MEMORYTYPE_HOST)
    CALL_CUDA(device, cuStreamSynchronize, stream);
  return OK;
}

// The size of a memset that gives the pattern, or 0 if there is none.
static size_t memset_width(const char *pattern, size_t bytes, const void *to) {
  for (size_t width = 1; width <= 4 && bytes % width == 0 && (uintptr_t)to % width == 0; width *= 2)
    if (memcmp(pattern, pattern + width, bytes - width) == 0)
      return width;
  return 0;
}

static Status fill(Device *device, void *to, const void *pattern, size_t bytes, size_t count,
                   Stream *stream, Error *error) {
  size_t total = bytes * count;
  if (!total)
    return OK;
  size_t width = reaches(device, to) ? memset_width(pattern, bytes, to) : 0;
  uint32_t word = 0;
  memcpy(&word, pattern, width);
  switch (width) {
  case 1:
    CALL_CUDA(device, cuMemsetD8Async, to, (uint8_t)word, total, stream);
    return OK;
  case 2:
    CALL_CUDA(device, cuMemsetD16Async, to, (uint16_t)word, total / 2, stream);
    return OK;
  case 4:
    CALL_CUDA(device, cuMemsetD32Async, to, word, total / 4, stream);
    return OK;
  default:
    TRY(copy(device, to, pattern, bytes, stream, error));
    for (size_t done = bytes; done < total; done *= 2)
      TRY(copy(device, (char *)to + done, to, MIN(done, total - done), stream, error));
    return OK;
  }
}

static Status register_host(Device *device, void *pointer, size_t bytes, Error *error) {
  if (!((CudaDevice *)device)->shares_host_addresses)
    return set_error(error,
                     "%s cannot use registered memory at its host address: allocate the array on "
                     "the device instead",
                     device->name);
  CALL_CUDA(device, cuMemHostRegister, pointer, bytes,
            CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP);
  return OK;
}

static Status unregister_host(Device *device, void *pointer, Error *error) {
  TRY(finish_cuda_work(device, error));
  CALL_CUDA(device, cuMemHostUnregister, pointer);
  return OK;
}

void add_cuda_memory(Device *device) {
  device->allocate = allocate;
  device->release = release;
  device->copy = copy;
  device->fill = fill;
  device->reaches = reaches;
  device->register_host = register_host;
  device->unregister_host = unregister_host;
}
