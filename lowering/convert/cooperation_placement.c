// Static shared memory stops at 48 KiB. The buffers of an entry that needs more go to the start of
// dynamic shared memory, and `kernel.shared_bytes` tells the launcher how much to add for them.
#include "lowering/convert/cooperation.h"

#include "runtime/device.h"

enum { MAX_BYTES = 227 << 10 /* on any GPU */ };

typedef struct Entry {
  Op op;
  Map reaches; // the functions that it may run, and the shared globals that they use
  int64_t static_bytes, moved_bytes;
} Entry;

typedef struct Placement {
  Arena *arena;
  Ops globals, uses; // in shared memory, and the `llvm.mlir.addressof` ops that name them
  LIST(Entry) entries;
} Placement;

static int64_t round_up_to(int64_t bytes, int64_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

static int64_t size_of(Arena *arena, Op global) {
  Builder b = builder_before(arena, global);
  return layout_of(&b, mlirTypeAttrGetValue(attr(global, "global_type"))).size;
}

static int64_t alignment_of(Op global) {
  return MAX(int_attr_or(global, "alignment", 0), SHARED_ALIGNMENT);
}

static Op global_of(Op use) {
  return find_symbol(enclosing_op(use, "gpu.module"), string_of(attr(use, "global_name")));
}

static bool reaches(const Entry *entry, Op op) {
  return map_get(&entry->reaches, op.ptr) != nullptr;
}

static Entry survey_entry(const Placement *p, Op op) {
  Entry entry = {op, {.arena = p->arena}};
  EACH (function, reachable_functions(p->arena, op))
    map_set(&entry.reaches, function->ptr, function->ptr);
  EACH (use, p->uses) {
    Op global = reaches(&entry, enclosing_function(*use)) ? global_of(*use) : (Op){};
    if (IS_NULL(global) || reaches(&entry, global))
      continue;
    map_set(&entry.reaches, global.ptr, global.ptr);
    entry.static_bytes =
        round_up_to(entry.static_bytes, alignment_of(global)) + size_of(p->arena, global);
  }
  return entry;
}

static Placement survey(Arena *arena, Op root) {
  Placement p = {arena};
  EACH_OP (op, region_block(root, 0))
    if (is_op(op, "llvm.mlir.global") && int_attr_or(op, "addr_space", 0) == SPACE_SHARED)
      PUSH(arena, p.globals, op);
  if (!p.globals.count)
    return p;
  EACH (use, ops_in(arena, root, "llvm.mlir.addressof"))
    if (pointer_space(type_of(result(*use, 0))) == SPACE_SHARED &&
        !IS_NULL(enclosing_function(*use)))
      PUSH(arena, p.uses, *use);
  EACH (kernel, kernels_in(arena, root))
    PUSH(arena, p.entries, survey_entry(&p, *kernel));
  return p;
}

// Takes `bytes` at one offset in each entry that reaches `user`, and gives that offset.
static int64_t reserve(Placement *p, Op user, int64_t bytes, int64_t alignment) {
  int64_t offset = 0;
  EACH (entry, p->entries)
    if (reaches(entry, user))
      offset = MAX(offset, round_up_to(entry->moved_bytes, alignment));
  EACH (entry, p->entries)
    if (reaches(entry, user))
      entry->moved_bytes = offset + bytes;
  return offset;
}

static bool must_move(const Placement *p, Op global) {
  EACH (entry, p->entries)
    if (entry->static_bytes > MAX_STATIC_SHARED_BYTES && reaches(entry, global))
      return size_of(p->arena, global) > 0;
  return false;
}

// Entries that share a function which uses the dynamic part must agree on where it starts.
static void align_dynamic_parts(Placement *p, Ops dynamic_uses) {
  for (int round = 0; round < p->entries.count; round++)
    EACH (use, dynamic_uses)
      reserve(p, enclosing_function(*use), 0, alignment_of(global_of(*use)));
}

static void redirect(Arena *arena, Op use, int64_t offset, int64_t alignment) {
  Builder b = builder_before(arena, use);
  Op dynamic = dynamic_shared_memory(&b);
  set_attr(dynamic, "alignment", int_attr(&b, 64, MAX(alignment, alignment_of(dynamic))));
  replace_op(use, VALUES(offset_bytes(&b, pointer_to_global(&b, dynamic), offset)));
}

static void move_globals(Placement *p) {
  Map offsets = {.arena = p->arena};
  EACH (global, p->globals)
    if (must_move(p, *global)) {
      int64_t *offset = NEW(p->arena, int64_t, 1);
      *offset = reserve(p, *global, round_up_to(size_of(p->arena, *global), SHARED_ALIGNMENT),
                        alignment_of(*global));
      map_set(&offsets, global->ptr, offset);
    }
  if (!offsets.count)
    return;
  Ops dynamic_uses = {};
  EACH (use, p->uses) {
    Op global = global_of(*use);
    const int64_t *offset = map_get(&offsets, global.ptr);
    if (offset)
      redirect(p->arena, *use, *offset, alignment_of(global));
    else if (size_of(p->arena, global) == 0)
      PUSH(p->arena, dynamic_uses, *use);
  }
  align_dynamic_parts(p, dynamic_uses);
  EACH (use, dynamic_uses) {
    int64_t alignment = alignment_of(global_of(*use));
    redirect(p->arena, *use, reserve(p, enclosing_function(*use), 0, alignment), alignment);
  }
}

static Status refuse_aliases(Arena *arena, Op root) {
  EACH (use, ops_in(arena, root, "llvm.mlir.addressof"))
    if (pointer_space(type_of(result(*use, 0))) == SPACE_SHARED &&
        is_op(global_of(*use), "llvm.mlir.alias"))
      return fail(*use, "shared memory cannot be named through an alias");
  return OK;
}

Status place_shared_memory(Compilation *c, Op root) {
  TRY(refuse_aliases(c->arena, root));
  Placement p = survey(c->arena, root);
  Builder b = builder_before(c->arena, root);
  EACH (global, p.globals)
    set_attr(*global, "alignment", int_attr(&b, 64, alignment_of(*global)));
  EACH (entry, p.entries)
    if (entry->static_bytes > MAX_BYTES)
      return fail(entry->op,
                  "this kernel needs %lld bytes of shared memory, and no GPU has more than %d",
                  (long long)entry->static_bytes, MAX_BYTES);
  move_globals(&p);
  EACH (global, p.globals)
    if (must_move(&p, *global))
      erase_op(*global);
  EACH (entry, p.entries)
    if (entry->moved_bytes)
      set_attr(entry->op, "kernel.shared_bytes", int_attr(&b, 64, entry->moved_bytes));
  return OK;
}
