#include "lowering/decide/row_alignment.h"

enum { LINES_IN_LONG_ROW = 12 };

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

void skew_even_rows(const Workload *work, const Access *access, int width, Plan *plan) {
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

bool skew_each_row(const Workload *work, const Access *access, int width, bool shears, Plan *plan) {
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

bool has_rows_of_whole_lines(const Workload *work, const Access *access) {
  Indices *in = work->in;
  Form pitch = pitch_along(in, row_start(in, access->address), 1);
  return !is_invariant(pitch) ||
         prefer(in->v, "(%s) %% %d == 0", form_text(in->v->arena, pitch), LINE_BYTES);
}
