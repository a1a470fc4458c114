#include "lowering/optimize/edge_tiles.h"

#include "dialects/clone.h"
#include "lowering/convert/device_builder.h"
#include "lowering/optimize/loops.h"
#include "lowering/optimize/reindex.h"

#define EDGE_LOOP "kopt.edge" // marks the loop over an edge tile's threads

bool is_on_edge(Op op) {
  while (!is_function(op) && !has_attr(op, EDGE_LOOP))
    op = parent_op(op);
  return !is_function(op);
}

static Builder begin_loop(Builder *b, Value first, Value end, int step) {
  Op loop = build_for(b, first, end, index_constant(b, step), (Values){});
  forbid_unrolling(b, loop);
  set_attr(loop, EDGE_LOOP, unit_attr(b));
  return builder_in(b, loop, 0);
}

static void finish_loop(const Coarsening *co, Builder *inside, Value copy, Block body) {
  Map ids = {.arena = inside->arena};
  map_ids(co, inside, copy, &ids, &(Map){.arena = inside->arena});
  for (int axis = 0; axis < 3; axis++)
    EACH (read, co->reads[axis])
      replace_uses(result(*read, 0), mapped(&ids, result(*read, 0)));
  clone_body(inside, &(Map){.arena = inside->arena}, body);
  if (co->plan->tile.kind == BLOCK_ID) // the next block takes the same buffers
    build_op(inside, (OpSpec){"gpu.barrier"});
  yield(inside, (Values){});
}

// The place of the set bit that has `rank` others below it, by bisection.
static Value place_of_bit(Builder *b, Value word, Value rank) {
  Type i32 = type_of(word);
  Value place = constant(b, i32, 0);
  for (int step = WARP_THREADS / 2; step; step /= 2) {
    Value further = addi(b, place, constant(b, i32, step));
    Value below = binary(b, "arith.shli", word, subi(b, constant(b, i32, WARP_THREADS), further));
    place = choose(b, cmpi(b, SLE, unary(b, "math.ctpop", below), rank), further, place);
  }
  return resize(b, place, index_type(b));
}

// One lane with an edge tile would hold up the other 31, so all take a share of its threads.
static void share_in_warp(Coarsening *co, Op choice, Block body) {
  Variant *v = co->v;
  Builder b = builder_before(v->arena, choice);
  Value has_work = not_i1(&b, operand(choice, 0));
  for (int axis = 0; axis < 3; axis++)
    has_work =
        andi(&b, has_work, cmpi(&b, SLT, co->firsts[axis], launch_value(v, &b, co->extents[axis])));
  Value owners = ballot(&b, has_work);
  // It comes first, so that it keeps no register from the interior.
  b = builder_in(&b, build_if(&b, cmpi(&b, NE, owners, i32_constant(&b, 0)), (Types){}, false), 0);
  int copies = copies_in(&co->plan->tile);
  Value rank = rank_in_block(v, &b), lane = andi(&b, rank, index_constant(&b, WARP_THREADS - 1));
  Value count = resize(&b, unary(&b, "math.ctpop", owners), index_type(&b));
  Builder inside = begin_loop(&b, lane, muli(&b, count, index_constant(&b, copies)), WARP_THREADS);
  Value item = argument(inside.block, 0), in_block[3];
  Value number = resize(&inside, digit(&inside, item, copies, WARP_THREADS), type_of(owners));
  Value owner = place_of_bit(&inside, owners, number);
  owner = addi(&inside, andi(&inside, rank, index_constant(&inside, -WARP_THREADS)), owner);
  for (int axis = 0, unit = 1; axis < 3; unit *= co->plan->block[axis++])
    in_block[axis] = digit(&inside, owner, unit, co->plan->block[axis]);
  find_firsts(co, &inside, in_block);
  finish_loop(co, &inside, item, body);
  yield(&b, (Values){});
}

void build_edge_tiles(Coarsening *co, Op choice, Block body) {
  Builder b = builder_before(co->v->arena, choice), edge = builder_in(&b, choice, 1);
  if (co->plan->shares_edges) {
    share_in_warp(co, choice, body);
  } else {
    Value copies = index_constant(&edge, copies_in(&co->plan->tile));
    Builder inside = begin_loop(&edge, index_constant(&edge, 0), copies, 1);
    finish_loop(co, &inside, argument(inside.block, 0), body);
  }
}
