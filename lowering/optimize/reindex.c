#include "lowering/optimize/reindex.h"

#include "lowering/convert/views.h"

#include <stdlib.h>

// Decisions about parameters stay at the top, outside whatever comes to enclose the body.
Builder builder_at_entry(Variant *v) {
  Builder b = builder_at_start(v->arena, region_block(v->entry, 0));
  EACH_OP (op, b.block)
    if (is_decision(op))
      move_op(&b, op);
  return b;
}

Ops reads_of(Variant *v, const char *id, int axis) {
  Ops reads = {};
  EACH (op, ops_in(v->arena, v->entry, id))
    if (axis_of(*op) == axis && !is_unused(*op))
      PUSH(v->arena, reads, *op);
  return reads;
}

void replace_reads(Ops reads, Value value) {
  EACH (read, reads)
    replace_uses(result(*read, 0), value);
}

Value launch_value(Variant *v, Builder *b, const char *formula) {
  char *end;
  int64_t number = strtoll(formula, &end, 10);
  return *end ? resize(b, parameter_for(v, int_type(b, 64), formula), index_type(b))
              : index_constant(b, number);
}

void move_body(Builder *b, Block block) {
  Builder inside = builder_at_end(b, block);
  inside.before = last_op(block);
  while (!SAME(b->before, last_op(b->block))) {
    Op op = b->before;
    b->before = mlirOperationGetNextInBlock(op);
    move_op(&inside, op);
  }
}

void run_only_if(Builder *b, Value condition) {
  if (is_constant(condition, -1))
    return;
  Builder inside = builder_in(b, build_if(b, condition, (Types){}, false), 0);
  yield(&inside, (Values){});
  move_body(b, inside.block);
}

void swap_axes(Variant *v, int first, int second) {
  Builder b = builder_at_entry(v);
  Ops of_first = reads_of(v, "gpu.global_id", first),
      of_second = reads_of(v, "gpu.global_id", second);
  replace_reads(of_first, gpu_id(&b, "gpu.global_id", second));
  replace_reads(of_second, gpu_id(&b, "gpu.global_id", first));
  const char *extent = v->grid[first];
  v->grid[first] = v->grid[second];
  v->grid[second] = extent;
}

int spare_axis(Variant *v, AtomKind kind) {
  for (int axis = 0; axis < 3; axis++)
    if (!reads_of(v, id_op_name(kind), axis).count && !reads_of(v, "gpu.global_id", axis).count &&
        guard(v, "%s == 1", v->grid[axis]))
      return axis;
  return -1;
}

bool has_coordinates(Variant *v, Freedom freedom) {
  EACH (op, ops_in(v->arena, v->entry, nullptr))
    if (is_id(*op) && (freedom == FREE ? !is_op(*op, "gpu.global_id")
                                       : !IS_ONE_OF(*op, "gpu.thread_id", "gpu.block_id")))
      return false;
  for (int axis = 0; axis < 3; axis++)
    if (freedom == FREE ? !equal(v->block[axis], "1") : starts_with(v->block[axis], "block."))
      return false;
  return true;
}

Value rank_in_block(Variant *v, Builder *b) {
  Value rank = index_constant(b, 0);
  for (int axis = 2; axis >= 0; axis--)
    if (!equal(v->block[axis], "1"))
      rank = addi(b, muli(b, rank, launch_value(v, b, v->block[axis])),
                  gpu_id(b, "gpu.thread_id", axis));
  return rank;
}

Value ballot(Builder *b, Value condition) {
  Type i32 = int_type(b, 32);
  return build_value(b,
                     (OpSpec){"nvvm.vote.sync", VALUES(constant(b, i32, -1), condition), TYPES(i32),
                              ATTRS({"kind", parse_attr(b, "#nvvm<vote_sync_kind ballot>")})});
}

Value add_workgroup_memref(Variant *v, Type type) {
  Builder b = builder_at_start(v->arena, region_block(v->entry, 0));
  int count = workgroup_buffer_count(v->entry);
  set_attr(v->entry, "workgroup_attributions", int_attr(&b, 64, count + 1));
  Attrs described = elements_of(v->arena, attr(v->entry, "workgroup_attrib_attrs"));
  if (described.count) {
    PUSH(v->arena, described, dictionary_attr(&b, (NamedAttrs){}));
    set_attr(v->entry, "workgroup_attrib_attrs", array_attr(&b, described));
  }
  return mlirBlockInsertArgument(b.block, parameter_count(v->entry) + count, type, b.location);
}

Value add_workgroup_buffer(Variant *v, const Builder *b, Type element, int64_t length) {
  Type memref = mlirMemRefTypeContiguousGet(element, 1, &length,
                                            parse_attr(b, "#gpu.address_space<workgroup>"));
  return view_of(&(Map){.arena = v->arena}, add_workgroup_memref(v, memref))->pointer;
}
