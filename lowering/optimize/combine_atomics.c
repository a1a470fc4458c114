// Requires: threads are coarsened.
// Ensures:  atomics whose results nobody uses reach global memory far less often. Those on one
//           address are summed in a register and then across the block or the warp. Those on a
//           small table go to a copy of it in shared memory. A block then does the work of many.
// Before:   atomic add %v to %sum[0], in each thread
// After:    total += %v; ...; atomic add (all_reduce total) to %sum[0], in one thread of each block
#include "dialects/clone.h"
#include "dialects/effects.h"
#include "dialects/storage.h"
#include "lowering/analysis/bounds.h"
#include "lowering/analysis/freedom.h"
#include "lowering/analysis/usage.h"
#include "lowering/convert/device_builder.h"
#include "lowering/decide/atomic_targets.h"
#include "lowering/optimize/loops.h"
#include "lowering/optimize/reindex.h"

#include <math.h>

enum {
  FEWEST_THREADS = 4096,
  MOST_BLOCKS = 4096,
  MOST_BLOCKS_WITH_TABLE = 1024, // each of which adds its whole table at the end
};

static Value build_identity(Builder *b, const Target *target) {
  static const double floats[] = {[NEGATIVE_ZERO] = -0.0,
                                  [NEGATIVE_INFINITY] = -INFINITY,
                                  [POSITIVE_INFINITY] = INFINITY,
                                  [NOT_A_NUMBER] = NAN};
  Type type = target->element;
  Identity identity = target->operation->identity;
  if (identity >= NEGATIVE_ZERO)
    return build_value(
        b, (OpSpec){"arith.constant", .results = TYPES(type),
                    .attrs = ATTRS(
                        {"value", mlirFloatAttrDoubleGet(b->context, type, floats[identity])})});
  Range range = range_of_bits(integer_bits(type));
  return constant(
      b, type,
      (int64_t[]){
          [ZERO] = 0, [ALL_ONES] = -1, [LEAST] = range.low, [GREATEST] = range.high}[identity]);
}

// An address that no thread updated may not even exist, so an identity is never written.
static void flush(Builder *b, const Target *target, Value address, Value value, Value condition) {
  Type bits = int_type(b, 8 * (int)element_bytes(target));
  Value differs = cmpi(b, NE, convert(b, "arith.bitcast", value, bits),
                       convert(b, "arith.bitcast", build_identity(b, target), bits));
  Builder inside = builder_in(b, build_if(b, andi(b, condition, differs), (Types){}, false), 0);
  rebuild_op(&inside, target->atomics.items[0], VALUES(address, value), TYPES(type_of(value)),
             false);
  yield(&inside, (Values){});
}

typedef struct Frame {
  Indices *in;
  Builder start, end;           // of the kernel
  Builder turn_start, turn_end; // of the work of one original block
  Value thread;                 // within the block
  int64_t threads;
  int axis; // along which a block does the work of many
} Frame;

static void sum_in_register(Frame *f, const Target *target, Form address, Ops atomics) {
  bool is_whole_block = is_invariant(address), moves = form_varies(address) & (1U << f->axis);
  Builder *start = moves ? &f->turn_start : &f->start, *end = moves ? &f->turn_end : &f->end;
  Type type = target->element;
  int64_t bytes = element_bytes(target);
  Value total = stack_slot(start, type);
  store(start, build_identity(start, target), total, bytes);
  EACH (atomic, atomics) {
    Builder b = builder_before(start->arena, *atomic);
    store(&b, binary(&b, target->operation->op, load(&b, type, total, bytes), operand(*atomic, 1)),
          total, bytes);
  }
  Value sum = load(end, type, total, bytes), rank = index_constant(end, 0);
  if (is_same_in_warp(f->in->v, address)) {
    Attr kind =
        parse_attr(end, format(end->arena, "#gpu<all_reduce_op %s>", target->operation->reduction));
    sum = build_value(end, (OpSpec){is_whole_block ? "gpu.all_reduce" : "gpu.subgroup_reduce",
                                    VALUES(sum), TYPES(type),
                                    ATTRS({"op", kind}, {"uniform", unit_attr(end)}),
                                    .regions = is_whole_block});
    rank = is_whole_block ? f->thread : andi(end, f->thread, index_constant(end, WARP_THREADS - 1));
  }
  Form offset = divide_form(&f->in->algebra, address, CONSTANT_FORM(bytes), &(Form){});
  flush(end, target, offset_pointer(end, target->pointer, type, build_form(f->in, end, offset)),
        sum, cmpi(end, EQ, rank, index_constant(end, 0)));
}

