// Requires: accesses are lowered.
// Ensures:  shared memory of a fixed size that only the kernel's own body names is a workgroup
//           buffer. Such a buffer is aligned, and each merged block can have its own.
// Before:   gpu.func @k() { llvm.mlir.addressof @tile }, as from CUDA's `__shared__`
// After:    gpu.func @k() workgroup(%tile)
#include "lowering/analysis/alignment.h"
#include "lowering/analysis/shared_memory.h"
#include "lowering/analysis/usage.h"
#include "lowering/optimize/reindex.h"

// With padding. It is well below a block's limit, which the padding must not break.
enum { MOST_BYTES = 32 * 1024 };

static bool can_be_buffer(const Builder *b, Op use) {
  Op declaration = shared_declaration(use);
  int64_t alignment = int_attr_or(declaration, "alignment", 0);
  if (!alignment && is_op(declaration, "llvm.mlir.global"))
    alignment = layout_of(b, mlirTypeAttrGetValue(attr(declaration, "global_type"))).alignment;
  return alignment <= SHARED_ALIGNMENT;
}

// A pointer in the value of another global would go on leading to the old memory.
static bool has_constant_address(Variant *v) {
  EACH_OP (symbol, region_block(parent_op(v->entry), 0))
    if (!is_function(symbol) && !IS_NULL(module_shared_memory_in(v->arena, symbol)))
      return true;
  return false;
}

static Status own(Variant *v) {
  Builder b = builder_before(v->arena, v->entry);
  Ops uses = {};
  EACH (op, reachable_ops(v->arena, v->entry)) {
    if (!is_module_shared_memory(*op))
      continue;
    if (!is_inside(*op, v->entry) || !can_be_buffer(&b, *op))
      return OK;
    PUSH(v->arena, uses, *op);
  }
  // Code that kopt cannot see may name a global too.
  if (!uses.count || shared_bytes_in(v->arena, v->entry) > MOST_BYTES || has_constant_address(v) ||
      constraint_of(v->arena, v->entry).freedom == FIXED || v->c->options.bitcode.count)
    return OK;
  Map buffers = {.arena = v->arena}; // by declaration
  EACH (op, uses) {
    Type type = type_of(result(*op, 0));
    Value buffer = {map_get(&buffers, shared_declaration(*op).ptr)};
    if (IS_NULL(buffer))
      buffer = is_pointer(type)
                   ? add_workgroup_buffer(v, &b, int_type(&b, 8), shared_bytes_of(&b, *op))
                   : add_workgroup_memref(v, type);
    map_set(&buffers, shared_declaration(*op).ptr, buffer.ptr);
    replace_uses(result(*op, 0), buffer);
  }
  EACH (op, uses)
    erase_op(*op);
  explain(v->c, v->entry,
          "its shared memory is a buffer of the kernel, which merged blocks can each have");
  return OK;
}

Status own_shared_memory(Compilation *c, Op entry) { return run_on_tuned(c, entry, own); }
