// Device memory that host code allocates, and host memory that it registers.
#include "runtime/host_calls.h"

#include <stdlib.h>

// Each address has one record, however often it is handed out.
typedef struct HostAllocation {
  char *base;
  bool is_live, is_host_shared;
} HostAllocation;

enum { SHARED_ALIGNMENT = 4096 };

// ---- Registered memory

static Status unregister(Device *device, Registration range, Error *error) {
  return range.is_borrowed ? OK : device->unregister_host(device, range.low, error);
}

// Unregisters what overlaps `range`, and widens `range` to take that in.
static void unregister_overlaps(HostRun *run, Site site, Registration *range) {
  for (int i = run->registrations.count - 1; i >= 0; i--) {
    Registration old = run->registrations.items[i];
    if (old.high <= range->low || range->high <= old.low)
      continue;
    wait_for_device(run, site);
    run->registrations.items[i] = run->registrations.items[--run->registrations.count];
    stop_unless_ok(run, site, unregister(run->device, old, &run->error));
    *range = (Registration){MIN(range->low, old.low), MAX(range->high, old.high)};
  }
}

// The device takes each byte once, but a program may register two views of one buffer, or a stack
// slot on each call.
static void register_range(HostRun *run, Site site, Registration range) {
  EACH (old, run->registrations)
    if (old->low <= range.low && range.high <= old->high)
      return;
  send_held_launches(run);
  unregister_overlaps(run, site, &range);
  Device *device = run->device;
  size_t bytes = (size_t)(range.high - range.low);
  range.is_borrowed = device->reaches(device, range.low) && device->reaches(device, range.high - 1);
  if (!range.is_borrowed)
    require_of_device(run, site, device->register_host(device, range.low, bytes, &run->error));
  PUSH(&run->arena, run->registrations, range);
}

// False if the memref has no bytes.
static bool range_of(View view, Registration *range) {
  if (element_count(&view) == 0 || view.element_bytes == 0)
    return false;
  view_bounds(&view, &range->low, &range->high);
  return true;
}

void kopt_register(Site site, int64_t element_bytes, int64_t rank, const Descriptor *memref) {
  Registration range;
  if (range_of(host_view(element_bytes, rank, memref), &range))
    register_range(current_run(), site, range);
}

void kopt_unregister(Site site, int64_t element_bytes, int64_t rank, const Descriptor *memref) {
  Registration range;
  if (range_of(host_view(element_bytes, rank, memref), &range))
    unregister_overlaps(current_run(), site, &range);
}

// ---- Host memory that stays on the device

typedef Status ResidenceChange(Residents *residents, Mover *m, int64_t low, int64_t high);

static void change_residence(Site site, View view, ResidenceChange *change) {
  HostRun *run = current_run();
  send_held_launches(run);
  Registration range;
  if (range_of(view, &range))
    require_of_device(run, site,
                      change(&run->residents, &(Mover){run->program, nullptr, &run->error},
                             (intptr_t)range.low, (intptr_t)range.high));
}

void kopt_defer_copies(Site site, int64_t element_bytes, int64_t rank, const Descriptor *memref) {
  change_residence(site, host_view(element_bytes, rank, memref), defer_copies);
}

void kopt_flush_copies(Site site, int64_t element_bytes, int64_t rank, const Descriptor *memref) {
  change_residence(site, host_view(element_bytes, rank, memref), flush_copies);
}

// ---- Allocations

// Gives `memref` row-major strides, and returns its bytes.
static size_t lay_out(HostRun *run, Site site, int64_t element_bytes, int64_t rank,
                      Descriptor *memref) {
  int64_t elements = 1, bytes;
  bool overflows = false, is_empty = false;
  for (int64_t axis = rank - 1; axis >= 0; axis--) {
    int64_t size = memref->extents[axis];
    if (size < 0)
      stop_unless_ok(run, site,
                     set_error(&run->error, "cannot allocate a memref whose size %lld is %lld",
                               (long long)axis, (long long)size));
    memref->extents[rank + axis] = elements;
    overflows |= __builtin_mul_overflow(elements, size, &elements);
    is_empty |= size == 0;
  }
  overflows |= __builtin_mul_overflow(elements, element_bytes, &bytes);
  if (overflows && !is_empty)
    stop_unless_ok(run, site,
                   set_error(&run->error, "out of memory: the memref has over 2^63 bytes"));
  return (size_t)bytes;
}

static void record_allocation(HostRun *run, char *base, bool is_host_shared) {
  HostAllocation *allocation = map_get(&run->allocation_at, base);
  if (!allocation) {
    allocation = NEW(&run->arena, HostAllocation, 1);
    map_set(&run->allocation_at, base, allocation);
    PUSH(&run->arena, run->allocations, allocation);
  }
  *allocation = (HostAllocation){base, .is_live = true, .is_host_shared = is_host_shared};
}

void kopt_alloc(Site site, int64_t is_host_shared, int64_t element_bytes, int64_t rank,
                Descriptor *memref) {
  HostRun *run = current_run();
  size_t bytes = lay_out(run, site, element_bytes, rank, memref);
  void *base = nullptr;
  if (!is_host_shared)
    require_of_device(run, site, run->device->allocate(run->device, bytes, &base, &run->error));
  else if (bytes > 0 && posix_memalign(&base, SHARED_ALIGNMENT, bytes) != 0)
    stop_unless_ok(run, site,
                   set_error(&run->error, "out of memory: cannot allocate %zu bytes", bytes));
  memref->allocated = memref->aligned = base;
  memref->offset = 0;
  if (base)
    record_allocation(run, base, is_host_shared);
  if (base && is_host_shared)
    register_range(run, site, (Registration){base, (char *)base + bytes});
}

static Status release(HostRun *run, HostAllocation *allocation, Error *error) {
  allocation->is_live = false;
  if (!allocation->is_host_shared)
    return run->device->release(run->device, allocation->base, error);
  free(allocation->base);
  return OK;
}

void kopt_dealloc(Site site, void *base) {
  HostRun *run = current_run();
  if (!base)
    return;
  HostAllocation *allocation = map_get(&run->allocation_at, base);
  if (!allocation || !allocation->is_live)
    kopt_fail(site, allocation ? "this memory has already been freed"
                               : "this memory did not come from gpu.alloc");
  if (allocation->is_host_shared)
    unregister_overlaps(run, site, &(Registration){base, (char *)base + 1});
  send_held_launches(run);
  require_of_device(run, site, release(run, allocation, &run->error));
}

bool is_live_allocation(const HostRun *run, const void *base) {
  const HostAllocation *allocation = map_get(&run->allocation_at, base);
  return allocation && allocation->is_live;
}

bool uses_only_allocations(const HostRun *run, const Signature *signature, const int64_t *slots) {
  EACH (argument, signature->arguments) {
    if (argument->kind == ARGUMENT_SCALAR && *argument->type == '!')
      return false;
    if (argument->kind == ARGUMENT_ARRAY &&
        !is_live_allocation(run, address_in(slots[argument->first_slot + ARRAY_POINTER])))
      return false;
  }
  return true;
}

Status release_host_run_memory(HostRun *run, Error *error) {
  bool failed = discard_residents(&run->residents, run->device, error) != OK;
  EACH (range, run->registrations)
    failed |= unregister(run->device, *range, error) != OK;
  EACH (texture, run->textures)
    failed |= run->device->destroy_texture(run->device, *texture, error) != OK;
  EACH (allocation, run->allocations)
    if ((*allocation)->is_live)
      failed |= release(run, *allocation, error) != OK;
  return failed ? FAILED : OK;
}
