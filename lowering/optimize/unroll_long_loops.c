// Requires: threads are coarsened.
// Ensures:  an inner loop that loads takes several turns at a time, in their order: enough to fill
//           a wide access where a thread walks a row, and to hide latency where threads are few.
//           Short loops before and after it reach an aligned start and take the turns that are
//           left.
// Before:   scf.for %k = 0 to %n { s += a[%y * %n + %k] }
// After:    scf.for %k = 0 to %n step 4 { four such turns }, where n % 4 == 0
#include "dialects/clone.h"
#include "dialects/effects.h"
#include "lowering/decide/tile_cost.h"
#include "lowering/optimize/batch_divisions.h"
#include "lowering/optimize/loops.h"

enum {
  LOADS_IN_FLIGHT = 3 << 19,   // on the whole device, counting those that caches serve
  MOST_BYTES_PER_THREAD = 256, // twice that if threads are few
  FEW_THREADS = 1 << 16,       // half that for a large tile, whose sums take registers too
  LARGE_TILE = 16,
  SLOW_WORDS = 32, // of divisions and square roots, to be batched
  FEW_SUMS = 4,
  MOST_WAITING_TERMS = 32,
  TURNS_OF_ARITHMETIC = 16,
  SHORT_STRIDE = 4,
  MOST_TURNS = 128,
  MOST_TURNS_BY_DATA = 32,
  MOST_BYTES_BY_DATA = 384,
  MOST_OPS = 1500,
};

typedef struct Unrolling {
  Indices *in;
  Op loop;
  const Atom *progress;
  int turns;
  int width;   // the turns that one wide load serves
  Form offset; // to align to `width`: the element that the walk starts at
  bool aligns;
  int64_t bytes; // that a turn loads
  bool gathers;
  bool walks_alone; // along a row of its own, so it should take a cache line at a time
} Unrolling;

// Splits an address into what it moves by for each unit of the counter, and where it starts.
static Form pace_of(const Unrolling *u, Form address, Form *start) {
  return divide_form(&u->in->algebra, address, atom_form(&u->in->algebra, u->progress), start);
}

// Notes a load that steps through its array an element at a time. All threads' own walks must be
// aligned by one shift.
static void note_walk(Unrolling *u, const Access *load, Form start, bool *is_alignable) {
  u->width = MAX(u->width, (int)(WIDEST_ACCESS / load->bytes));
  u->walks_alone |= form_varies(start) & 1;
  if (!form_varies(start) || residue_of(u->in, start, WIDEST_ACCESS) >= 0)
    return;
  Form offset;
  *is_alignable &= place_in_piece(u->in, load, start, WIDEST_ACCESS, &offset) &&
                   is_known_before(offset, u->loop) && (!u->aligns || offset.sum == u->offset.sum);
  if (!u->aligns)
    u->offset = offset;
  u->aligns = true;
}

// What a turn loads, in bytes.
typedef struct Traffic {
  int64_t all;
  int64_t fresh;   // what differs between threads
  int64_t streams; // the same without neighbours' elements: one for each array and copy
  int64_t widest;  // of the loads, once they are merged
  int64_t copies;  // in the tile
} Traffic;

static Traffic note_loads(Unrolling *u, bool *is_alignable) {
  Variant *v = u->in->v;
  const Tuning *chosen = &v->c->chosen;
  int64_t width = MAX(1, chosen->tile[0]),
          copies = width * MAX(1, chosen->tile[1]) * MAX(1, chosen->repeats);
  Traffic traffic = {.widest = 4, .copies = copies};
  Map seen = {.arena = v->arena};
  EACH (load, accesses_in(u->in, u->loop)) {
    Form start, pace = pace_of(u, load->address, &start);
    if (load->is_store || load->space != SPACE_GLOBAL || !(form_varies(load->address) & WITH_LOOP))
      continue;
    bool walks = same_form(pace, CONSTANT_FORM(load->bytes));
    traffic.all += load->bytes;
    u->gathers |= is_gathered(load->address);
    if (form_varies(load->address) & ~WITH_LOOP) {
      traffic.fresh += load->bytes;
      traffic.streams += map_get(&seen, load->base.ptr) ? 0 : load->bytes * copies;
      traffic.widest =
          MAX(traffic.widest, walks ? WIDEST_ACCESS : MIN(WIDEST_ACCESS, load->bytes * width));
      map_set(&seen, load->base.ptr, u);
    }
    if (walks && is_constant(operand(u->loop, 2), 1) && load->bytes < WIDEST_ACCESS &&
        !map_get(&seen, start.sum))
      note_walk(u, load, start, is_alignable);
    map_set(&seen, start.sum, u);
  }
  traffic.streams = MIN(traffic.streams, traffic.fresh);
  return traffic;
}

