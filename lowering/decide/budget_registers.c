// Requires: a tuned variant's code and block are final.
// Ensures:  one that loops or holds many values tells ptxas how many registers it may take. Left to
//           itself, ptxas keeps to few by issuing loads late, one after another.
// Before:   a matrix product in blocks of 128 threads, with 100 live words
// After:    {nvvm.minctasm = 4}: four such blocks on a multiprocessor, so 128 registers each
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/analysis/pressure.h"
#include "lowering/optimize/batch_divisions.h"
#include "lowering/optimize/edge_tiles.h"
#include "lowering/optimize/loops.h"

enum {
  REGISTERS_PER_MULTIPROCESSOR = 65536,
  MULTIPROCESSORS = 132,
  FEW_REGISTERS = 32, // with these a multiprocessor is full of threads
  MANY_REGISTERS = 128,
  MOST_REGISTERS = 255,
  MANY_SUMS = 16,
  MANY_LOADS = 24,
  MANY_WAITING_WORDS = 48,
  SPARE_REGISTERS = 10, // beyond the live words
};

// Long threads that do not all fit the device at once run in a second, mostly empty wave.
static bool fits_one_wave(Variant *v, int registers) {
  return prefer(v, "%s <= %d", thread_count(v),
                MULTIPROCESSORS * REGISTERS_PER_MULTIPROCESSOR / registers);
}

// All that a thread fetches for itself in one turn should be under way at once. `may_vary` is
// WITH_LOOP to count all loads, or 0 for those that LLVM will move out of the loop.
static int words_loaded(Indices *in, Op loop, unsigned may_vary) {
  int64_t bytes = 0;
  EACH (access, accesses_in(in, loop))
    bytes += !access->is_store && access->space == SPACE_GLOBAL &&
                     value_varies(in, access->pointer) & ALL_AXES &&
                     !(value_varies(in, access->pointer) & WITH_LOOP & ~may_vary)
                 ? access->bytes
                 : 0;
  return (int)MIN(bytes / 4, MOST_REGISTERS);
}

// For the addresses of many loads, or for the terms that will wait for a batch of divisions.
static bool needs_unseen_registers(Indices *in, Op loop) {
  Arena *arena = in->v->arena;
  bool is_all_pairs = words_loaded(in, loop, WITH_LOOP) == words_loaded(in, loop, 0);
  int sums = result_count(loop);
  return (sums >= MANY_SUMS && ops_in(arena, loop, "llvm.load").count > MANY_LOADS) ||
         (is_all_pairs && sums * slow_words_in(arena, loop) >= MANY_WAITING_WORDS);
}

// The registers that suit the entry, or 0 to leave them to ptxas.
static int registers_for(Indices *in) {
  Variant *v = in->v;
  bool has_loop = false, loads_early = has_attr(v->entry, "kernel.loads_early");
  int words = 0, hoisted = 0;
  bool is_crowded = false;
  EACH (loop, ops_in(v->arena, v->entry, "scf.for"))
    if (!is_on_edge(*loop) && is_innermost_loop(*loop)) {
      has_loop = true;
      words = MAX(words, words_loaded(in, *loop, WITH_LOOP));
      hoisted = MAX(hoisted, words_loaded(in, *loop, 0));
      is_crowded |= needs_unseen_registers(in, *loop);
    }
  if (!has_loop && !loads_early)
    return 0;
  int live = most_live_words(in) + hoisted;
  if (!has_loop) // where ptxas has room to find an order with fewer live values
    return live <= 2 * FEW_REGISTERS && words_loaded(in, v->entry, WITH_LOOP) < 2 * FEW_REGISTERS
               ? 2 * FEW_REGISTERS
           : live <= MANY_REGISTERS * 5 / 4 - SPARE_REGISTERS ? MANY_REGISTERS
                                                              : MOST_REGISTERS;
  bool is_light = MAX(words, live) < FEW_REGISTERS;
  if (is_light && !loads_early && fits_one_wave(v, FEW_REGISTERS) &&
      !fits_one_wave(v, 2 * FEW_REGISTERS))
    return 0;
  if (live + SPARE_REGISTERS <= 2 * FEW_REGISTERS && !is_crowded && !loads_early &&
      !fits_one_wave(v, MANY_REGISTERS))
    return 2 * FEW_REGISTERS;
  return MAX(words, live) + SPARE_REGISTERS <= MANY_REGISTERS ? MANY_REGISTERS : MOST_REGISTERS;
}

static Status budget(Variant *v) {
  if (starts_with(v->block[0], "block.") || has_attr(v->entry, "nvvm.minctasm") ||
      has_attr(v->entry, "nvvm.maxnreg"))
    return OK;
  erase_dead_ops(v->arena, v->entry);
  Indices in = analyse_indices(v);
  int registers = v->c->options.tuning.registers;
  if (!registers && !contains_op(v->entry, "func.call") && !(effects_within(v->entry) & OPAQUE))
    registers = registers_for(&in);
  if (!registers)
    return OK;
  int64_t threads = block_threads(v);
  int64_t blocks = MAX(1, REGISTERS_PER_MULTIPROCESSOR / (registers * MAX(threads, 32)));
  Builder b = builder_before(v->arena, v->entry);
  set_attr(v->entry, "nvvm.minctasm", int_attr(&b, 32, blocks));
  explain(v->c, v->entry, "up to %d registers, so that loads start early", registers);
  return OK;
}

Status budget_registers(Compilation *c, Op entry) { return run_on_tuned(c, entry, budget); }
