#include "dialects/effects.h"

#include "dialects/types.h"
#include "support/map.h"

#include <string.h>

enum { NO_ACCESS = -1, UPDATES = READS | WRITES | ATOMIC };

typedef struct Row {
  const char *name; // ends in `*` to cover a family
  Effects effects;
  int accessed;
} Row;

#define PURE(name) {name, 0, NO_ACCESS}
#define HAS(name, effects) {name, effects, NO_ACCESS}

// Each dialect has a table, in which the first row that matches counts.
static const Row arith_ops[] = {
    HAS("divs*", MAY_TRAP),
    HAS("divu*", MAY_TRAP),
    HAS("rems*", MAY_TRAP),
    HAS("remu*", MAY_TRAP),
    HAS("ceildiv*", MAY_TRAP),
    HAS("floordiv*", MAY_TRAP),
    PURE("*"),
};

static const Row llvm_ops[] = {
    {"load", READS, 0},
    {"store", WRITES, 1},
    PURE("getelementptr"),
    {"atomicrmw", UPDATES, 0},
    {"cmpxchg", UPDATES, 0},
    HAS("alloca", ALLOCATES),
    HAS("sdiv", MAY_TRAP),
    HAS("udiv", MAY_TRAP),
    HAS("srem", MAY_TRAP),
    HAS("urem", MAY_TRAP),
    PURE("mlir.*"),
    PURE("extract*"),
    PURE("insert*"),
    PURE("shufflevector"),
    PURE("add"),
    PURE("sub"),
    PURE("mul"),
    PURE("and"),
    PURE("or"),
    PURE("xor"),
    PURE("shl"),
    PURE("lshr"),
    PURE("ashr"),
    PURE("fadd"),
    PURE("fsub"),
    PURE("fmul"),
    PURE("fdiv"),
    PURE("frem"),
    PURE("fneg"),
    PURE("fcmp"),
    PURE("icmp"),
    PURE("select"),
    PURE("freeze"),
    PURE("trunc"),
    PURE("sext"),
    PURE("zext"),
    PURE("fp*"),
    PURE("sitofp"),
    PURE("uitofp"),
    PURE("bitcast"),
    PURE("addrspacecast"),
    PURE("ptrtoint"),
    PURE("inttoptr"),
    PURE("intr.fma"),
    PURE("intr.fsh*"),
    PURE("intr.bswap"),
    PURE("intr.bitreverse"),
    PURE("intr.sadd.*"),
    PURE("intr.uadd.*"),
    PURE("intr.ssub.*"),
    PURE("intr.usub.*"),
    PURE("intr.smul.*"),
    PURE("intr.umul.*"),
    PURE("intr.sqrt"),
    PURE("intr.fabs"),
    HAS("intr.trap", VISIBLE),
    PURE("func"),
    PURE("return"),
    PURE("br"),
    PURE("cond_br"),
};

static const Row memref_ops[] = {
    {"load", READS, 0},
    {"store", WRITES, 1},
    {"atomic_rmw", UPDATES, 1},
    {"generic_atomic_rmw", UPDATES, 0},
    PURE("atomic_yield"),
    HAS("alloca", ALLOCATES),
    HAS("copy", READS | WRITES),
    PURE("dim"),
    PURE("rank"),
    PURE("cast"),
    PURE("memory_space_cast"),
    PURE("reinterpret_cast"),
    PURE("subview"),
    PURE("view"),
    PURE("transpose"),
    PURE("expand_shape"),
    PURE("collapse_shape"),
    PURE("assume_alignment"),
    PURE("extract_*"),
    PURE("get_global"),
};

static const Row kernel_ops[] = {
    {"load", READS, 0},
    {"store", WRITES, 1},
    {"masked_load", READS, 0},
    {"masked_store", WRITES, 1},
    HAS("pass", VISIBLE),
    HAS("copy_*", VISIBLE),
    {"texture_create", READS | VISIBLE, 0},
    HAS("texture_sample", MAY_TRAP), // nothing writes a texture, but its handle may be stale
    HAS("texture_destroy", VISIBLE),
    PURE("*"),
};

static const Row vector_ops[] = {
    {"load", READS, 0},          {"store", WRITES, 1},
    {"maskedload", READS, 0},    {"maskedstore", WRITES, 0},
    {"gather", READS, 0},        {"scatter", WRITES, 0},
    {"expandload", READS, 0},    {"compressstore", WRITES, 0},
    {"transfer_read", READS, 0}, {"transfer_write", WRITES, 1},
    HAS("print", VISIBLE),       PURE("*"),
};

static const Row gpu_ops[] = {
    PURE("thread_id"),
    PURE("block_id"),
    PURE("block_dim"),
    PURE("grid_dim"),
    PURE("global_id"),
    PURE("dynamic_shared_memory"),
    PURE("func"),
    PURE("return"),
    PURE("yield"),
    PURE("terminator"),
    HAS("barrier", BARRIER),
    HAS("all_reduce", BARRIER | WARP),
    HAS("shuffle", WARP),
    HAS("rotate", WARP),
    HAS("lane_id", WARP),
    HAS("num_subgroups", WARP),
    HAS("subgroup_id", WARP),
    HAS("subgroup_size", WARP),
    HAS("subgroup_reduce", WARP),
    HAS("subgroup_broadcast", WARP),
    HAS("printf", VISIBLE),
};

