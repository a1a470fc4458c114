// Shares the blocks of a launch among the pool's threads.
#include "runtime/cpu_watch.h"

#include <time.h>

// The GPU allows a thread 512 KiB; the rest is for the C library.
constexpr size_t STACK_BYTES = 768 << 10;
// A worker may hold 1024 stacks of two mappings each, and Linux allows a process 65530 mappings.
constexpr int MAX_COOPERATING_WORKERS = 24;
constexpr double NANOSECONDS_WORTH_WAKING = 50e3;
constexpr uint64_t CHUNKS_PER_WORKER = 16;
// A run is swept once for each row of a block, so it must not outgrow the caches.
constexpr uint64_t MAX_BLOCKS_IN_RUN = 256;

uint64_t cpu_clock(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

// Tops at different offsets in their pages keep out of each other's cache sets.
static char *top_of_stack(const Worker *worker, int index) {
  return worker->stacks.items[index].start + STACK_BYTES - (size_t)(index % 8) * 320;
}

char *take_stack(Worker *worker) {
  if (worker->free_stacks.count > 0)
    return worker->free_stacks.items[--worker->free_stacks.count];
  Guarded stack = map_guarded(STACK_BYTES, 16);
  if (!stack.start)
    abandon_launch(worker, "no memory is left for the stacks of its threads");
  PUSH(&worker->arena, worker->stacks, stack);
  return top_of_stack(worker, worker->stacks.count - 1);
}

// It ends near the guard page, so that running off the end is caught.
static char *shared_memory(Worker *worker) {
  const CpuLaunch *launch = worker->launch;
  size_t bytes = launch->function->entry->static_shared_bytes + launch->geometry.shared_bytes;
  if (bytes > worker->shared.bytes) {
    unmap_guarded(worker->shared);
    worker->shared = map_guarded(bytes, CPU_SHARED_ALIGNMENT);
    if (!worker->shared.start)
      abandon_launch(worker, "cannot allocate %zu bytes of shared memory", bytes);
  }
  size_t spare = worker->shared.bytes - bytes;
  return bytes ? worker->shared.start + spare - spare % CPU_SHARED_ALIGNMENT : nullptr;
}

static void run_blocks(Worker *worker, CpuThread *thread, uint64_t first, uint64_t count) {
  CpuLaunch *launch = worker->launch;
  const CpuEntry *entry = launch->function->entry;
  const uint32_t *grid = launch->geometry.grid;
  for (uint64_t at = first, end = first + count; at < end && !launch->failed;) {
    thread->block[0] = (uint32_t)(at % grid[0]);
    thread->block[1] = (uint32_t)(at / grid[0] % grid[1]);
    thread->block[2] = (uint32_t)(at / grid[0] / grid[1]);
    uint64_t run = MIN(end - at, MIN(grid[0] - thread->block[0], MAX_BLOCKS_IN_RUN));
    if (entry->cooperates)
      run_cooperating_block(worker, thread);
    else
      entry->run(launch->parameters, thread, (uint32_t)run);
    at += entry->cooperates ? 1 : run;
    if (entry->report && __atomic_load_n(&entry->report->is_taken, __ATOMIC_RELAXED))
      launch->failed = true;
  }
}

// The calling thread starts alone, on growing chunks, until what is left looks worth sharing.
static void run_share(Worker *worker) {
  CpuLaunch *launch = worker->launch;
  Job *job = &launch->job;
  CpuThread thread = {.geometry = launch->geometry};
  if (launch->function->entry->cooperates)
    thread.shared = shared_memory(worker);
  uint64_t chunk = job->count / ((uint64_t)launch->pool->size * CHUNKS_PER_WORKER) + 1;
  bool leads = worker == launch->workers;
  uint64_t start = cpu_clock(), done = 0, first;
  while (!launch->failed) {
    double *pace = &launch->function->nanoseconds_per_thread;
    if (leads && !launch->watch && job->count - done > 1 &&
        *pace * launch->block_threads * (double)(job->count - done) > NANOSECONDS_WORTH_WAKING)
      wake_pool(launch->pool, job);
    uint64_t count = take_items(job, leads && !launch->pool->job ? 8 * done + 1 : chunk, &first);
    if (count == 0)
      break;
    run_blocks(worker, &thread, first, count);
    done += count;
    if (leads)
      *pace = (double)(cpu_clock() - start) / ((double)done * launch->block_threads);
  }
}

ENDS_FIBER static void share_fiber(void *argument) {
  Worker *worker = argument;
  run_share(worker);
  switch_fiber(&(Fiber){}, &worker->scheduler);
}

// Kernels always run on a stack of the device's own, whose size and guard are known.
static void start_share(Worker *worker) {
  if (worker->launch->function->entry->cooperates) {
    run_share(worker);
    return;
  }
  char *top = take_stack(worker);
  Fiber fiber = make_fiber(top, share_fiber, worker);
  switch_fiber(&worker->scheduler, &fiber);
  PUSH(&worker->arena, worker->free_stacks, top);
}

static void work(Job *job, int index) {
  CpuLaunch *launch = (CpuLaunch *)job;
  Worker *worker = &launch->workers[index];
  worker->launch = launch;
  worker->running = nullptr;
  run_protected(worker, start_share);
  if (!launch->failed)
    return;
  worker->free_stacks.count = 0; // the fibers that were under way are dropped
  for (int i = 0; i < worker->stacks.count; i++)
    PUSH(&worker->arena, worker->free_stacks, top_of_stack(worker, i));
}

Status run_cpu_launch(CpuLaunch *launch) {
  const uint32_t *grid = launch->geometry.grid, *block = launch->geometry.block;
  launch->block_threads = block[0] * block[1] * block[2];
  launch->job.work = work;
  launch->job.count = (uint64_t)grid[0] * grid[1] * grid[2];
  launch->job.max_workers =
      launch->function->entry->cooperates ? MAX_COOPERATING_WORKERS : launch->pool->size;
  const CpuEntry *entry = launch->function->entry;
  launch->watch = entry->places ? open_watch(launch) : nullptr;
  run_job(launch->pool, &launch->job);
  if (launch->watch)
    close_watch(launch->watch);
  // Whatever else went wrong may have followed from this.
  if (entry->report && read_check_report(entry->report, entry->name, launch->error) != OK) {
    entry->report->is_taken = false;
    return FAILED;
  }
  return launch->failed ? FAILED : OK;
}

void close_worker(Worker *worker) {
  EACH (stack, worker->stacks)
    unmap_guarded(*stack);
  unmap_guarded(worker->shared);
  arena_free(&worker->arena);
}
