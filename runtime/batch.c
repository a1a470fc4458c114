#include "runtime/batch.h"

#include "runtime/chain_cache.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
  UNHELD_LAUNCHES = 4, // at the start of a run, so that the GPU has work at once
  // A sanitizer slows the host so much that no chain would fill in the usual time.
  SLOWDOWN = 1 + 20 * __has_feature(address_sanitizer) + 100 * __has_feature(thread_sanitizer),
  PATIENCE_NANOSECONDS = SLOWDOWN * 500'000,
};

// Measured on an H200. Past these, a chain gains nothing, and overlap loses.
enum { SMALL_THREADS = 1 << 20, SMALL_BYTES = 16 << 20, TINY_THREADS = 1 << 17, TINY_BLOCKS = 512 };

struct Batch {
  Arena arena; // holds the batch too
  Device *device;
  atomic_bool has_failed;

  pthread_mutex_t lock; // over the rest
  ChainCache chains;
  Stream *stream;
  int unheld; // since the last flush
  int count;
  Link links[MAX_LINKS];
  const char *kernels[MAX_LINKS];
  const void *tags[MAX_LINKS];
  uint64_t sendings;
  BatchFailure failure;

  pthread_t watcher;
  pthread_cond_t wakes_watcher;
  bool has_watcher, is_watcher_idle, is_closing;
};

LaunchSize launch_size(const Signature *signature, const int64_t *slots) {
  double blocks = 1, threads = 1, bytes = 0; // which cannot overflow
  for (int axis = 0; axis < 3; axis++) {
    blocks *= (double)slots[SLOT_GRID + axis];
    threads *= (double)slots[SLOT_GRID + axis] * (double)slots[SLOT_BLOCK + axis];
  }
  EACH (argument, signature->arguments)
    if (argument->kind == ARGUMENT_ARRAY)
      bytes += (double)slots[argument->first_slot + ARRAY_HIGH] -
               (double)slots[argument->first_slot + ARRAY_LOW];
  if (threads > (double)SMALL_THREADS || bytes > (double)SMALL_BYTES)
    return LAUNCH_LARGE;
  return threads > (double)TINY_THREADS || blocks > (double)TINY_BLOCKS ? LAUNCH_SMALL
                                                                        : LAUNCH_TINY;
}

// ---- Sending

static void launch_singly(Batch *batch) {
  Error *error = &batch->failure.error;
  for (int i = 0; i < batch->count && !batch->has_failed; i++) {
    const Link *link = &batch->links[i];
    if (batch->device->launch(batch->device, link->function, &link->geometry, link->parameters,
                              link->parameter_bytes, batch->stream, error) == OK)
      continue;
    (void)prefix_error(error, "cannot launch '%s': ", batch->kernels[i]);
    batch->failure.tag = batch->tags[i];
    batch->has_failed = true;
  }
}

// Where a chain fails, the single launches show which of them is to blame.
static void send_held(Batch *batch, bool may_recur) {
  if (batch->count == 0)
    return;
  if (!may_recur || batch->has_failed ||
      !launch_as_chain(&batch->chains, batch->links, batch->count, batch->stream))
    launch_singly(batch);
  batch->count = 0;
  batch->sendings++;
}

void flush_batch(Batch *batch) {
  if (!batch)
    return;
  pthread_mutex_lock(&batch->lock);
  send_held(batch, true);
  batch->unheld = 0;
  pthread_mutex_unlock(&batch->lock);
}

void finish_round(Batch *batch) {
  flush_batch(batch);
  if (batch)
    batch->chains.next = 0;
}

bool take_batch_failure(Batch *batch, BatchFailure *failure) {
  if (!batch || !batch->has_failed)
    return false;
  pthread_mutex_lock(&batch->lock);
  *failure = batch->failure;
  batch->count = 0;
  batch->has_failed = false;
  pthread_mutex_unlock(&batch->lock);
  return true;
}