static const Row nvvm_ops[] = {HAS("bar.warp.sync", WARP), HAS("vote.sync", WARP),
                               PURE("dot.accumulate.4way")};
static const Row scf_ops[] = {
    PURE("if"),
    PURE("for"),
    HAS("while", MAY_TRAP), // may never end
    PURE("index_switch"),
    PURE("execute_region"),
    PURE("yield"),
    PURE("condition"),
};

static const Row cf_ops[] = {
    HAS("assert", VISIBLE),
    PURE("*"),
};

static const Row func_ops[] = {
    PURE("func"),
    PURE("return"),
};

static const Row index_ops[] = {
    HAS("div*", MAY_TRAP),
    HAS("rem*", MAY_TRAP),
    HAS("ceildiv*", MAY_TRAP),
    HAS("floordiv*", MAY_TRAP),
    PURE("*"),
};

static const Row math_ops[] = {PURE("*")};
static const Row complex_ops[] = {PURE("*")};
static const Row ub_ops[] = {PURE("poison")};
static const Row builtin_ops[] = {PURE("unrealized_conversion_cast")};

typedef struct Dialect {
  const char *prefix;
  const Row *items;
  int count;
} Dialect;

#define DIALECT(name) {#name ".", name##_ops, COUNT(name##_ops)}

static const Dialect dialects[] = {
    DIALECT(arith),  DIALECT(llvm),   DIALECT(scf),     DIALECT(kernel), DIALECT(gpu),
    DIALECT(memref), DIALECT(vector), DIALECT(nvvm),    DIALECT(cf),     DIALECT(func),
    DIALECT(index),  DIALECT(math),   DIALECT(complex), DIALECT(ub),     DIALECT(builtin)};

static size_t common_length(const char *a, const char *b) {
  size_t same = 0;
  while (a[same] && a[same] == b[same])
    same++;
  return same;
}

static const Row *row_for(Op op) {
  static const Row unknown = HAS("", OPAQUE);
  const char *name = op_name(op);
  for (const Dialect *dialect = dialects; dialect < dialects + COUNT(dialects); dialect++) {
    size_t start = common_length(name, dialect->prefix);
    if (dialect->prefix[start])
      continue;
    EACH (row, *dialect) {
      size_t same = common_length(name + start, row->name);
      if (row->name[same] == '*' || (!name[start + same] && !row->name[same]))
        return row;
    }
  }
  return &unknown;
}

int accessed_operand(Op op) { return row_for(op)->accessed; }

// libdevice's functions of numbers only compute, and `__assertfail` only ends the launch.
static Effects effects_of_external(Op call) {
  const char *name = string_of(attr(call, "callee"));
  bool computes = name && starts_with(name, "__nv_");
  for (int i = 0; i < operand_count(call); i++)
    computes &= !is_pointer(type_of(operand(call, i)));
  return computes ? 0 : equal(name, "__assertfail") ? VISIBLE : OPAQUE;
}

Effects effects_of(Op op) {
  Effects effects = row_for(op)->effects;
  if (effects == OPAQUE && IS_ONE_OF(op, "func.call", "llvm.call") && IS_NULL(defined_callee(op)))
    return effects_of_external(op);
  if (effects & (READS | WRITES) && in_dialect(op, "llvm")) {
    bool ordered = !(effects & ATOMIC) && int_attr_or(op, "ordering", 0) != 0;
    if (ordered || has_attr(op, "volatile_"))
      effects |= OPAQUE;
  }
  int64_t divisor;
  if (effects == MAY_TRAP && region_count(op) == 0 && constant_int(operand(op, 1), &divisor) &&
      divisor > 0)
    return 0;
  return effects;
}

typedef struct Gathering {
  Effects effects;
  Map visited; // functions
} Gathering;

static MlirWalkResult gather(Op op, void *data) {
  Gathering *gathering = data;
  Op callee = defined_callee(op);
  if (IS_NULL(callee)) {
    gathering->effects |= effects_of(op);
  } else if (!map_get(&gathering->visited, callee.ptr)) {
    map_set(&gathering->visited, callee.ptr, callee.ptr);
    gathering->effects |= MAY_TRAP; // it may never return
    mlirOperationWalk(callee, gather, gathering, MlirWalkPreOrder);
  }
  return MlirWalkResultAdvance;
}

Effects effects_within(Op op) {
  Arena scratch = {};
  Gathering gathering = {.visited = {.arena = &scratch}};
  mlirOperationWalk(op, gather, &gathering, MlirWalkPreOrder);
  arena_free(&scratch);
  return gathering.effects;
}

static bool looks_dead(Op op) {
  if (!is_unused(op) || IS_NULL(mlirOperationGetNextInBlock(op)) || has_attr(op, "sym_name"))
    return false;
  return !is_op(op, "scf.while"); // a loop that only reads may be waiting for another thread
}

void erase_dead_ops(Arena *arena, Op root) {
  Ops ops = ops_in(arena, root, nullptr);
  Map with_effects = {.arena = arena}; // known from an op within, so that no nest is walked again
  for (int i = ops.count - 1; i >= 0; i--) {
    Op op = ops.items[i];
    bool is_known = map_get(&with_effects, op.ptr);
    if (!is_known && !looks_dead(op))
      continue;
    if (is_known || effects_within(op) & ~(READS | ALLOCATES | MAY_TRAP))
      map_set(&with_effects, parent_op(op).ptr, op.ptr);
    else
      erase_op(op);
  }
}
