// Requires: llvm branches are raised to cf.
// Ensures:  device code branches and loops with scf, and each loop that counts is an `scf.for`.
// Before:   ^head(%i): cf.cond_br (%i <= %n), ^body, ^exit  ^body: ...; cf.br ^head(%i + 1)
// After:    scf.for %i = %first to %n + 1 step 1 { ... }
#include "dialects/clone.h"
#include "lowering/convert/counted_loops.h"
#include "lowering/convert/region_edits.h"
#include "lowering/convert/tidy_scf.h"

#include <mlir-c/Conversion.h>

// ---- Blocks that never go on

static bool is_dead_end(Block block) {
  return IS_ONE_OF(last_op(block), "llvm.unreachable", "ub.unreachable");
}

// A failed check is no way out of its loop: `if (failed) trap` may as well go on afterwards.
static bool absorb_dead_end(Arena *arena, Op branch) {
  Builder b = builder_before(arena, branch);
  if (is_op(branch, "cf.br") && is_dead_end(mlirOperationGetSuccessor(branch, 0))) {
    clone_applied(&b, mlirOperationGetSuccessor(branch, 0), operands_from(arena, branch, 0).items);
    build_op(&b, (OpSpec){"llvm.unreachable"});
    erase_op(branch);
    return true;
  }
  for (int side = 0; side < 2 && is_op(branch, "cf.cond_br"); side++) {
    Block end = mlirOperationGetSuccessor(branch, side);
    if (!is_dead_end(end))
      continue;
    Value fails = side ? not_i1(&b, operand(branch, 0)) : operand(branch, 0);
    Builder failed = builder_in(&b, build_if(&b, fails, (Types){}, false), 0);
    clone_applied(&failed, end, operand_segment(arena, branch, 1 + side).items);
    yield(&failed, (Values){});
    OpSpec onward = {"cf.br", operand_segment(arena, branch, 2 - side)};
    PUSH(arena, onward.successors, mlirOperationGetSuccessor(branch, !side));
    build_op(&b, onward);
    erase_op(branch);
    return true;
  }
  return false;
}

static void remove_dead_ends(Arena *arena, Op function) {
  Region body = mlirOperationGetRegion(function, 0);
  for (bool changed = true; changed;) {
    changed = false;
    EACH_BLOCK (block, body)
      changed |= absorb_dead_end(arena, last_op(block));
  }
  EACH_BLOCK (block, body) {
    if (!is_dead_end(block))
      continue;
    Op end = last_op(block);
    Builder b = builder_before(arena, end);
    Values results = {};
    EACH (type, function_results(arena, function))
      PUSH(arena, results, poison(&b, *type));
    build_op(&b, (OpSpec){"func.return", results});
    erase_op(end);
  }
}

// ---- Functions

static Status lift(Compilation *c, Op function) {
  remove_dead_ends(c->arena, function);
  TRY(canonicalize_safely(c, function)); // upstream refuses blocks that nothing reaches
  TRY(run_upstream(c, function, mlirCreateConversionLiftControlFlowToSCFPass()));
  return tidy_lifted_scf(c, function);
}

static void move_function_body(Arena *arena, Op to, Op from, const char *old_end, const char *end) {
  take_region(to, 0, from, 0);
  EACH (op, ops_in(arena, to, old_end))
    rename_terminator(arena, *op, end);
}

// Upstream lifts only a `func.func`.
static Status lift_gpu_function(Compilation *c, Op function) {
  Builder b = builder_before(c->arena, function);
  Types inputs = types_of(c->arena, arguments_of(c->arena, region_block(function, 0))),
        results = function_results(c->arena, function);
  Type type =
      mlirFunctionTypeGet(c->context, inputs.count, inputs.items, results.count, results.items);
  Attr name = string_attr(&b, unused_symbol(c->arena, parent_op(function), "lifted"));
  Op stand_in = build_op(
      &b, (OpSpec){"func.func",
                   .attrs = ATTRS({"sym_name", name}, {"function_type", mlirTypeAttrGet(type)}),
                   .regions = 1});
  move_function_body(c->arena, stand_in, function, "gpu.return", "func.return");
  Status status = lift(c, stand_in);
  move_function_body(c->arena, function, stand_in, "func.return", "gpu.return");
  erase_op(stand_in);
  return status;
}

static Status lift_branches(Compilation *c, Op function) {
  Op branch = {};
  EACH (op, ops_in(c->arena, function, nullptr)) {
    if (!mlirOperationGetNumSuccessors(*op))
      continue;
    if (!in_dialect(*op, "cf"))
      return decline(c, *op, "control flow stays unstructured: scf has nothing like '%s'",
                     op_name(*op));
    branch = *op;
  }
  if (IS_NULL(branch))
    return OK;
  if (is_op(function, "llvm.func"))
    return decline(c, branch, "control flow stays unstructured in an 'llvm.func'");
  return is_op(function, "gpu.func") ? lift_gpu_function(c, function) : lift(c, function);
}

Status lift_control_flow(Compilation *c, Op module) {
  EACH_OP (function, region_block(module, 0)) {
    if (!is_function(function))
      continue;
    TRY(inline_single_blocks(c, function));
    TRY(lift_branches(c, function));
    Ops loops = ops_in(c->arena, function, "scf.while");
    bool changed = false;
    for (int i = loops.count - 1; i >= 0; i--)
      changed |= count_loop(c, loops.items[i]);
    if (changed)
      TRY(canonicalize_safely(c, function)); // drops the counters that the loops still carry
  }
  return OK;
}
