// Requires: accesses are lowered.
// Ensures:  a tuned variant whose threads stand alone reads only `gpu.global_id`, over a grid of
//           one-thread blocks, so kopt is free to choose its geometry. One whose threads work
//           together has a fixed block size, and reads only thread and block ids. A linear id that
//           the kernel takes apart by division has become several axes.
// Before:   %i = block_id x * block_dim x + thread_id x; %a[%i / %n, %i % %n]
// After:    %a[global_id y, global_id x]
//           {kernel.grid = ["arg1", "ceildiv(grid.x * block.x, arg1)"]}
#include "lowering/optimize/find_coordinates.h"

#include "lowering/analysis/freedom.h"
#include "lowering/optimize/reindex.h"
#include "lowering/optimize/simplify_indices.h"

// Shorter rows would leave most of a warp idle.
enum { SHORTEST_ROW = 24 };

static int64_t fix_block_size(Variant *v, int axis) {
  int64_t size = peek(v, "%s", v->block[axis]);
  const char *number = format(v->arena, "%ld", size);
  if (!equal(v->block[axis], number))
    require(v, "%s == %s", v->block[axis], number);
  v->block[axis] = number;
  return size;
}

static void expand_global_id(Variant *v, Builder *b, int axis) {
  Ops reads = reads_of(v, "gpu.global_id", axis);
  Value first = muli(b, gpu_id(b, "gpu.block_id", axis), launch_value(v, b, v->block[axis]));
  replace_reads(reads, addi(b, first, gpu_id(b, "gpu.thread_id", axis)));
}

static void replace_counts(Variant *v, Builder *b, int axis) {
  Ops blocks = reads_of(v, "gpu.grid_dim", axis), threads = reads_of(v, "gpu.block_dim", axis);
  if (blocks.count)
    replace_reads(blocks, launch_value(v, b, v->grid[axis]));
  if (threads.count)
    replace_reads(threads, index_constant(b, fix_block_size(v, axis)));
}

static void use_global_id(Variant *v, Builder *b, int axis) {
  Ops threads = reads_of(v, "gpu.thread_id", axis), blocks = reads_of(v, "gpu.block_id", axis);
  if (threads.count || blocks.count) {
    Value id = gpu_id(b, "gpu.global_id", axis), size = index_constant(b, fix_block_size(v, axis));
    replace_reads(threads, binary(b, "arith.remui", id, size));
    replace_reads(blocks, is_constant(size, 1) ? id : binary(b, "arith.divui", id, size));
  }
  v->grid[axis] = id_count(v, GLOBAL_ID, axis);
  v->block[axis] = "1";
}

typedef struct Division {
  Op op;
  Form divisor;
} Division;
typedef LIST(Division) Divisions;

// The divisions of the id by a positive invariant, with the smallest divisor first.
static Divisions divisions_of(Indices *in, AtomKind kind, int axis) {
  Divisions found = {};
  EACH (op, ops_in(in->v->arena, in->v->entry, nullptr)) {
    if (!IS_ONE_OF(*op, "arith.divui", "arith.divsi", "arith.floordivsi", "arith.remui",
                   "arith.remsi") ||
        !is_analysed(type_of(result(*op, 0))))
      continue;
    const Atom *dividend = as_atom(exact_form_of(in, operand(*op, 0)));
    Form divisor = exact_form_of(in, operand(*op, 1));
    if (!dividend || dividend->kind != kind || dividend->axis != axis || !is_invariant(divisor) ||
        !form_is_nonnegative(in, plus_constant(divisor, -1)))
      continue;
    PUSH(in->v->arena, found, {*op, divisor});
    if (sample_form(divisor, nullptr) < sample_form(found.items[0].divisor, nullptr)) {
      found.items[found.count - 1] = found.items[0];
      found.items[0] = (Division){*op, divisor};
    }
  }
  return found;
}

// With id = row * length + column, id / (length * k) is row / k.
static void replace_division(Indices *in, Division division, Form length, Value row, Value column) {
  Form rest, rows = divide_form(&in->algebra, division.divisor, length, &rest);
  bool is_whole = same_form(division.divisor, length);
  if (!is_whole && !same_form(rest, CONSTANT_FORM(0)))
    return;
  Builder b = builder_before(in->v->arena, division.op);
  bool is_remainder = IS_ONE_OF(division.op, "arith.remui", "arith.remsi");
  Value value = is_remainder ? column : row;
  if (!is_whole)
    value = binary(&b, is_remainder ? "arith.remui" : "arith.divui", row, build_form(in, &b, rows));
  if (!is_whole && is_remainder)
    value = addi(&b, muli(&b, value, build_form(in, &b, length)), column);
  replace_uses(result(division.op, 0), resize(&b, value, type_of(result(division.op, 0))));
}

