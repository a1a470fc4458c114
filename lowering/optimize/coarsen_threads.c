// Requires: coordinates are found.
// Ensures:  one physical thread runs a tile of logical ones in lockstep, in blocks of a shape that
//           coalesces. Since threads do not race, that is right even if arguments overlap.
// Before:   if (x < n) y[x] = a[x]
// After:    if (4*x < n) { load a[4*x] .. a[4*x + 3]; store y[4*x] .. y[4*x + 3] },
//           where n % 4 == 0
#include "dialects/effects.h"
#include "lowering/analysis/freedom.h"
#include "lowering/decide/row_alignment.h"
#include "lowering/optimize/edge_tiles.h"
#include "lowering/optimize/lockstep.h"
#include "lowering/optimize/reindex.h"
#include "lowering/optimize/tile_test.h"

#include <string.h>

enum { FIRST_TILES = 16 }; // along each axis

static void orient(Variant *v) {
  Indices in = analyse_indices(v);
  int order[3];
  order_axes(&in, order);
  if (order[0] != 0)
    explain(v->c, v->entry,
            "%c runs across a warp, since neighbours along it lie closest in memory",
            axis_name(order[0]));
  for (int axis = 0; axis < 2; axis++) {
    int from = order[axis];
    if (from == axis)
      continue;
    swap_axes(v, axis, from);
    for (int later = axis + 1; later < 3; later++)
      order[later] = order[later] == axis ? from : order[later];
  }
  erase_dead_ops(v->arena, v->entry);
}

static int span_along(const Plan *plan, int axis) {
  const Tile *tile = &plan->tile;
  return tile->size[axis] * (tile->kind == GLOBAL_ID ? plan->block[axis] : 1) *
         (axis ? 1 : tile->repeats);
}

// The threads that the first tile of a row passes over. Any number gives the right result.
static Value threads_passed(Indices *in, Builder *b, const Plan *plan) {
  Value last = index_constant(b, plan->skew_unit - 1);
  Value passed = build_form(in, b, scale_form(&in->algebra, plan->skew, -1));
  if (!plan->is_sheared)
    return andi(b, passed, last);
  // That of the tile's first row, and a constant for each other. The constants lie as close as they
  // can: where a row's pitch leaves 3 over, the next row shifts one element forth, not three back.
  Value shear = index_constant(b, plan->skew_unit / 2 - 1);
  passed = subi(b, passed, index_constant(b, plan->skew_unit / 2));
  for (int axis = 1; axis < 3; axis++) {
    Form pitch = pitch_along(in, plan->skew, axis);
    Value row = digit(b, gpu_id(b, "gpu.global_id", axis), 1, plan->tile.size[axis]);
    int64_t step = sample_form(pitch, nullptr) & (plan->skew_unit - 1);
    passed = addi(b, passed, muli(b, row, build_form(in, b, pitch)));
    shear = addi(b, shear, muli(b, row, index_constant(b, step)));
  }
  return addi(b, andi(b, passed, last), subi(b, last, andi(b, shear, last)));
}

// The threads that a row's tiles pass over come last in it, so that no position is negative.
static Value rotate_row(Indices *in, Builder *b, const Plan *plan, Value position) {
  Value extent = launch_value(in->v, b, in->v->grid[0]);
  return binary(b, "arith.remui", addi(b, position, threads_passed(in, b, plan)), extent);
}

// The new geometry has threads to spare at its edges, which must not run.
static void bound_threads(Indices *in, const Plan *plan) {
  Variant *v = in->v;
  const char *id = id_op_name(plan->tile.kind);
  Ops reads = reads_of(v, id, 0);
  Builder b = builder_at_entry(v);
  Value inside = constant(&b, int_type(&b, 1), 1);
  int64_t lead = plan->skew.sum ? 0 : plan->skew.constant;
  for (int axis = 0; axis < 3; axis++) {
    if (span_along(plan, axis) == 1)
      continue;
    Value position = gpu_id(&b, id, axis);
    if (axis == 0 && lead) {
      position = subi(&b, position, index_constant(&b, lead));
      replace_reads(reads, position);
      inside = cmpi(&b, SGE, position, index_constant(&b, 0));
    } else if (axis == 0 && plan->skew.sum) {
      replace_reads(reads, rotate_row(in, &b, plan, position));
    }
    inside = andi(&b, inside, cmpi(&b, SLT, position, launch_value(v, &b, v->grid[axis])));
  }
  run_only_if(&b, inside);
  if (lead)
    v->grid[0] = format(v->arena, "%s + %ld", v->grid[0], lead);
}

