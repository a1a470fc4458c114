#include "lowering/decide/tile_cost.h"

#include "dialects/effects.h"
#include "lowering/optimize/batch_divisions.h"

#include <stdlib.h>

enum {
  TURNS_PER_LOOP = 64, // a guess
  TURNS_UNROLLED = 4,  // whose accesses can merge
  SCATTER_PENALTY = 4, // for an access that takes a sector for each thread of a warp
  L2_PENALTY = 2,      // for 16 bytes from there, against an access that L1 serves
  ROWS_PER_BLOCK = 8,
  X_AND_Y = 3,
  MOST_OPS = 16000, // in all copies together, to bound the time to compile
};

// A loop's turns agree if its bounds do, or if only its start moves along with the thread.
static unsigned disagreement(Indices *in, Op loop, AtomKind kind) {
  if (!is_op(loop, "scf.for") || !is_analysed(type_of(operand(loop, 0))))
    return WITH_ANYTHING;
  unsigned varies = 0;
  for (int bound = 0; bound < 3; bound++)
    EACH (term, terms_of(form_of(in, operand(loop, bound))))
      EACH_FACTOR (factor, term) {
        bool is_other_id =
            factor->kind >= GLOBAL_ID && factor->kind <= BLOCK_ID && factor->kind != kind;
        bool is_lag =
            bound == 0 && factor->kind == kind && !term->factors[1] && term->coefficient > 0;
        varies |= is_other_id || is_lag ? 0 : factor->varies;
      }
  return varies & ~WITH_LOOP;
}

static void note_loop(Workload *work, Op loop, AtomKind kind) {
  Builder b = builder_before(work->in->v->arena, loop);
  int words = 0;
  for (int i = 0; i < result_count(loop); i++) {
    Type type = type_of(result(loop, i));
    words += IS_NULL(llvm_type_of(&b, type)) ? 1 : (int)((layout_of(&b, type).size + 3) / 4);
  }
  work->has_loop = true;
  EACH (branch, ops_in(b.arena, loop, "scf.if"))
    if (is_op(defining_op(operand(*branch, 0)), "arith.cmpf") && slow_words_in(b.arena, *branch))
      work->cutoff = *branch;
  work->carried_words = MAX(work->carried_words, words);
  unsigned axes = disagreement(work->in, loop, kind);
  if (axes && !work->unshared_loops)
    work->unshared_loop = loop;
  work->unshared_loops |= axes;
}

// A quotient that grows large splits an index in two instead.
static bool wraps_round(Form address, const Point *middle) {
  EACH (term, terms_of(address))
    EACH_FACTOR (factor, term)
      if (factor->kind == QUOTIENT && factor->right.sum && is_geometric(factor->left) &&
          sample_form(factor->left, middle) / 2 < sample_form(factor->right, middle))
        return true;
  return false;
}

static unsigned divided_axes(Form address) {
  unsigned axes = 0;
  EACH (term, terms_of(address))
    EACH_FACTOR (factor, term)
      axes |= factor->kind == QUOTIENT && factor->right.sum ? factor->varies : 0;
  return axes;
}

static bool is_index_choice(Indices *in, Op select) {
  Form first = form_of(in, operand(select, 1)), second = form_of(in, operand(select, 2));
  unsigned varies = form_varies(first) | form_varies(second);
  return is_predictable(first) && is_predictable(second) && varies && varies <= ALL_AXES;
}

Workload workload_of(Indices *in, AtomKind kind) {
  Variant *v = in->v;
  Workload work = {in, .middle = middle_of_launch(v),
                   .slow_words = slow_words_in(v->arena, v->entry)};
  EACH (access, accesses_in(in, v->entry))
    if (access->space == SPACE_GLOBAL || access->space == SPACE_SHARED) {
      PUSH(v->arena, work.accesses, *access);
      work.wraps |= wraps_round(access->address, &work.middle);
      work.divided_axes |= divided_axes(access->address) & ~X_AND_Y & ALL_AXES;
      work.has_clamp |=
          mentions(access->address, MINIMUM) || mentions(access->address, MAXIMUM) || work.wraps;
    }
  EACH (op, ops_in(v->arena, v->entry, nullptr)) {
    work.op_count++;
    if (IS_ONE_OF(*op, "scf.for", "scf.while"))
      note_loop(&work, *op, kind);
    if (effects_of(*op) & ALLOCATES)
      work.allocation = *op;
    if (is_op(*op, "llvm.atomicrmw")) {
      unsigned varies = value_varies(in, operand(*op, 0));
      work.has_atomics = true;
      Access target = access_through(in, *op, operand(*op, 0), type_of(result(*op, 0)), true);
      work.adds_to_rows |=
          varies & WITH_DATA && stride_along(&target, work.middle, kind, 0) == target.bytes;
      work.sum_axes |= varies <= ALL_AXES && (varies & X_AND_Y) != X_AND_Y ? varies : 0;
    }
    work.has_clamp |= effects_of(*op) == VISIBLE && !is_decision(*op);
    // A choice between two indices is a clamp too.
    if (is_op(*op, "arith.select") && integer_bits(type_of(result(*op, 0))) >= 32 &&
        is_analysed(type_of(result(*op, 0))))
      work.has_clamp |= is_index_choice(in, *op);
  }
  return work;
}