static void sum_in_registers(Frame *f, const Target *target) {
  for (int i = 0; i < target->atomics.count; i++) {
    Form address = form_of(f->in, operand(target->atomics.items[i], 0));
    Ops alike = {};
    EACH (atomic, target->atomics)
      if (same_form(form_of(f->in, operand(*atomic, 0)), address))
        PUSH(f->start.arena, alike, *atomic);
    if (SAME(alike.items[0], target->atomics.items[i]))
      sum_in_register(f, target, address, alike);
  }
}

// A loop in which the block's threads visit each element of the table once.
static Builder visit_table(Frame *f, Builder *b, const Target *target) {
  Value length = launch_value(f->in->v, b, target->table_length);
  Op loop = build_for(b, f->thread, length, index_constant(b, f->threads), (Values){});
  forbid_unrolling(b, loop);
  Builder inside = builder_in(b, loop, 0);
  yield(&inside, (Values){});
  inside.before = last_op(inside.block);
  return inside;
}

// Leaves `atomic` as it is for an index outside the window. Returns the place for the other case.
static Builder bypass_window(Builder *b, Op atomic, Value index) {
  index = resize(b, index, int_type(b, MAX(32, integer_bits(type_of(index)))));
  Op choice = build_if(b, cmpi(b, ULT, index, constant(b, type_of(index), MOST_IN_WINDOW)),
                       (Types){}, true);
  Builder inside = builder_in(b, choice, 0), outside = builder_in(b, choice, 1);
  clone_op(&outside, &(Map){.arena = b->arena}, atomic);
  yield(&outside, (Values){});
  yield(&inside, (Values){});
  inside.before = last_op(inside.block);
  return inside;
}

static void sum_in_table(Frame *f, const Target *target) {
  Type type = target->element;
  int64_t bytes = element_bytes(target);
  Value table = add_workgroup_buffer(f->in->v, &f->start, type, target->table_bytes / bytes);
  Builder each = visit_table(f, &f->start, target);
  store(&each, build_identity(&each, target),
        offset_pointer(&each, table, type, argument(each.block, 0)), bytes);
  build_op(&f->start, (OpSpec){"gpu.barrier"});
  EACH (atomic, target->atomics) {
    Builder b = builder_before(f->start.arena, *atomic);
    Op gep = defining_op(operand(*atomic, 0));
    if (may_miss_table(f->in, target, *atomic))
      b = bypass_window(&b, *atomic, operand(gep, 1));
    // An offset within the table fits any width.
    Value address = IS_NULL(gep) ? table
                                 : offset_pointer(&b, table, type,
                                                  resize(&b, operand(gep, 1), int_type(&b, 32)));
    // The barrier, and the atomic that follows it, keep any ordering that was asked for.
    set_attr(rebuild_op(&b, *atomic, VALUES(address, operand(*atomic, 1)), TYPES(type), false),
             "ordering", int_attr(&b, 64, MONOTONIC));
  }
  build_op(&f->end, (OpSpec){"gpu.barrier"});
  each = visit_table(f, &f->end, target);
  Value at = argument(each.block, 0),
        value = load(&each, type, offset_pointer(&each, table, type, at), bytes);
  flush(&each, target, offset_pointer(&each, target->pointer, type, at), value,
        constant(&each, int_type(&each, 1), 1));
}

// The longest axis, counting one that no address follows many times over.
static int axis_to_repeat(Indices *in, Ops atomics) {
  enum { BONUS = 64 };
  Variant *v = in->v;
  unsigned followed = 0;
  EACH (atomic, atomics)
    if (is_inside(*atomic, v->entry) && is_geometric(form_of(in, operand(*atomic, 0))))
      followed |= form_varies(form_of(in, operand(*atomic, 0)));
  int best = 0;
  for (int axis = 1; axis < 3; axis++)
    if (prefer(v, "%s > 1 && %d * %s > %d * %s", v->grid[axis], followed & (1U << axis) ? 1 : BONUS,
               grouped(v->arena, v->grid[axis]), followed & (1U << best) ? 1 : BONUS,
               grouped(v->arena, v->grid[best])))
      best = axis;
  return best;
}

// Puts the body in a loop over the original blocks along one axis, and caps the grid.
static void repeat_blocks(Variant *v, Op loop, int axis, int64_t most_blocks) {
  Builder b = builder_before(v->arena, loop),
          inside = builder_at_start(v->arena, region_block(loop, 0));
  Ops globals = reads_of(v, "gpu.global_id", axis), blocks = reads_of(v, "gpu.block_id", axis);
  Value block = argument(inside.block, 0);
  replace_reads(blocks, block);
  replace_reads(globals,
                addi(&inside, muli(&inside, block, launch_value(v, &inside, v->block[axis])),
                     gpu_id(&inside, "gpu.thread_id", axis)));
  mlirOperationSetOperand(loop, 0, gpu_id(&b, "gpu.block_id", axis));
  mlirOperationSetOperand(loop, 1, launch_value(v, &b, v->grid[axis]));
  v->grid[axis] = format(v->arena, "min(%s, ceildiv(%ld, (%s) * (%s)))", v->grid[axis], most_blocks,
                         v->grid[(axis + 1) % 3], v->grid[(axis + 2) % 3]);
  mlirOperationSetOperand(loop, 2, launch_value(v, &b, v->grid[axis]));
}

