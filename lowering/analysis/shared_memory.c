#include "lowering/analysis/shared_memory.h"

#include "lowering/analysis/alignment.h"
#include "lowering/analysis/freedom.h"
#include "lowering/analysis/origins.h"
#include "lowering/analysis/usage.h"

Op shared_declaration(Op use) {
  Op global = global_behind(result(use, 0));
  return IS_NULL(global) ? use : global;
}

static int64_t bounded(int64_t size) {
  return size > 0 ? MIN(size, UNBOUNDED_SHARED_BYTES) : UNBOUNDED_SHARED_BYTES;
}

static int64_t memref_bytes(const Builder *b, Type type) {
  Shape shape;
  if (!shape_of(type, &shape) || IS_NULL(llvm_type_of(b, shape.element)))
    return UNBOUNDED_SHARED_BYTES;
  int64_t elements = shape.offset ? bounded(shape.offset) + 1 : 1;
  for (int axis = 0; axis < shape.rank; axis++)
    elements = bounded(elements + (bounded(shape.sizes[axis]) - 1) * bounded(shape.strides[axis]));
  return bounded(elements * bounded(layout_of(b, shape.element).size));
}

int64_t shared_bytes_of(const Builder *b, Op use) {
  if (!is_pointer(type_of(result(use, 0))))
    return memref_bytes(b, type_of(result(use, 0)));
  Attr type = attr(shared_declaration(use), "global_type"); // which an alias lacks
  return IS_NULL(type) ? UNBOUNDED_SHARED_BYTES
                       : bounded(layout_of(b, mlirTypeAttrGetValue(type)).size);
}

int64_t shared_bytes_in(Arena *arena, Op kernel) {
  Builder b = builder_before(arena, kernel);
  int64_t total = 0;
  for (int i = 0; i < workgroup_buffer_count(kernel); i++) {
    Value buffer = argument(region_block(kernel, 0), parameter_count(kernel) + i);
    total += __builtin_align_up(memref_bytes(&b, type_of(buffer)), SHARED_ALIGNMENT);
  }
  Map counted = {.arena = arena};
  EACH (op, reachable_ops(arena, kernel)) {
    if (!is_module_shared_memory(*op) || map_get(&counted, shared_declaration(*op).ptr))
      continue;
    map_set(&counted, shared_declaration(*op).ptr, op->ptr);
    total += __builtin_align_up(shared_bytes_of(&b, *op), SHARED_ALIGNMENT);
  }
  return total;
}
