// RUN: test-host_run
// Host calls on a device that starts no work until something waits, as a GPU may.
#include "runtime/host_calls.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct Fill {
  Stream *stream;
  char *to;
  char byte;
} Fill;

typedef struct LazyDevice {
  Device device;
  Fill queue[8];
  int queued, allocations, registrations, streams;
  void *memory; // that it allocated last
} LazyDevice;

static LazyDevice *lazy(Device *device) { return (LazyDevice *)device; }

static Status allocate(Device *device, size_t bytes, void **pointer, Error *) {
  lazy(device)->allocations++;
  *pointer = lazy(device)->memory = calloc(1, bytes);
  return OK;
}

static Status release(Device *device, void *pointer, Error *) {
  assert(lazy(device)->queued == 0);
  lazy(device)->allocations--;
  free(pointer);
  return OK;
}

static Status fill(Device *device, void *to, const void *pattern, size_t, size_t, Stream *stream,
                   Error *) {
  lazy(device)->queue[lazy(device)->queued++] = (Fill){stream, to, *(const char *)pattern};
  return OK;
}

static Status synchronize(Device *device, Stream *stream, Error *) {
  LazyDevice *d = lazy(device);
  int kept = 0;
  for (int i = 0; i < d->queued; i++)
    if (d->queue[i].stream == stream)
      *d->queue[i].to = d->queue[i].byte;
    else
      d->queue[kept++] = d->queue[i];
  d->queued = kept;
  return OK;
}

// It reaches its own memory, and the host's once that is registered.
static bool reaches(Device *device, const void *pointer) {
  return pointer == lazy(device)->memory || lazy(device)->registrations > 0;
}

static Status register_host(Device *device, void *, size_t, Error *) {
  lazy(device)->registrations++;
  return OK;
}

static Status unregister_host(Device *device, void *, Error *) {
  lazy(device)->registrations--;
  return OK;
}

static Status create_stream(Device *device, Stream **stream, Error *) {
  lazy(device)->streams++;
  *stream = malloc(1);
  return OK;
}

static Status destroy_stream(Device *device, Stream *stream, Error *) {
  lazy(device)->streams--;
  free(stream);
  return OK;
}

static void set_byte(Stream *stream, const Descriptor *memref, char byte) {
  kopt_memset("", stream, 1, 0, memref, &byte);
}

static void host_code(void *barrier) {
  LazyDevice *device = lazy(current_run()->device);
  pthread_barrier_wait(barrier); // so that both runs are under way
  Descriptor plain, shared;
  kopt_alloc("", false, 1, 0, &plain);

  set_byte(nullptr, &plain, 1);
  assert(*plain.aligned == 0); // nothing has waited
  kopt_catch_up("");
  assert(*plain.aligned == 1);

  // Async work follows the work before it that was not async.
  Stream *stream = kopt_new_stream("");
  set_byte(nullptr, &plain, 2);
  set_byte(stream, &plain, 3);
  assert(*plain.aligned == 2);
  kopt_wait("", stream);
  assert(*plain.aligned == 3);

  kopt_alloc("", true, 1, 0, &shared);
  set_byte(nullptr, &shared, 4);
  assert(*shared.aligned == 4);

  for (int i = 0; i < 1000; i++)
    stream = kopt_new_stream("");
  assert(device->streams == MAX_HOST_STREAMS && device->registrations == 1);
  set_byte(stream, &plain, 5);
  pthread_barrier_wait(barrier);
  kopt_fail("a.mlir:1:2", "stop");
}

static void *run_and_check(void *barrier) {
  LazyDevice device = {{.allocate = allocate,
                        .release = release,
                        .fill = fill,
                        .reaches = reaches,
                        .register_host = register_host,
                        .unregister_host = unregister_host,
                        .create_stream = create_stream,
                        .destroy_stream = destroy_stream,
                        .synchronize = synchronize}};
  HostRun run = {.device = &device.device};
  Status status = run_host_code(&run, host_code, barrier);
  assert(status == FAILED && equal(run.failed_site, "a.mlir:1:2") &&
         equal(run.error.message, "stop"));
  assert(!device.queued && !device.allocations && !device.registrations && !device.streams);
  return nullptr;
}

int main(void) {
  pthread_barrier_t barrier;
  pthread_t other;
  pthread_barrier_init(&barrier, nullptr, 2);
  pthread_create(&other, nullptr, run_and_check, &barrier);
  run_and_check(&barrier);
  pthread_join(other, nullptr);
}