// Turns overlap their arithmetic too, which matters where it is slow or all threads load the same.
static int turns_for_arithmetic(int slow, const Traffic *traffic) {
  if (!slow && traffic->copies >= LARGE_TILE) // which leaves few threads to take turns
    return SHORT_STRIDE;
  return slow ? SLOW_WORDS / slow : traffic->all && !traffic->fresh ? TURNS_OF_ARITHMETIC : 1;
}

static bool needs_more_loads(const Unrolling *u, const Traffic *traffic) {
  Variant *v = u->in->v;
  const char *threads = thread_count(v);
  bool may_take_more =
      traffic->all > traffic->fresh ||
      prefer(v, "%s <= %d", threads, FEW_THREADS >> (traffic->copies >= LARGE_TILE));
  return 2L * u->turns * traffic->all <= (int64_t)MOST_BYTES_PER_THREAD * (1 + may_take_more) &&
         (u->turns * traffic->fresh < (u->walks_alone ? LINE_BYTES : SECTOR_BYTES) ||
          prefer(v, "%s < %ld", threads,
                 LOADS_IN_FLIGHT * traffic->widest / (u->turns * traffic->streams)));
}

// Turns that do not fill a stride run one at a time, so a stride must be short against the loop.
static bool has_turns_for(const Unrolling *u, int turns) {
  Indices *in = u->in;
  Form end = exact_form_of(in, operand(u->loop, 1)), step = exact_form_of(in, operand(u->loop, 2));
  Form first = exact_form_of(in, operand(u->loop, 0));
  Form span = is_invariant(first) ? subtract_forms(&in->algebra, end, first) : end;
  // Where the data sets the length, it is often short, and a small launch has nothing to hide.
  if (form_varies(span) & WITH_DATA)
    return (u->walks_alone || u->gathers) && turns <= MOST_TURNS_BY_DATA &&
           turns * u->bytes <= MOST_BYTES_BY_DATA && is_large_launch(in->v, FEW_THREADS);
  Point middle = middle_of_launch(in->v);
  Form length = subtract_forms(&in->algebra, end, first);
  if (!is_invariant(span) && is_predictable(length) && !(form_varies(length) & WITH_LOOP))
    return sample_form(length, &middle) / turns >= sample_form(step, &middle);
  return !is_invariant(span) || !is_invariant(step) ||
         prefer(in->v, "%s >= %d * (%s)", form_text(in->v->arena, span), turns,
                form_text(in->v->arena, step));
}

static void plan_turns(Unrolling *u) {
  Variant *v = u->in->v;
  bool is_alignable = true;
  Traffic traffic = note_loads(u, &is_alignable);
  u->bytes = traffic.all;
  // Lanes that exchange values must stay in step.
  bool is_staged = has_attr(v->entry, "kernel.stages_rows") && runs_in_whole_warps(u->in, u->loop);
  u->aligns &= is_alignable && !is_staged && !(effects_within(u->loop) & WARP);
  int most = (int)MIN(MOST_TURNS, MOST_OPS / ops_in(v->arena, u->loop, nullptr).count);
  int slow = slow_words_in(v->arena, u->loop);
  if (slow && traffic.fresh && !u->walks_alone) // all its loads will come first, and take registers
    most = MIN(most, SHORT_STRIDE);
  // Each turn's terms for all sums wait in registers for a batch of divisions.
  if (slow && result_count(u->loop) > FEW_SUMS)
    most = MIN(most, MAX(1, MOST_WAITING_TERMS / result_count(u->loop)));
  int wanted = turns_for_arithmetic(slow, &traffic);
  u->turns = u->width <= MAX(most, 4) && has_turns_for(u, u->width) ? u->width : 1;
  while (2 * u->turns <= most &&
         (u->turns < wanted || (traffic.streams && needs_more_loads(u, &traffic))) &&
         has_turns_for(u, 2 * u->turns))
    u->turns *= 2;
  if (v->c->options.tuning.turns && traffic.all)
    u->turns = v->c->options.tuning.turns;
  u->aligns &= u->turns >= u->width;
}

static Values build_turns(Builder *b, Op loop, Value first, Value end, Value step, int turns,
                          Values carried) {
  Op part = build_for(b, first, end, muli(b, step, index_constant(b, turns)), carried);
  forbid_unrolling(b, part);
  Builder inside = builder_in(b, part, 0);
  Values arguments = arguments_of(b->arena, inside.block);
  carried = (Values){arguments.items + 1, arguments.count - 1};
  for (int turn = 0; turn < turns; turn++) {
    Value counter =
        addi(&inside, arguments.items[0], muli(&inside, step, index_constant(&inside, turn)));
    carried =
        clone_turn(&inside, loop, resize(&inside, counter, type_of(operand(loop, 0))), carried);
  }
  yield(&inside, carried);
  return results_of(b->arena, part);
}

