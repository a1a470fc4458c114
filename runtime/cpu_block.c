// Runs the threads of a block in turn, each on a fiber, and holds them at barriers.
#include "runtime/cpu_watch.h"

#include <string.h>

constexpr uint32_t SPINS_PER_YIELD = 16;

ENDS_FIBER void suspend(Lane *lane, LaneState state) {
  lane->state = state;
  switch_fiber(&lane->fiber, &lane->worker->scheduler);
}

static void open_if_complete(Worker *worker, uint32_t id) {
  Barrier *barrier = &worker->barriers[id];
  if (barrier->arrived < MIN(barrier->expected ? barrier->expected : UINT32_MAX, worker->alive))
    return;
  if (worker->launch->watch)
    watch_opening(worker, id);
  for (uint32_t i = 0; i < worker->launch->block_threads; i++) {
    Lane *lane = &worker->lanes[i];
    if (lane->state == LANE_AT_BARRIER && lane->barrier == id) {
      lane->state = LANE_READY;
      lane->result = barrier->votes;
      lane->value = barrier->votes == barrier->arrived;
    }
  }
  *barrier = (Barrier){};
}

uint32_t cpu_barrier(CpuThread *thread, CpuBarrierKind kind, uint32_t id, uint32_t threads,
                     uint32_t predicate) {
  Lane *lane = (Lane *)thread;
  if (id >= BARRIER_IDS)
    abandon_launch(lane->worker, "there is no barrier %u: a block has %d", id, BARRIER_IDS);
  Barrier *barrier = &lane->worker->barriers[id];
  *barrier = (Barrier){threads, barrier->arrived + 1, barrier->votes + (predicate != 0)};
  if (lane->worker->launch->watch)
    watch_arrival(lane, id, threads == 0);
  lane->barrier = id;
  lane->state = kind == BARRIER_ARRIVE ? LANE_READY : LANE_AT_BARRIER;
  open_if_complete(lane->worker, id);
  suspend(lane, lane->state);
  if (kind == BARRIER_ALL)
    return (uint32_t)lane->value;
  return kind == BARRIER_ANY ? lane->result != 0 : (uint32_t)lane->result;
}

void cpu_yield(CpuThread *thread) {
  Lane *lane = (Lane *)thread;
  if (++lane->spins % SPINS_PER_YIELD == 0)
    suspend(lane, LANE_READY);
}

ENDS_FIBER void cpu_exit(CpuThread *thread) {
  suspend((Lane *)thread, LANE_DONE);
  __builtin_unreachable();
}

ENDS_FIBER static void lane_fiber(void *argument) {
  Lane *lane = argument;
  const CpuLaunch *launch = lane->worker->launch;
  launch->function->entry->run(launch->parameters, &lane->thread, 1);
  cpu_exit(&lane->thread);
}

// Nobody waits for a thread that has exited.
static void retire(Worker *worker, Lane *lane) {
  PUSH(&worker->arena, worker->free_stacks, lane->stack_top);
  worker->alive--;
  if (worker->launch->watch)
    watch_exit(lane);
  leave_warp(lane);
  for (uint32_t id = 0; id < BARRIER_IDS; id++)
    if (worker->barriers[id].arrived && !worker->barriers[id].expected)
      open_if_complete(worker, id);
}

// A thread takes a stack only once it starts, so threads that never wait all use the same one.
static void resume(Worker *worker, Lane *lane) {
  if (lane->state == LANE_NEW) {
    lane->stack_top = take_stack(worker);
    lane->fiber = make_fiber(lane->stack_top, lane_fiber, lane);
  }
  worker->running = lane;
  switch_fiber(&worker->scheduler, &lane->fiber);
  worker->running = nullptr;
  if (lane->state == LANE_DONE)
    retire(worker, lane);
}

static void begin_block(Worker *worker, CpuThread thread) {
  if (!worker->lanes)
    worker->lanes = NEW(&worker->arena, Lane, MAX_BLOCK_THREADS);
  memset(worker->barriers, 0, sizeof worker->barriers);
  memset(worker->warps, 0, sizeof worker->warps);
  const uint32_t *size = thread.geometry.block;
  uint32_t count = 0;
  for (uint32_t z = 0; z < size[2]; z++)
    for (uint32_t y = 0; y < size[1]; y++)
      for (uint32_t x = 0; x < size[0]; x++, count++) {
        Lane *lane = &worker->lanes[count];
        *lane = (Lane){.thread = thread, .worker = worker};
        memcpy(lane->thread.thread, (uint32_t[]){x, y, z}, sizeof thread.thread);
        worker->warps[count / CPU_WARP_LANES].alive |= 1U << count % CPU_WARP_LANES;
      }
  worker->alive = count;
}

void run_cooperating_block(Worker *worker, const CpuThread *block) {
  begin_block(worker, *block);
  const Lane *end = worker->lanes + worker->alive;
  while (worker->alive > 0) {
    bool moved = false;
    for (Lane *lane = worker->lanes; lane < end; lane++)
      if (lane->state == LANE_NEW || lane->state == LANE_READY) {
        resume(worker, lane);
        moved = true;
      }
    // The second case ends a wait for a block that has failed.
    if (!moved || worker->launch->failed)
      abandon_launch(worker,
                     "the threads of block (%u, %u, %u) wait for each other at different barriers "
                     "or warp operations",
                     block->block[0], block->block[1], block->block[2]);
  }
  if (worker->launch->watch)
    watch_block_end(worker);
}
