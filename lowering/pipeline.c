#include "lowering/pipeline.h"

#include "lowering/plugin_loader.h"

static const struct {
  Stage stage; // that the pass leads to
  const char *pass;
} pipeline[] = {
    {STAGE_KERNEL, "expand-complex-sums"}, // before any upstream pass can fold them
    {STAGE_KERNEL, "map-parallel-loops"},
    {STAGE_KERNEL, "lower-affine-ops"},
    {STAGE_KERNEL, "outline-launches"},
    {STAGE_KERNEL, "import-llvm"}, // after outlining, so that all device code is in modules
    {STAGE_KERNEL, "merge-modules"},
    {STAGE_KERNEL, "lift-control-flow"},
    {STAGE_KERNEL, "name-arguments"},
    {STAGE_KERNEL, "flatten-tuples"},
    {STAGE_KERNEL, "lower-textures"},
    {STAGE_KERNEL, "capture-variables"},
    {STAGE_KERNEL, "import-memrefs"},
    {STAGE_KERNEL, "fuse-multiply-add"}, // before inlining, which must not change any result
    {STAGE_KERNEL, "inline-calls"},
    {STAGE_KERNEL, "pass-block-ids"},
    {STAGE_KERNEL, "hoist-allocas"},
    {STAGE_KERNEL, "decide-cache-hints"},
    {STAGE_KERNEL, "decide-copies"},
    {STAGE_KERNEL, "decide-passing"},

    {STAGE_MEMREF, "lower-arrays"},
    {STAGE_MEMREF, "hoist-copies"},

    {STAGE_GPU, "lower-host-calls"}, // while kernels still have the signatures that launches match
    {STAGE_GPU, "check-bounds"},
    {STAGE_GPU, "make-variants"},
    {STAGE_GPU, "guard-readonly"},
    {STAGE_GPU, "flatten-parameters"},
    {STAGE_GPU, "read-in-place"},
    {STAGE_GPU, "specialize-callees"},
    {STAGE_GPU, "lower-accesses"},
    {STAGE_GPU, "specialize-parameters"},
    {STAGE_GPU, "own-shared-memory"},
    {STAGE_GPU, "find-coordinates"},
    {STAGE_GPU, "spread-loops"},
    {STAGE_GPU, "unroll-short-loops"}, // so that the cost model sees each access
    {STAGE_GPU, "keep-in-registers"},
    {STAGE_GPU, "join-axes"},
    {STAGE_GPU, "coarsen-threads"},
    {STAGE_GPU, "hoist-allocas"}, // out of the tests that coarsening adds
    {STAGE_GPU, "unroll-long-loops"},
    {STAGE_GPU, "batch-branches"},
    {STAGE_GPU, "widen-accesses"},
    {STAGE_GPU, "sum-bytes"},
    {STAGE_GPU, "stage-rows"},
    {STAGE_GPU, "stage-records"},
    {STAGE_GPU, "combine-atomics"},
    {STAGE_GPU, "narrow-indices"},
    {STAGE_GPU, "share-addresses"}, // on 32-bit offsets, whose forms need no proof against wrapping
    {STAGE_GPU, "shorten-lifetimes"},
    {STAGE_GPU, "budget-registers"},
    {STAGE_GPU, "choose-prefetch"},
    {STAGE_GPU, "choose-streaming"},
    {STAGE_GPU, "divide-by-multiplying"}, // late, since the analysis cannot read its result
    {STAGE_GPU, "band-blocks"},
    {STAGE_GPU, "hoist-allocas"},
    {STAGE_GPU, "map-threads"},
    {STAGE_GPU, "overlap-launches"},
    {STAGE_GPU, "batch-divisions"}, // after all that would find its intrinsics opaque
    {STAGE_GPU, "finish-variants"},
    {STAGE_GPU, "fit-parameters"}, // once it is known which parameters are left

    {STAGE_NVVM, "fit-parameters"}, // again, for edits to the gpu stage
    {STAGE_NVVM, "apply-cache-hints"},
    {STAGE_NVVM, "lower-atomics"},
    {STAGE_NVVM, "lower-math"},
    {STAGE_NVVM, "lower-samples"},
    {STAGE_NVVM, "lower-cooperation"},
    {STAGE_NVVM, "define-checks"}, // late, so that its atomic and its polls order nothing
    {STAGE_NVVM, "convert-to-nvvm"},
    {STAGE_NVVM, "convert-host-to-llvm"},
};

typedef LIST(Pass) Sequence;

static void add_with_neighbours(Arena *arena, Plugins plugins, const Pass *pass, Sequence *passes) {
  EACH (plugin, plugins)
    EACH (other, (*plugin)->passes)
      if (equal(other->before, pass->name))
        add_with_neighbours(arena, plugins, other, passes);
  PUSH(arena, *passes, *pass);
  EACH (plugin, plugins)
    EACH (other, (*plugin)->passes)
      if (equal(other->after, pass->name))
        add_with_neighbours(arena, plugins, other, passes);
}

Passes passes_to(Arena *arena, Plugins plugins, Stage stage) {
  Sequence passes = {};
  for (int i = 0; i < COUNT(pipeline); i++)
    if (pipeline[i].stage == stage)
      add_with_neighbours(arena, plugins, find_pass(pipeline[i].pass), &passes);
  return (Passes){passes.items, passes.count};
}

Status lower_to(Compilation *c, Stage stage) {
  if (c->stage > stage)
    return fail_compilation(c, "%s is at the %s stage, which is past the %s stage", c->source_name,
                            stage_name(c->stage), stage_name(stage));
  while (c->stage < stage) {
    Stage next = (Stage)(c->stage + 1);
    EACH (pass, passes_to(c->arena, c->options.plugins, next))
      TRY(run_pass(c, pass, nullptr, c->module));
    record_stage(c, next);
  }
  return OK;
}

Status lower_device_code(Compilation *c) {
  if (c->stage < STAGE_MEMREF)
    TRY(lower_to(c, STAGE_MEMREF));
  EACH_OP (op, region_block(c->module, 0))
    if (!is_op(op, "gpu.module") && result_count(op) == 0)
      erase_op(op);
  return lower_to(c, STAGE_NVVM);
}
