// Requires: accesses are lowered.
// Ensures:  shared memory of a fixed size that only the kernel's own body names is a workgroup
//           buffer. Such a buffer is aligned, and each merged block can have its own.
// Before:   gpu.func @k() { llvm.mlir.addressof @tile }, as from CUDA's `__shared__`
// After:    gpu.func @k() workgroup(%tile)
#include "lowering/analysis/alignment.h"
#include "lowering/analysis/usage.h"
#include "lowering/optimize/reindex.h"

// With padding. It is well below a block's limit, which the padding must not break.
enum { MOST_BYTES = 32 * 1024 };

// The global that `op` names, or else the allocation itself.
static Op declaration_of(Variant *v, Op op) {
  const char *name = string_of(attr(op, is_op(op, "memref.get_global") ? "name" : "global_name"));
  return name ? find_symbol(parent_op(v->entry), name) : op;
}

// 0 if no workgroup buffer can stand for it.
static int64_t bytes_of(const Builder *b, Op op, Op declaration) {
  Type type = type_of(result(op, 0));
  Shape shape;
  if (int_attr_or(declaration, "alignment", 1) > SHARED_ALIGNMENT)
    return 0;
  if (is_op(declaration, "llvm.mlir.global")) {
    Layout layout = layout_of(b, mlirTypeAttrGetValue(attr(declaration, "global_type")));
    return layout.alignment > SHARED_ALIGNMENT ? 0 : layout.size;
  }
  if (!shape_of(type, &shape) || !shape.is_row_major || IS_NULL(llvm_type_of(b, shape.element)))
    return 0;
  int64_t bytes = layout_of(b, shape.element).size;
  for (int axis = 0; axis < shape.rank; axis++)
    bytes = MIN(bytes, MOST_BYTES + 1) * MIN(MAX(shape.sizes[axis], 0), MOST_BYTES + 1);
  return bytes;
}

static Status own(Variant *v) {
  Builder b = builder_before(v->arena, v->entry);
  Map buffers = {.arena = v->arena}; // by declaration
  Ops uses = {};
  int64_t total = 0;
  EACH (op, reachable_ops(v->arena, v->entry)) {
    if (!is_module_shared_memory(*op))
      continue;
    Op declaration = declaration_of(v, *op);
    int64_t bytes = bytes_of(&b, *op, declaration);
    if (!bytes || !is_inside(*op, v->entry))
      return OK;
    if (!map_get(&buffers, declaration.ptr))
      total += __builtin_align_up(MIN(bytes, MOST_BYTES + 1), SHARED_ALIGNMENT);
    map_set(&buffers, declaration.ptr, declaration.ptr);
    PUSH(v->arena, uses, *op);
  }
  // Code that kopt cannot see may name a global too.
  if (!uses.count || total > MOST_BYTES || workgroup_buffer_count(v->entry) ||
      constraint_of(v->arena, v->entry).freedom == FIXED || v->c->options.bitcode.count)
    return OK;
  buffers = (Map){.arena = v->arena};
  EACH (op, uses) {
    Op declaration = declaration_of(v, *op);
    Type type = type_of(result(*op, 0));
    Value buffer = {map_get(&buffers, declaration.ptr)};
    if (IS_NULL(buffer))
      buffer = is_pointer(type)
                   ? add_workgroup_buffer(v, &b, int_type(&b, 8), bytes_of(&b, *op, declaration))
                   : add_workgroup_memref(v, type);
    map_set(&buffers, declaration.ptr, buffer.ptr);
    replace_uses(result(*op, 0), buffer);
  }
  EACH (op, uses)
    erase_op(*op);
  explain(v->c, v->entry,
          "its shared memory is a buffer of the kernel, which merged blocks can each have");
  return OK;
}

Status own_shared_memory(Compilation *c, Op entry) { return run_on_tuned(c, entry, own); }
