#include "lowering/optimize/runs.h"

#include "dialects/effects.h"
#include "lowering/decide/tile_cost.h"
#include "lowering/optimize/reindex.h"

int64_t bytes_in(const Run *run) { return run->pieces.count * run->pieces.items[0].bytes; }

const Access *piece_at_place(const Run *run) {
  const Access *piece = run->pieces.items;
  while (!SAME(piece->op, run->place))
    piece++;
  return piece;
}

static bool lane_stride(Indices *in, const Access *access, Form *stride) {
  Form rest = access->address;
  *stride = CONSTANT_FORM(0);
  for (AtomKind kind = GLOBAL_ID; kind <= THREAD_ID; kind++)
    *stride = add_forms(
        &in->algebra, *stride,
        divide_form(&in->algebra, rest, atom_form(&in->algebra, id_atom(in, kind, 0)), &rest));
  Form per_block =
      divide_form(&in->algebra, rest, atom_form(&in->algebra, id_atom(in, BLOCK_ID, 0)), &rest);
  return is_invariant(*stride) && is_invariant(per_block) && !(form_varies(rest) & 1);
}

// A store moves down to the run's last one, and a load up to its first.
static bool can_gather(Indices *in, Run *run) {
  Op first = run->pieces.items[0].op, last = first;
  EACH (piece, run->pieces) {
    first = mlirOperationIsBeforeInBlock(piece->op, first) ? piece->op : first;
    last = mlirOperationIsBeforeInBlock(last, piece->op) ? piece->op : last;
  }
  bool is_store = run->pieces.items[0].is_store;
  run->place = is_store ? last : first;
  for (Op op = first; is_store && !SAME(op, last); op = mlirOperationGetNextInBlock(op)) {
    Access other;
    if (!access_of(in, op, &other) && effects_within(op) & ~MAY_TRAP)
      return false;
    EACH (piece, effects_of(op) & (READS | WRITES) ? run->pieces : (Accesses){})
      if (!SAME(piece->op, op) && may_alias(in, piece, &other))
        return false;
  }
  return true;
}

static bool follows(const Access *a, const Access *b) {
  return a->is_store == b->is_store && SAME(a->type, b->type) && SAME(a->base, b->base) &&
         same_form(plus_constant(a->address, a->bytes), b->address);
}

// The accesses of a block come in the order of their turns, so a run is found by following on.
void find_runs(Indices *in, Block block, bool (*suits)(const Run *), Runs *runs) {
  Arena *arena = in->v->arena;
  Runs open = {};
  EACH_OP (op, block) {
    Access access;
    Form stride;
    if (!access_of(in, op, &access) || access.space != SPACE_GLOBAL ||
        !(access.is_store || access.is_readonly) || access.bytes < 4 ||
        WIDEST_ACCESS % access.bytes || !lane_stride(in, &access, &stride))
      continue;
    int at = 0;
    while (at < open.count &&
           !(bytes_in(&open.items[at]) < RUN_BYTES &&
             follows(&open.items[at].pieces.items[open.items[at].pieces.count - 1], &access)))
      at++;
    if (at == open.count)
      PUSH(arena, open, {.stride = stride});
    PUSH(arena, open.items[at].pieces, access);
  }
  EACH (run, open)
    if (suits(run) && can_gather(in, run))
      PUSH(arena, *runs, *run);
}

Stand add_stands(Variant *v, int64_t warp_bytes) {
  Builder b = builder_at_entry(v);
  Value thread = rank_in_block(v, &b),
        buffer = add_workgroup_buffer(v, &b, vector_type(int_type(&b, 32), 4),
                                      block_threads(v) / WARP_THREADS * warp_bytes / WIDEST_ACCESS);
  Value warp = binary(&b, "arith.divui", thread, index_constant(&b, WARP_THREADS));
  return (Stand){
      andi(&b, thread, index_constant(&b, WARP_THREADS - 1)),
      offset_pointer(&b, buffer, int_type(&b, 8), muli(&b, warp, index_constant(&b, warp_bytes)))};
}

void synchronize_warp(Builder *b) {
  build_op(b, (OpSpec){"nvvm.bar.warp.sync", VALUES(constant(b, int_type(b, 32), -1))});
}