static void set_geometry(Variant *v, const Plan *plan) {
  for (int axis = 0; axis < 3; axis++) {
    int span = span_along(plan, axis);
    if (plan->tile.kind == THREAD_ID)
      v->block[axis] = format(v->arena, "%ld", peek(v, "%s", v->block[axis]) / span);
    else if (span > 1)
      v->grid[axis] = format(v->arena, "ceildiv(%s, %d)", v->grid[axis], span);
    if (plan->tile.kind == GLOBAL_ID)
      v->block[axis] = format(v->arena, "%d", plan->block[axis]);
  }
}

// Each merged block gets workgroup buffers of its own.
static void copy_buffers(Variant *v, Lockstep *s) {
  Builder b = builder_at_start(v->arena, region_block(v->entry, 0));
  int first = parameter_count(v->entry), count = workgroup_buffer_count(v->entry);
  Attrs described = elements_of(v->arena, attr(v->entry, "workgroup_attrib_attrs")), attrs = {};
  for (int i = 0; i < count * s->count; i++) {
    Value buffer = argument(b.block, first + i % count);
    if (i >= count)
      map_value(&s->copies[i / count], buffer,
                mlirBlockInsertArgument(b.block, first + i, type_of(buffer),
                                        mlirValueGetLocation(buffer)));
    PUSH(v->arena, attrs,
         i % count < described.count ? described.items[i % count]
                                     : dictionary_attr(&b, (NamedAttrs){}));
  }
  set_attr(v->entry, "workgroup_attributions", int_attr(&b, 64, (int64_t)count * s->count));
  set_attr(v->entry, "workgroup_attrib_attrs", described.count ? array_attr(&b, attrs) : (Attr){});
}

static void build_copies(Coarsening *co, Lockstep *s, Builder *ids, Builder *b, Block body) {
  Map earlier = {.arena = b->arena};
  for (int k = 0; k < s->count; k++) {
    s->copies[k].arena = b->arena;
    map_ids(co, ids, index_constant(ids, k), &s->copies[k], &earlier);
  }
  if (co->plan->tile.kind == BLOCK_ID)
    copy_buffers(co->v, s);
  build_in_lockstep(s, b, body);
}

// Builds a branch whose first side is for the tiles that pass `test`, which it fills in.
static Op build_interior(Coarsening *co, Builder *b, Block body, TileTest *test) {
  Op choice = build_if(b, constant(b, int_type(b, 1), 1), (Types){}, true);
  Builder interior = builder_in(b, choice, 0), before = builder_before(b->arena, choice);
  Lockstep s = {test->in, copies_in(&co->plan->tile), .assume = assume_interior, .context = test};
  build_copies(co, &s, &before, &interior, body);
  yield(&interior, (Values){});
  return choice;
}

static void build_other_tiles(Coarsening *co, Op choice, Block body, TileTest *test) {
  Builder before = builder_before(co->v->arena, choice), other = builder_in(&before, choice, 1);
  Value is_interior = build_tile_test(test, &before);
  if (co->plan->stages_rows || co->plan->masks_edges)
    is_interior = build_value(
        &before, (OpSpec){"gpu.subgroup_reduce", VALUES(is_interior), TYPES(type_of(is_interior)),
                          ATTRS({"op", parse_attr(&before, "#gpu<all_reduce_op and>")},
                                {"uniform", unit_attr(&before)})});
  mlirOperationSetOperand(choice, 0, is_interior);
  if (co->plan->masks_edges)
    build_copies(co, &(Lockstep){test->in, copies_in(&co->plan->tile)}, &before, &other, body);
  else
    build_edge_tiles(co, choice, body);
}

static void build_tested_tile(Coarsening *co, Indices *in, Builder *b, Block body) {
  TileTest test = start_tile_test(in, co, INT64_MAX);
  Op choice = build_interior(co, b, body, &test), idle = {};
  if (!test.is_for_block && !(effects_within(choice) & ~(READS | MAY_TRAP))) {
    // Most of the sample's grid lies past its arrays, so the first tiles show the usual case.
    idle = choice;
    test = start_tile_test(in, co, FIRST_TILES);
    choice = build_interior(co, b, body, &test);
  }
  if (!is_always_interior(&test))
    build_other_tiles(co, choice, body, &test);
  Builder other = builder_in(b, choice, 1);
  yield(&other, (Values){});
  if (!IS_NULL(idle))
    erase_op(idle);
}

