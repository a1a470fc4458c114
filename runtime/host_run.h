// One run of host code: the state that the functions of host_calls.h share, and how it ends.
#pragma once

#include "runtime/residents.h"
#include "support/map.h"

#include <setjmp.h>

enum { MAX_HOST_STREAMS = 8 };

// Where an op is in its source: "FILE:LINE:COL", or "" if that is unknown.
typedef const char *Site;

// Host memory that kernels use in place.
typedef struct Registration {
  char *low, *high;
  bool is_borrowed; // the device reached it already, so it is not the run's to unregister
} Registration;

// The caller sets `device` and `program`, and leaves the rest zero.
typedef struct HostRun {
  Device *device;
  Program *program;

  int exit_status;  // if the program called `exit`
  Site failed_site; // lasts as long as the host code
  Error error;

  Arena arena;
  jmp_buf end;
  Status status;
  LIST(Kernel *) kernels; // by the number that host code gives each; null until it is launched

  struct Batch *batch; // null on the CPU
  Stream *streams[MAX_HOST_STREAMS];
  int stream_count, next_stream;
  bool is_behind;   // the default stream may still have work that the program takes for done
  Site last_launch; // of those that may still be running; null if there is none
  bool several_launches;

  LIST(struct HostAllocation *) allocations;
  Map allocation_at;
  LIST(Registration) registrations;
  LIST(uint64_t) textures;
  Residents residents;
} HostRun;

// Calls `body`, which calls host code, on this thread. Whether or not that fails, the device is
// idle afterwards, and has back all that the host code took.
Status run_host_code(HostRun *run, void (*body)(void *context), void *context);

// ---- For the functions that host code calls

HostRun *current_run(void);

// End the run if `status` is FAILED, with the cause that is in `run->error`.
void stop_unless_ok(HostRun *run, Site site, Status status);
// The same after a call to the device, which may have failed because an earlier kernel did.
void require_of_device(HostRun *run, Site site, Status status);

// Comes before any call to the device that small launches, which are held back, must precede.
void send_held_launches(HostRun *run);

// Work on a stream stands between these two. `touches_host` says that it writes host memory.
HostRun *begin_work(Site site, Stream *stream);
void end_work(HostRun *run, Site site, Stream *stream, bool touches_host);

void wait_for_device(HostRun *run, Site site);                 // for every stream
bool is_live_allocation(const HostRun *run, const void *base); // of `gpu.alloc`
// Whether a launch has no pointer, and only arrays that start where a `gpu.alloc` does.
bool uses_only_allocations(const HostRun *run, const Signature *signature, const int64_t *slots);
Status release_host_run_memory(HostRun *run, Error *error);
