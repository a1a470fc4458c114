#include "lowering/decide/row_alignment.h"

#include "lowering/decide/access_patterns.h"

enum { LINES_IN_LONG_ROW = 12, SHORTEST_SKEWED_ROW = 192, SHEARED_WIDTH = 4 };

// Where the row of an access starts: its address without x, and without clamps.
static Form row_start(Indices *in, Form address) {
  Form start = CONSTANT_FORM(address.constant);
  EACH (term, terms_of(address)) {
    bool is_kept = true;
    EACH_FACTOR (factor, term)
      is_kept &= !(factor->kind == GLOBAL_ID && factor->axis == 0) &&
                 !(factor->kind >= QUOTIENT && factor->varies & 1);
    if (is_kept)
      start = add_forms(&in->algebra, start, term_form(&in->algebra, term));
  }
  return start;
}

static int64_t row_residue(const Workload *work, const Access *access, int width) {
  return residue_of(work->in, row_start(work->in, access->address),
                    MIN(WIDEST_ACCESS, width * access->bytes));
}

bool has_even_rows(const Workload *work, const Access *access, int width) {
  return row_residue(work, access, width) >= 0;
}

bool mostly_even_rows(const Workload *work, int width) {
  int lead = 0;
  EACH (access, work->accesses)
    lead += has_even_rows(work, access, width) ? 1 : -1;
  return lead > 0;
}

static void skew_even_rows(const Workload *work, const Access *access, int width, Plan *plan) {
  if (stride_along(access, work->middle, GLOBAL_ID, 0) == access->bytes)
    plan->skew = CONSTANT_FORM(row_residue(work, access, width) / access->bytes);
}

Form pitch_along(Indices *in, Form form, int axis) {
  Form id = atom_form(&in->algebra, id_atom(in, GLOBAL_ID, axis));
  return divide_form(&in->algebra, form, id, &(Form){});
}

static bool has_one_pitch(Indices *in, Form form) {
  return is_invariant(pitch_along(in, form, 1)) && is_invariant(pitch_along(in, form, 2)) &&
         !mentions(form, QUOTIENT);
}

static bool skew_each_row(const Workload *work, const Access *access, int width, bool shears,
                          Plan *plan) {
  Indices *in = work->in;
  // A long row is aligned to cache lines, since two blocks that share one write it slowly.
  int in_line = MAX(width, (int)(LINE_BYTES / access->bytes));
  int unit = !shears && prefer(in->v, "%s >= %d", in->v->grid[0], LINES_IN_LONG_ROW * in_line)
                 ? in_line
                 : width;
  int64_t stride = stride_along(access, work->middle, GLOBAL_ID, 0) / access->bytes;
  Form start = row_start(in, access->address), place, rest;
  if (stride < 1 || (unit & (unit - 1)) || !is_geometric(start) ||
      !place_in_piece(in, access, start, MIN(WIDEST_ACCESS, unit * access->bytes), &place))
    return false;
  // With interleaved channels, it takes whole pixels to shift.
  Form skew = divide_form(&in->algebra, (Form){place.sum}, CONSTANT_FORM(stride), &rest);
  if (rest.sum || (shears && !has_one_pitch(in, skew)) ||
      !guard(in->v, "%s >= %d", in->v->grid[0], unit))
    return false;
  int64_t period = stride * unit;
  plan->skew = plus_constant(skew, (place.constant % period + period) % period / stride);
  plan->skew_unit = unit;
  plan->is_sheared = shears;
  return true;
}

bool has_short_rows(const Workload *work) {
  Variant *v = work->in->v;
  return !v->c->options.tuning.tile[0] && !prefer(v, "%s >= %d", v->grid[0], SHORTEST_SKEWED_ROW);
}

// A skewed tile shares no loads between rows, and the wider the elements, the less it merges.
static bool gains_by_skew(const Workload *work, const Access *leader) {
  Tile one = {GLOBAL_ID, {1, 1, 1}, 1}, rows = {GLOBAL_ID, {1, 4, 1}, 1};
  return leader->bytes <= 2 ||
         (work->accesses.count <= MOST_SKEWED_ACCESSES &&
          (leader->bytes <= 4 ||
           cost_of(work, &rows, false).accesses > 0.9 * cost_of(work, &one, false).accesses));
}

static bool may_skew(const Workload *work, int width) {
  return width > 1 && !work->has_loop && !is_crosswise(work) && !(work->sum_axes & 1) &&
         !has_short_rows(work);
}

bool align_tiles(const Workload *work, const Access *leader, int width, Plan *plan) {
  if (width & (width - 1))
    return false;
  if (has_even_rows(work, leader, width)) {
    skew_even_rows(work, leader, width, plan);
    return true;
  }
  return may_skew(work, width) && gains_by_skew(work, leader) &&
         skew_each_row(work, leader, width, false, plan);
}

// With narrower elements the rows would lie too far apart, and wider ones gain too little.
bool shear_tiles(const Workload *work, const Access *leader, int width, Plan *plan) {
  return leader && leader->bytes * width == WIDEST_ACCESS && width == SHEARED_WIDTH &&
         !has_even_rows(work, leader, width) && may_skew(work, width) &&
         work->accesses.count > FEW_ACCESSES && !work->has_atomics && !has_patchy_store(work) &&
         skew_each_row(work, leader, width, true, plan);
}

bool has_rows_of_whole_lines(const Workload *work, const Access *access) {
  Indices *in = work->in;
  Form pitch = pitch_along(in, row_start(in, access->address), 1);
  return !is_invariant(pitch) ||
         prefer(in->v, "(%s) %% %d == 0", form_text(in->v->arena, pitch), LINE_BYTES);
}
