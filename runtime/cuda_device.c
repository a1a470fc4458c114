// Opens a GPU, and runs its streams and timers.
#include "runtime/cuda_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMER_HEAD_START_NANOSECONDS = 100'000 };

// It is a blocking stream, so work on the default stream is ordered with it.
static Status create_stream(Device *device, Stream **stream, Error *error) {
  CALL_CUDA(device, cuStreamCreate, stream, 0);
  return OK;
}

static Status destroy_stream(Device *device, Stream *stream, Error *error) {
  CALL_CUDA(device, cuStreamDestroy, stream);
  return OK;
}

// A wait is for what the event held when the wait was queued, so one event serves them all.
static Status record_and_wait(CudaDevice *cuda, Stream *waiter, Stream *other, Error *error) {
  CALL_CUDA(cuda, cuEventRecord, cuda->join_event, other);
  CALL_CUDA(cuda, cuStreamWaitEvent, waiter, cuda->join_event, 0);
  return OK;
}

static Status join(Device *device, Stream *waiter, Stream *other, Error *error) {
  CudaDevice *cuda = (CudaDevice *)device;
  pthread_mutex_lock(&cuda->lock);
  Status status = record_and_wait(cuda, waiter, other, error);
  pthread_mutex_unlock(&cuda->lock);
  return status;
}

static Status synchronize(Device *device, Stream *stream, Error *error) {
  CALL_CUDA(device, cuStreamSynchronize, stream);
  return OK;
}

Status finish_cuda_work(Device *device, Error *error) {
  CALL_CUDA(device, cuCtxSynchronize);
  return OK;
}

static void hold_stream(void *) {
  nanosleep(&(struct timespec){.tv_nsec = TIMER_HEAD_START_NANOSECONDS}, nullptr);
}

// An idle GPU would stamp the event at once, and then count the host's time to queue the work. So
// the stream is held back for a moment. A gate that `stop_timer` opened would hang a caller that
// waits for the device in between.
static Status start_timer(Device *device, Error *error) {
  CALL_CUDA(device, cuLaunchHostFunc, nullptr, hold_stream, nullptr);
  CALL_CUDA(device, cuEventRecord, ((CudaDevice *)device)->timer_start, nullptr);
  return OK;
}

static Status stop_timer(Device *device, double *milliseconds, Error *error) {
  CudaDevice *cuda = (CudaDevice *)device;
  float elapsed;
  CALL_CUDA(cuda, cuEventRecord, cuda->timer_stop, nullptr);
  CALL_CUDA(cuda, cuEventSynchronize, cuda->timer_stop);
  CALL_CUDA(cuda, cuEventElapsedTime, &elapsed, cuda->timer_start, cuda->timer_stop);
  *milliseconds = elapsed;
  return OK;
}

// IN_CONTEXT leaves it current on a thread that had none, and a release does not undo that.
static void release_primary_context(const CudaDevice *cuda) {
  const CudaDriver *driver = &cuda->driver;
  (void)driver->cuDevicePrimaryCtxRelease(cuda->handle);
  CudaContext *current = nullptr;
  int is_active = true;
  (void)driver->cuCtxGetCurrent(&current);
  (void)driver->cuDevicePrimaryCtxGetState(cuda->handle, &(unsigned){}, &is_active);
  if (current == cuda->context && !is_active)
    (void)driver->cuCtxSetCurrent(nullptr);
}

void drop_cuda_device(CudaDevice *cuda) {
  if (--cuda->users > 0)
    return;
  if (cuda->is_primary)
    release_primary_context(cuda);
  free(cuda);
}

// Failures here are those of a context that a fault has ended, and its release clears them.
static void close_device(Device *device) {
  CudaDevice *cuda = (CudaDevice *)device;
  if (cuda->context) {
    collect_orphans(cuda);
    (void)finish_cuda_work(device, &(Error){}); // which also prints what kernels have printed
    close_cuda_textures(cuda);
    CudaEvent *events[] = {cuda->timer_start, cuda->timer_stop, cuda->join_event};
    for (int i = 0; i < COUNT(events) && events[i]; i++)
      (void)IN_CONTEXT(cuda, cuEventDestroy, events[i]);
  }
  drop_cuda_device(cuda);
}