static void rewrite_loop(Unrolling *u) {
  Indices *in = u->in;
  Builder b = builder_before(in->v->arena, u->loop);
  Type index = index_type(&b);
  Value first = resize(&b, operand(u->loop, 0), index),
        end = resize(&b, operand(u->loop, 1), index);
  Value step = resize(&b, operand(u->loop, 2), index), one = index_constant(&b, 1);
  Values carried = operands_from(b.arena, u->loop, 3);
  if (u->aligns) {
    Value ahead = andi(&b, build_form(in, &b, scale_form(&in->algebra, u->offset, -1)),
                       index_constant(&b, u->width - 1));
    Value aligned = addi(&b, first, ahead);
    carried =
        build_turns(&b, u->loop, first, binary(&b, "arith.minsi", aligned, end), step, 1, carried);
    first = aligned;
  }
  Form span = subtract_forms(&in->algebra, form_of(in, end), form_of(in, first));
  // What is left over goes through shorter strides, so that few turns run alone.
  for (int turns = u->turns, earlier = 0; !SAME(first, end);
       turns = turns > SHORT_STRIDE * 2 ? MAX(SHORT_STRIDE, MIN(u->width, turns / 2)) : 1) {
    Value rest = end;
    if (turns > 1 &&
        !(is_constant(step, 1) && is_invariant(span) && earlier % turns == 0 &&
          guard(in->v, "%s %% %d == 0", grouped(b.arena, form_text(b.arena, span)), turns))) {
      Value stride = muli(&b, step, index_constant(&b, turns));
      Value reach = binary(&b, "arith.maxsi", addi(&b, subi(&b, end, first), subi(&b, step, one)),
                           index_constant(&b, 0));
      rest = addi(&b, first, muli(&b, binary(&b, "arith.divui", reach, stride), stride));
    }
    // Where LLVM sees that there is a turn, ptxas keeps no registers for a way round the loop.
    bool has_turn = SAME(rest, end) && is_constant(first, 0) && is_invariant(span) && span.sum &&
                    guard(in->v, "%s >= 1", form_text(b.arena, span));
    carried = build_turns(&b, u->loop, first, has_turn ? binary(&b, "arith.maxsi", end, one) : rest,
                          step, turns, carried);
    first = rest;
    earlier = earlier % turns == 0 ? turns : 1; // which divides the turns that are done
  }
  for (int i = 0; i < carried.count; i++)
    replace_uses(result(u->loop, i), carried.items[i]);
}

// The new bounds are sums of the old ones.
static bool is_far_from_overflow(Indices *in, Value bound) {
  enum { BITS = 48 };
  Fact fact = fact_of(in, bound);
  if (range_fits(fact.range, BITS) || value_fits(in, bound, 32))
    return true;
  const char *magnitude = value_magnitude(in, fact);
  return magnitude && guard(in->v, "%s <= %ld", magnitude, range_of_bits(BITS).high);
}

static bool can_unroll(Indices *in, Op loop) {
  if (!is_innermost_loop(loop) || has_attr(loop, "unsignedCmp") ||
      has_attr(loop, "loop_annotation") || !is_analysed(type_of(operand(loop, 0))) ||
      effects_within(loop) & (BARRIER | OPAQUE | VISIBLE))
    return false;
  for (int bound = 0; bound < 3; bound++)
    if (!is_far_from_overflow(in, operand(loop, bound)))
      return false;
  return true;
}

static Status unroll(Variant *v) {
  Indices in = analyse_indices(v);
  Ops spent = {};
  EACH (loop, ops_in(v->arena, v->entry, "scf.for")) {
    if (!can_unroll(&in, *loop))
      continue;
    Unrolling u = {&in, *loop, progress_of(&in, *loop), .width = 1};
    if (u.progress)
      plan_turns(&u);
    v->c->chosen.turns = MAX(v->c->chosen.turns, u.turns);
    if (u.turns <= 1)
      continue;
    explain(v->c, *loop, "this loop takes %d turns at a time%s", u.turns,
            u.aligns ? ", from an aligned element on" : "");
    if (u.walks_alone)
      set_attr(v->entry, "kernel.loads_early", mlirUnitAttrGet(v->c->context));
    rewrite_loop(&u);
    PUSH(v->arena, spent, *loop);
  }
  EACH (loop, spent)
    erase_op(*loop);
  return OK;
}

Status unroll_long_loops(Compilation *c, Op entry) { return run_on_tuned(c, entry, unroll); }