static void build_tile(Coarsening co) {
  Variant *v = co.v;
  const Plan *plan = co.plan;
  for (int axis = 0; axis < 3; axis++)
    co.reads[axis] = reads_of(v, id_op_name(plan->tile.kind), axis);
  Builder b = builder_at_entry(v);
  Op original = build_op(&b, (OpSpec){"scf.execute_region", .regions = 1});
  Builder body = builder_at_end(&b, add_block(&b, original, 0, (Types){}));
  yield(&body, (Values){});
  move_body(&b, body.block);
  // An op that is cloned whole for a copy would clone the reads inside it too.
  for (int axis = 0; axis < 3; axis++)
    EACH (read, co.reads[axis])
      if (!SAME(*read, mlirBlockGetFirstOperation(body.block)))
        mlirOperationMoveBefore(*read, mlirBlockGetFirstOperation(body.block));

  b.before = original;
  Indices in = analyse_indices(v);
  find_firsts(&co, &b, nullptr);
  if (plan->tested_axes)
    build_tested_tile(&co, &in, &b, body.block);
  else
    build_copies(&co, &(Lockstep){&in, copies_in(&plan->tile)}, &b, &b, body.block);
  erase_op(original);
  erase_dead_ops(v->arena, v->entry);
}

static void explain_plan(Variant *v, const Plan *plan) {
  const Tile *tile = &plan->tile;
  const char *shape =
      format(v->arena, "%dx%dx%d", tile->size[0] * tile->repeats, tile->size[1], tile->size[2]);
  if (copies_in(tile) == 1)
    report(v->c, SEVERITY_DECLINED, plan->obstacle, "not coarsened: %s", plan->reason);
  else if (tile->kind == BLOCK_ID)
    explain(v->c, v->entry, "each block does the work of %s, to keep more loads in flight", shape);
  else
    explain(v->c, v->entry, "each thread does the work of %s, in blocks of %sx%sx%s%s%s", shape,
            v->block[0], v->block[1], v->block[2],
            same_form(plan->skew, CONSTANT_FORM(0)) ? ""
            : plan->is_sheared ? "; each row of a tile is shifted to aligned addresses"
                               : "; tiles are shifted to aligned addresses",
            plan->masks_edges    ? ""
            : plan->shares_edges ? "; a warp shares those on an edge"
            : plan->tested_axes  ? "; those on an edge run one by one"
                                 : "");
}

// For later passes, which cannot see the plan.
static void mark_entry(Variant *v, const char *name, bool holds) {
  if (holds)
    set_attr(v->entry, name, mlirUnitAttrGet(v->c->context));
}

static void apply_plan(Indices *in, const Plan *plan) {
  Variant *v = in->v;
  if (plan->tile.kind != THREAD_ID)
    bound_threads(in, plan);
  Coarsening co = {v, plan, {v->grid[0], v->grid[1], v->grid[2]}};
  set_geometry(v, plan);
  explain_plan(v, plan);
  v->c->chosen = (Tuning){.repeats = plan->tile.repeats};
  memcpy(v->c->chosen.tile, plan->tile.size, sizeof plan->tile.size);
  memcpy(v->c->chosen.threads, plan->block, sizeof plan->block);
  mark_entry(v, "kernel.loads_early", plan->loads_early);
  mark_entry(v, "kernel.stages_rows", plan->stages_rows);
  mark_entry(v, "kernel.stages_records", plan->stages_records);
  if (copies_in(&plan->tile) > 1 || plan->tested_axes)
    build_tile(co);
}

static void coarsen_bound_threads(Variant *v, bool keeps_warps) {
  Indices in = analyse_indices(v);
  BoundPlan plan = plan_bound_threads(&in, keeps_warps);
  bool has_tile = copies_in(&plan.within.tile) > 1;
  if (!has_tile || copies_in(&plan.merge.tile) > 1)
    apply_plan(&in, &plan.merge);
  if (has_tile) {
    apply_plan(&in, &plan.within);
    v->c->chosen.repeats = copies_in(&plan.merge.tile);
  }
}

static Status coarsen(Variant *v) {
  Constraint constraint = constraint_of(v->arena, v->entry);
  if (constraint.freedom == FIXED)
    return decline(v->c, constraint.op, "not coarsened: %s", constraint.reason);
  if (!has_coordinates(v, constraint.freedom))
    return decline(v->c, v->entry, "not coarsened: --find-coordinates must run first");
  const int *forced = v->c->options.tuning.tile;
  if ((int64_t)forced[0] * MAX(1, forced[1]) * MAX(1, forced[2]) *
          MAX(1, v->c->options.tuning.repeats) >
      MAX_COPIES)
    return fail(v->entry, "a tile has %d threads at most", MAX_COPIES);
  if (constraint.freedom != FREE) {
    coarsen_bound_threads(v, constraint.freedom == WARP_BOUND);
    return OK;
  }
  orient(v);
  Indices in = analyse_indices(v);
  Plan plan = plan_free_threads(&in);
  apply_plan(&in, &plan);
  return OK;
}

Status coarsen_threads(Compilation *c, Op entry) { return run_on_tuned(c, entry, coarsen); }