static void combine_targets(Indices *in, Targets targets, int axis, bool needs_barrier) {
  Variant *v = in->v;
  Builder b = builder_at_entry(v);
  Value thread = rank_in_block(v, &b), one = index_constant(&b, 1);
  int64_t threads = block_threads(v), most_blocks = MOST_BLOCKS;
  Op loop = build_for(&b, one, one, one, (Values){});
  forbid_unrolling(&b, loop);
  Builder body = builder_in(&b, loop, 0);
  yield(&body, (Values){});
  move_body(&b, body.block);
  Frame f = {in,
             builder_before(v->arena, loop),
             b,
             builder_at_start(v->arena, body.block),
             builder_before(v->arena, last_op(body.block)),
             thread,
             threads,
             axis};
  EACH (target, targets) {
    if (target->table_bytes) {
      sum_in_table(&f, target);
      most_blocks = MOST_BLOCKS_WITH_TABLE;
    } else {
      sum_in_registers(&f, target);
    }
    explain(v->c, target->atomics.items[0], "atomics on %s are first combined in %s",
            describe_argument(v->arena, target->argument),
            target->table_bytes ? "a table in shared memory" : "registers");
  }
  EACH (target, targets)
    EACH (atomic, target->atomics)
      erase_op(*atomic);
  if (needs_barrier) // since the next block's work uses the same shared memory
    build_op(&f.turn_end, (OpSpec){"gpu.barrier"});
  repeat_blocks(v, loop, axis, most_blocks);
}

static bool shares_memory(Variant *v) {
  return effects_within(v->entry) & BARRIER || workgroup_buffer_count(v->entry) ||
         !IS_NULL(module_shared_memory_in(v->arena, v->entry));
}

// C reaches `sums[2 * k + 1]`, or a field of a struct, in several steps. A table needs one index.
static void index_in_one_step(Variant *v, Op atomic) {
  Builder b = builder_before(v->arena, atomic);
  Type element = type_of(result(atomic, 0));
  Address address = address_of(v->arena, operand(atomic, 0));
  int64_t bytes = layout_of(&b, element).size;
  bool is_whole = address.bytes % bytes == 0;
  EACH (step, address.steps)
    is_whole &= step->scale % bytes == 0 && is_analysed(type_of(step->index));
  if (!is_whole || !argument_behind(v, address.root) || array_behind(v, address.root) ||
      !SAME(type_of(address.root), type_of(operand(atomic, 0))))
    return;
  Value index = index_constant(&b, address.bytes / bytes);
  EACH (step, address.steps)
    index = addi(
        &b, index,
        muli(&b, resize(&b, step->index, index_type(&b)), index_constant(&b, step->scale / bytes)));
  mlirOperationSetOperand(atomic, 0, offset_pointer(&b, address.root, element, index));
}

static Status combine(Variant *v) {
  Ops atomics = {};
  EACH (op, reachable_ops(v->arena, v->entry))
    if (effects_of(*op) & ATOMIC)
      PUSH(v->arena, atomics, *op);
  if (atomics.count == 0)
    return OK;
  EACH (atomic, atomics)
    if (!is_unused(*atomic))
      return decline(v->c, *atomic,
                     "atomics not combined: this one's result is used, so they order memory");
  Constraint constraint = constraint_of(v->arena, v->entry);
  if (constraint.freedom == FIXED)
    return decline(v->c, constraint.op, "atomics not combined: %s", constraint.reason);
  if (starts_with(v->block[0], "block.") || !is_large_launch(v, FEWEST_THREADS))
    return decline(v->c, atomics.items[0], "atomics not combined: the grid is too small to gain");
  EACH (atomic, ops_in(v->arena, v->entry, "llvm.atomicrmw"))
    index_in_one_step(v, *atomic);
  erase_dead_ops(v->arena, v->entry);
  Indices in = analyse_indices(v);
  int axis = axis_to_repeat(&in, atomics);
  Targets targets = find_atomic_targets(&in, axis);
  if (targets.count)
    combine_targets(&in, targets, axis, shares_memory(v));
  return OK;
}

Status combine_atomics(Compilation *c, Op entry) { return run_on_tuned(c, entry, combine); }