double weight_of(const Access *access) {
  double weight = 1;
  for (int depth = 0; depth < MIN(access->loop_depth, 3); depth++)
    weight *= TURNS_PER_LOOP;
  return weight;
}

// Whether `key` is new to `seen`.
static bool is_first(Map *seen, uint64_t key) {
  const void *slot = (const void *)(uintptr_t)(key * 2 + 1); // NOLINT(performance-no-int-to-ptr)
  bool is_new = !map_get(seen, slot);
  map_set(seen, slot, slot);
  return is_new;
}

static Point point_of_copy(const Workload *work, const Tile *tile, int copy) {
  Point point = work->middle;
  for (int axis = 0; axis < 3; copy /= tile->size[axis++])
    point.ids[tile->kind][axis] += copy % tile->size[axis];
  point.ids[tile->kind][0] += (int64_t)copy * WARP_THREADS * tile->size[0];
  return point;
}

// The rows that a block brings from L2, for each of its rows of threads. Those that neighbours
// along y load too come from L1 after the first time.
static double rows_fetched(const Workload *work, const Tile *tile, Arena *scratch) {
  Map rows = {.arena = scratch};
  double total = 0;
  EACH (access, work->accesses) {
    unsigned varies = form_varies(access->address);
    if (access->space != SPACE_GLOBAL || !(varies & 1) || (access->loop_depth && !(varies & 6)))
      continue;
    for (int i = 0; i < tile->size[1] * ROWS_PER_BLOCK * tile->size[2]; i++) {
      Point point = work->middle;
      point.ids[GLOBAL_ID][1] += i / tile->size[2];
      point.ids[GLOBAL_ID][2] += i % tile->size[2];
      uint64_t address = (uint64_t)sample_form(access->address, &point);
      if (is_first(&rows, (address + LINE_BYTES / 2) / LINE_BYTES * 2 + access->is_store))
        total += weight_of(access) * (double)access->bytes / WIDEST_ACCESS;
    }
  }
  return total / (tile->size[1] * ROWS_PER_BLOCK * tile->size[2]);
}

Cost cost_of(const Workload *work, const Tile *tile, bool is_aligned) {
  Arena scratch = {};
  Map pieces = {.arena = &scratch}, elements = {.arena = &scratch};
  int copies = copies_in(tile);
  double total = 0, bytes_outside = 0, bytes_inside = 0;
  EACH (access, work->accesses) {
    int turns = access->loop_depth ? TURNS_UNROLLED : 1;
    int64_t lane_stride =
        stride_along(access, work->middle, tile->kind == GLOBAL_ID ? GLOBAL_ID : THREAD_ID, 0);
    double each =
        weight_of(access) / turns * (llabs(lane_stride) > 2L * SECTOR_BYTES ? SCATTER_PENALTY : 1);
    for (int i = 0; i < copies * turns; i++) {
      Point point = point_of_copy(work, tile, i / turns);
      point.turn = i % turns;
      uint64_t address = (uint64_t)sample_form(access->address, &point);
      // Accesses merge only within a block of code.
      uint64_t place = (uint64_t)access->loop_depth * 2 + access->is_store;
      if (access->space == SPACE_SHARED) // which each turn fills anew
        address += (uint64_t)point.turn << 32;
      bool is_wide = is_aligned && access->space == SPACE_GLOBAL;
      if (is_first(&pieces,
                   (is_wide ? address / WIDEST_ACCESS * WIDEST_ACCESS : address) * 16 + place))
        total += each;
      if (!access->is_store && point.turn == 0 && is_first(&elements, address * 16 + place))
        *(access->loop_depth ? &bytes_inside : &bytes_outside) +=
            (double)MAX(access->bytes, 2); // bytes get unpacked
    }
  }
  total /= copies;
  if (tile->kind == GLOBAL_ID)
    total += L2_PENALTY * rows_fetched(work, tile, &scratch);
  arena_free(&scratch);
  return (Cost){total,
                (int)MAX(bytes_outside / 4, bytes_inside / 4 + work->carried_words * copies)};
}

bool is_affordable(const Workload *work, const Tile *tile, Cost cost, int most_words) {
  int copies = copies_in(tile);
  return copies <= MAX_COPIES && work->op_count * copies <= MOST_OPS &&
         cost.live_words <= most_words;
}

int copies_in(const Tile *tile) {
  return tile->size[0] * tile->size[1] * tile->size[2] * tile->repeats;
}