// CUDA 12.0 has PTX 8.0 and 13.0 has 9.0. Each minor release adds one, except for 12.6.
static int newest_ptx(int driver_version) {
  int major = driver_version / 1000, minor = driver_version % 1000 / 10;
  return 10 * (major - 4) + MIN(minor, 9) - (major == 12 && minor >= 6);
}

static Status describe_device(CudaDevice *cuda, Error *error) {
  const CudaDriver *driver = &cuda->driver;
  int major, minor, shares_host_addresses;
  const struct {
    int attribute, *value;
  } questions[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &cuda->max_shared_bytes},
      {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, &shares_host_addresses},
  };
  for (int i = 0; i < COUNT(questions); i++)
    TRY_CUDA(driver, cuDeviceGetAttribute, questions[i].value, questions[i].attribute,
             cuda->handle);
  TRY_CUDA(driver, cuDeviceGetName, cuda->name, sizeof cuda->name, cuda->handle);
  snprintf(cuda->arch, sizeof cuda->arch, "sm_%d%d", major, minor);
  cuda->shares_host_addresses = shares_host_addresses;
  cuda->device.has_dependent_launch = major >= 9 && driver->cuGraphAddDependencies;
  cuda->device.driver_version = driver->version;
  cuda->device.driver_file = driver->file;
  cuda->device.ptx_version = newest_ptx(driver->version);
  return OK;
}

static Status retain_primary_context(CudaDevice *cuda, int ordinal, Error *error) {
  int count;
  TRY_CUDA(&cuda->driver, cuDeviceGetCount, &count);
  if (ordinal < 0 || ordinal >= count)
    return set_error(error,
                     "there is no CUDA device %d, since the driver sees %d: check nvidia-smi and "
                     "CUDA_VISIBLE_DEVICES",
                     ordinal, count);
  TRY_CUDA(&cuda->driver, cuDeviceGet, &cuda->handle, ordinal);
  TRY_CUDA(&cuda->driver, cuDevicePrimaryCtxRetain, &cuda->context, cuda->handle);
  cuda->is_primary = true;
  return OK;
}

static Status borrow_context(CudaDevice *cuda, CudaContext *context, Error *error) {
  if (!context)
    TRY_CUDA(&cuda->driver, cuCtxGetCurrent, &context);
  if (!context)
    return set_error(error, "this thread has no CUDA context: make one current, or open a device "
                            "by its number");
  cuda->context = context;
  CALL_CUDA(cuda, cuCtxGetDevice, &cuda->handle);
  return OK;
}

// `ordinal` is null to take `context`.
static Status connect_device(CudaDevice *cuda, const int *ordinal, CudaContext *context,
                             Error *error) {
  TRY(open_cuda_driver(&cuda->driver, error));
  TRY(ordinal ? retain_primary_context(cuda, *ordinal, error)
              : borrow_context(cuda, context, error));
  TRY(describe_device(cuda, error));
  CALL_CUDA(cuda, cuEventCreate, &cuda->timer_start, 0);
  CALL_CUDA(cuda, cuEventCreate, &cuda->timer_stop, 0);
  CALL_CUDA(cuda, cuEventCreate, &cuda->join_event, CU_EVENT_DISABLE_TIMING);
  return OK;
}

static Status open_device(const int *ordinal, CudaContext *context, Device **device, Error *error) {
  CudaDevice *cuda = malloc(sizeof *cuda);
  if (!cuda)
    return set_error(error, "out of host memory");
  *cuda = (CudaDevice){.device = {.name = cuda->name,
                                  .arch = cuda->arch,
                                  .create_stream = create_stream,
                                  .destroy_stream = destroy_stream,
                                  .join = join,
                                  .synchronize = synchronize,
                                  .start_timer = start_timer,
                                  .stop_timer = stop_timer,
                                  .close = close_device},
                       .users = 1,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
  add_cuda_chains(&cuda->device);
  add_cuda_graphs(&cuda->device);
  add_cuda_memory(&cuda->device);
  add_cuda_modules(&cuda->device);
  add_cuda_textures(&cuda->device);
  if (connect_device(cuda, ordinal, context, error) != OK) {
    close_device(&cuda->device);
    return FAILED;
  }
  *device = &cuda->device;
  return OK;
}

Status open_cuda_device(int ordinal, Device **device, Error *error) {
  return open_device(&ordinal, nullptr, device, error);
}

Status open_cuda_context(void *context, Device **device, Error *error) {
  return open_device(nullptr, context, device, error);
}