// Returns the new axis, which counts the rows, or -1. The test of the split that made an axis of
// rows also stops the threads that splitting it again adds.
static int split_axis(Variant *v, AtomKind kind, int axis, bool is_rows) {
  Indices in = analyse_indices(v);
  Divisions divisions = divisions_of(&in, kind, axis);
  if (divisions.count == 0)
    return -1;
  Form length = divisions.items[0].divisor;
  const char *columns = form_text(v->arena, length), *extent = v->grid[axis];
  // An id that hardly exceeds the divisor is only being wrapped round.
  if (kind == GLOBAL_ID && !prefer(v, "2 * %s <= %s", grouped(v->arena, columns), extent))
    return -1;
  if (kind == GLOBAL_ID && axis == 0 && !prefer(v, "%s >= %d", columns, SHORTEST_ROW))
    return -1;
  int new_axis = spare_axis(v, kind);
  if (new_axis < 0 || (kind == BLOCK_ID && !guard(v, "(%s) %% (%s) == 0", extent, columns)))
    return -1;

  Ops reads = reads_of(v, id_op_name(kind), axis);
  Builder b = builder_at_entry(v);
  Value column = gpu_id(&b, id_op_name(kind), axis), row = gpu_id(&b, id_op_name(kind), new_axis);
  Value linear = addi(&b, muli(&b, row, build_form(&in, &b, length)), column);
  EACH (division, divisions)
    replace_division(&in, *division, length, row, column);
  replace_reads(reads, linear);
  if (kind == GLOBAL_ID && !is_rows)
    run_only_if(&b, cmpi(&b, SLT, linear, launch_value(v, &b, extent)));
  v->grid[axis] = columns;
  v->grid[new_axis] = format(v->arena, "ceildiv(%s, %s)", extent, columns);
  explain(v->c, divisions.items[0].op,
          "no division here: the launch has an axis for each of its results");
  simplify_entry(v);
  return new_axis;
}

// Both the rows and what is left of the axis may be split again.
static void split_repeatedly(Variant *v, AtomKind kind, int axis, bool is_rows) {
  // A block id cannot be split under a global id that counts on it.
  if (!reads_of(v, id_op_name(kind), axis).count ||
      (kind == BLOCK_ID && reads_of(v, "gpu.global_id", axis).count))
    return;
  int rows = split_axis(v, kind, axis, is_rows);
  if (rows < 0)
    return;
  split_repeatedly(v, kind, rows, true);
  split_repeatedly(v, kind, axis, false);
}

static void split_axes(Variant *v, AtomKind kind) {
  for (int axis = 0; axis < 3; axis++)
    split_repeatedly(v, kind, axis, false);
}

void split_linear_ids(Variant *v) { split_axes(v, GLOBAL_ID); }

// Each logical thread needs memory of its own, which an alloca is known to give.
static void allocate_private_buffers(Variant *v, Builder *b) {
  int first = parameter_count(v->entry) + workgroup_buffer_count(v->entry);
  for (int i = argument_count(b->block) - 1; i >= first; i--) {
    Value buffer = argument(b->block, i);
    replace_uses(
        buffer,
        build_value(b, (OpSpec){"memref.alloca", .results = TYPES(type_of(buffer)),
                                .attrs = ATTRS({"operandSegmentSizes", I32_ARRAY(b, 0, 0)})}));
    mlirBlockEraseArgument(b->block, (unsigned)i);
  }
  set_attr(v->entry, "private_attrib_attrs", (Attr){});
}

static Status find(Variant *v) {
  Constraint constraint = constraint_of(v->arena, v->entry);
  for (int axis = 0; constraint.freedom != FREE && axis < 3; axis++)
    fix_block_size(v, axis);
  if (constraint.freedom == FIXED)
    return decline(v->c, constraint.op, "threads keep the launch's geometry: %s",
                   constraint.reason);
  Builder b = builder_at_entry(v);
  allocate_private_buffers(v, &b);
  for (int axis = 0; axis < 3; axis++) {
    replace_counts(v, &b, axis);
    if (constraint.freedom != FREE)
      expand_global_id(v, &b, axis);
  }
  simplify_entry(v);
  split_axes(v, BLOCK_ID);
  if (constraint.freedom != FREE)
    return OK;
  b = builder_at_entry(v);
  for (int axis = 0; axis < 3; axis++)
    use_global_id(v, &b, axis);
  simplify_entry(v);
  split_linear_ids(v);
  return OK;
}

Status find_coordinates(Compilation *c, Op entry) { return run_on_tuned(c, entry, find); }
