// Requires: the entries are otherwise final.
// Ensures:  a variant takes only the parameters that it uses, and none repeats an earlier entry.
// Before:   @k__v1(%p, %size0, %size1), which never reads %size0, and a @k__v2 with the same guards
// After:    @k__v1(%p, %size1)
#include "dialects/effects.h"
#include "lowering/convert/entry_parameters.h"
#include "lowering/variant.h"

#include <mlir-c/Transforms.h>

static void prune_parameters(Compilation *c, Op entry) {
  Builder b = builder_at_start(c->arena, region_block(entry, 0));
  Attrs kept = {};
  EACH (described, elements_of(c->arena, attr(entry, "arg_attrs"))) {
    Ops users = users_of(c->arena, argument(b.block, kept.count));
    bool is_needed = false;
    EACH (user, users)
      is_needed |= !is_decision(*user);
    if (is_needed) {
      PUSH(c->arena, kept, *described);
      continue;
    }
    EACH (user, users)
      erase_op(*user);
    mlirBlockEraseArgument(b.block, (unsigned)kept.count);
  }
  set_parameters(&b, entry, kept);
}

static bool is_kind(Op entry, VariantKind kind) {
  return equal(string_of(attr(entry, "kernel.variant")), variant_kind_name(kind));
}

// The same answers to the same questions give the same code.
static bool repeats(Op entry, Op earlier) {
  static const char *const answers[] = {"kernel.of", "kernel.guards", "kernel.prefers",
                                        "kernel.grid", "kernel.block"};
  for (int i = 0; i < COUNT(answers); i++)
    if (!SAME(attr(entry, answers[i]), attr(earlier, answers[i])))
      return false;
  if (is_kind(entry, TUNED))
    return is_kind(earlier, TUNED);
  return is_kind(earlier, PLAIN) && !contains_op(earlier, "kernel.cache");
}

Status finish_variants(Compilation *c, Op module) {
  // A fault in the optimiser is then an error, where the back ends might make wrong code of it.
  EACH (entry, kernels_in(c->arena, module))
    if (is_kind(*entry, TUNED) && !mlirOperationVerify(*entry))
      return fail_compilation(c, "the optimiser left invalid IR; -O0 does without it");
  erase_dead_ops(c->arena, module);
  TRY(run_upstream(c, module, mlirCreateTransformsCSE()));
  Ops kept = {};
  EACH (entry, kernels_in(c->arena, module)) {
    bool is_repeat = false;
    EACH (earlier, kept)
      is_repeat |= repeats(*entry, *earlier);
    if (is_repeat) {
      erase_op(*entry);
      continue;
    }
    if (is_op(*entry, "gpu.func") && (is_kind(*entry, GENERAL) || is_kind(*entry, TUNED)))
      prune_parameters(c, *entry);
    set_attr(*entry, "kernel.sample", (Attr){});
    PUSH(c->arena, kept, *entry);
  }
  return OK;
}