// ---- The watcher keeps the GPU at work while the host is busy with something else

static void be_patient(Batch *batch) {
  struct timespec end;
  clock_gettime(CLOCK_MONOTONIC, &end);
  end.tv_nsec += PATIENCE_NANOSECONDS;
  end.tv_sec += end.tv_nsec / 1'000'000'000;
  end.tv_nsec %= 1'000'000'000;
  while (!batch->is_closing &&
         pthread_cond_clockwait(&batch->wakes_watcher, &batch->lock, CLOCK_MONOTONIC, &end) == 0)
    ;
}

static void *watch(void *context) {
  Batch *batch = context;
  pthread_mutex_lock(&batch->lock);
  while (!batch->is_closing) {
    batch->is_watcher_idle = batch->count == 0;
    if (batch->is_watcher_idle) {
      pthread_cond_wait(&batch->wakes_watcher, &batch->lock);
      continue;
    }
    uint64_t sendings = batch->sendings;
    be_patient(batch);
    if (batch->sendings == sendings && !batch->is_closing) {
      send_held(batch, false);
      batch->unheld = 0;
    }
  }
  pthread_mutex_unlock(&batch->lock);
  return nullptr;
}

// False if there is none. It takes no signal that is meant for the program.
static bool alert_watcher(Batch *batch) {
  if (!batch->has_watcher) {
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    batch->has_watcher = pthread_create(&batch->watcher, nullptr, watch, batch) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  } else if (batch->is_watcher_idle) {
    batch->is_watcher_idle = false;
    pthread_cond_signal(&batch->wakes_watcher);
  }
  return batch->has_watcher;
}

// ---- Holding

static bool is_time_to_hold(Batch *batch) {
  if (batch->chains.is_replayed)
    return true;
  if (batch->unheld == UNHELD_LAUNCHES)
    return alert_watcher(batch);
  batch->unheld++;
  return false;
}

bool hold_launch(Batch *batch, const char *kernel, const Entry *entry, const Geometry *geometry,
                 const void *parameters, Stream *stream, const void *tag) {
  bool fits = !entry->has_buffers && entry->parameter_bytes <= MAX_LINK_BYTES &&
              batch->device->may_chain(entry->function, geometry);
  pthread_mutex_lock(&batch->lock);
  if (!fits || stream != batch->stream) {
    send_held(batch, true);
    batch->unheld = 0;
    batch->stream = stream;
  }
  bool is_held = fits && is_time_to_hold(batch);
  if (is_held) {
    batch->kernels[batch->count] = kernel;
    batch->tags[batch->count] = tag;
    Link *link = &batch->links[batch->count++];
    link->function = entry->function;
    link->geometry = *geometry;
    link->is_dependent = entry->is_dependent;
    link->parameter_bytes = (size_t)entry->parameter_bytes;
    memcpy(link->parameters, parameters, link->parameter_bytes);
  }
  if (batch->count == MAX_LINKS)
    send_held(batch, true);
  pthread_mutex_unlock(&batch->lock);
  return is_held;
}

Batch *open_batch(Device *device, bool is_replayed) {
  if (!device->create_chain)
    return nullptr;
  Arena arena = {};
  Batch *batch = NEW(&arena, Batch, 1);
  batch->arena = arena;
  batch->device = device;
  batch->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  batch->wakes_watcher = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  batch->chains = (ChainCache){&batch->arena, device, is_replayed};
  return batch;
}

void close_batch(Batch *batch) {
  if (!batch)
    return;
  pthread_mutex_lock(&batch->lock);
  batch->is_closing = true;
  pthread_cond_signal(&batch->wakes_watcher);
  pthread_mutex_unlock(&batch->lock);
  if (batch->has_watcher)
    pthread_join(batch->watcher, nullptr);
  close_chain_cache(&batch->chains);
  Arena arena = batch->arena;
  arena_free(&arena);
}
