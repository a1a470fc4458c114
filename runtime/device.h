// What the launcher needs of a device. The CUDA and the CPU back ends each fill in this table.
#pragma once

#include "support/status.h"
#include "support/texture_spec.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Device Device;
typedef struct DeviceModule DeviceModule;
typedef struct DeviceFunction DeviceFunction;
typedef struct DeviceChain DeviceChain;
typedef struct Stream Stream; // a CUstream on the GPU; null is the default stream

// Compiled entries: PTX (ending in a NUL) or a cubin for the GPU, and a way to look up each entry
// for the CPU, whose bytes only serve the disk cache.
typedef struct Code {
  const void *bytes;
  size_t length;
  const struct CpuEntry *(*find)(void *owner, const char *entry); // null if there is none
  void (*release)(void *owner);                                   // may be null
  void *owner;
} Code;

// Code that owns a copy of `bytes`, with a NUL after it.
Status copy_code(const void *bytes, size_t length, Code *code, Error *error);

static inline void discard_code(Code code) {
  if (code.release)
    code.release(code.owner);
}

// Within CUDA's limits, and not empty.
typedef struct Geometry {
  uint32_t grid[3], block[3], shared_bytes;
} Geometry;

// MAX_LINKS has many divisors, so that each chain of a loop has the same kernels and buffer swaps.
enum { MAX_LINKS = 60, MAX_LINK_BYTES = 512 };

// One launch of a chain, which is a run of launches that the device takes in one call.
typedef struct Link {
  DeviceFunction *function;
  bool is_dependent; // the function waits for the link before it, so it may start early
  Geometry geometry;
  size_t parameter_bytes;
  char parameters[MAX_LINK_BYTES];
} Link;

enum { DEVICE_ALIGNMENT = 256 };
enum { MAX_GRID_X = INT32_MAX, MAX_GRID_YZ = 65535, MAX_BLOCK_THREADS = 1024, MAX_BLOCK_Z = 64 };
enum { MAX_STATIC_SHARED_BYTES = 48 << 10 }; // which every GPU gives a block

// Work on a stream happens in order, and may still be under way when the call returns. What a call
// reads from host memory, it has read by then.
struct Device {
  const char *name;        // such as "NVIDIA H100 80GB HBM3" or "CPU (16 threads)"
  const char *arch;        // such as "sm_90"; null for the CPU
  int ptx_version;         // the newest that the driver accepts, such as 90 for PTX 9.0
  int driver_version;      // such as 13000 for CUDA 13.0
  const char *driver_file; // the library that assembles and loads code, or null
  bool is_absent;          // it runs nothing, and host code must not be run on it

  // Memory is aligned to DEVICE_ALIGNMENT. Zero bytes give null, which `release` accepts.
  Status (*allocate)(Device *, size_t bytes, void **pointer, Error *);
  Status (*release)(Device *, void *pointer, Error *); // once the work that uses it has ended
  Status (*copy)(Device *, void *to, const void *from, size_t bytes, Stream *, Error *);
  // Writes `count` copies of the `bytes` at `pattern`.
  Status (*fill)(Device *, void *to, const void *pattern, size_t bytes, size_t count, Stream *,
                 Error *);
  bool (*reaches)(Device *, const void *pointer); // whether kernels can use it as it is
  Status (*register_host)(Device *, void *pointer, size_t bytes, Error *);
  Status (*unregister_host)(Device *, void *pointer, Error *);

  // Null if it has no textures. `texels` is a C array on either side, and has been read on return.
  // Destroying one waits for the work that uses it, and closing the device destroys the rest.
  Status (*create_texture)(Device *, const TextureSpec *, const int64_t *sizes, const void *texels,
                           uint64_t *handle, Error *);
  Status (*destroy_texture)(Device *, uint64_t handle, Error *);

  Status (*create_stream)(Device *, Stream **, Error *);
  Status (*destroy_stream)(Device *, Stream *, Error *);
  Status (*join)(Device *, Stream *waiter, Stream *other,
                 Error *); // for the work on `other` so far
  Status (*synchronize)(Device *, Stream *, Error *);

  // Null but on a GPU. Work on a stream that is capturing goes into the caller's graph.
  bool (*is_capturing)(Device *, Stream *);
  // Device memory that holds the bytes at once, and lasts as long as the stream's graph.
  Status (*copy_for_capture)(Device *, const void *from, size_t bytes, Stream *, void **copy,
                             Error *);
  bool (*assemble)(Device *, Code ptx, Code *cubin); // false if the driver cannot

  // `load` takes `code` over, whether or not it succeeds, and `unload` releases it.
  Status (*load)(Device *, Code code, DeviceModule **, Error *);
  void (*unload)(Device *, DeviceModule *);
  Code (*code_of)(Device *, DeviceModule *); // null on the CPU
  Status (*find)(Device *, DeviceModule *, const char *entry, DeviceFunction **, Error *);
  Status (*launch)(Device *, DeviceFunction *, const Geometry *, const void *parameters,
                   size_t parameter_bytes, Stream *, Error *);

  // Null but on a GPU. A chain is launched with the functions that it was created for, and with
  // any geometry and parameters.
  bool (*may_chain)(DeviceFunction *, const Geometry *);
  Status (*create_chain)(Device *, const Link *, int count, DeviceChain **, Error *);
  Status (*launch_chain)(Device *, DeviceChain *, const Link *, Stream *, Error *);
  void (*destroy_chain)(Device *, DeviceChain *);
  bool has_dependent_launch;

  // The device's time for the work on the default stream between these two calls.
  Status (*start_timer)(Device *, Error *);
  Status (*stop_timer)(Device *, double *milliseconds, Error *);

  void (*close)(Device *);
};

static inline bool is_captured(Device *device, Stream *stream) {
  return device->is_capturing && device->is_capturing(device, stream);
}

// How the error of opening a GPU starts, on a machine that was never set up for one.
#define NO_CUDA_DRIVER "there is no NVIDIA driver"

Status open_cuda_device(int ordinal, Device **device, Error *error);
// In a CUcontext that the caller owns, or in the current one for null.
Status open_cuda_context(void *context, Device **device, Error *error);
Status open_cpu_device(Device **device, Error *error);
Status open_absent_device(const char *arch, Device **device, Error *error);
