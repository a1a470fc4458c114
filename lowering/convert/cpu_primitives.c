// The one table of what the GPU has and the CPU must build. What it lacks is an error.
#include "lowering/convert/cpu_primitives.h"

#include "dialects/types.h"
#include "lowering/convert/device_builder.h"
#include "lowering/convert/math_functions.h"

#include <mlir-c/Dialect/LLVM.h>
#include <string.h>

typedef struct Primitive Primitive;
struct Primitive {
  const char *name; // a `*` at its end stands for any text
  Status (*lower)(CpuBuilder *cpu, Op op, const Primitive *row);
  size_t number;
  const char *text;
};

static const char *name_of(Op op) {
  return is_op(op, "llvm.call")             ? string_of(attr(op, "callee"))
         : is_op(op, "llvm.call_intrinsic") ? string_of(attr(op, "intrin"))
                                            : op_name(op);
}

static Status refuse(Op op) {
  if (is_op(op, "llvm.inline_asm"))
    return fail(op, "inline PTX cannot run on the CPU: '%s'", string_of(attr(op, "asm_string")));
  return fail(op, "'%s' cannot run on the CPU", name_of(op));
}

static Status drop(CpuBuilder *, Op op, const Primitive *) {
  if (!is_unused(op))
    return refuse(op);
  erase_op(op);
  return OK;
}

static Status replace_integer(Builder *b, Op op, Value value) {
  int bits = result_count(op) ? integer_bits(type_of(result(op, 0))) : 0;
  return bits ? replace(op, llvm_resize(b, value, bits)) : drop(nullptr, op, nullptr);
}

// ---- Special registers

static Value field(CpuBuilder *cpu, size_t offset) {
  return thread_field(cpu, int_type(cpu->b, 32), offset);
}
#define FIELD(cpu, name) field(cpu, offsetof(CpuThread, name))

static Status read_field(CpuBuilder *cpu, Op op, const Primitive *row) {
  return replace_integer(cpu->b, op, field(cpu, row->number));
}

static Status read_constant(CpuBuilder *cpu, Op op, const Primitive *row) {
  return replace_integer(cpu->b, op, llvm_int(cpu->b, 32, (int64_t)row->number));
}

static Value place_in_block(CpuBuilder *cpu, const char *division) {
  Builder *b = cpu->b;
  Value place = FIELD(cpu, thread[2]);
  place = binary(b, "llvm.mul", place, FIELD(cpu, geometry.block[1]));
  place = binary(b, "llvm.add", place, FIELD(cpu, thread[1]));
  place = binary(b, "llvm.mul", place, FIELD(cpu, geometry.block[0]));
  place = binary(b, "llvm.add", place, FIELD(cpu, thread[0]));
  return binary(b, division, place, llvm_int(b, 32, CPU_WARP_LANES));
}

static Status read_place(CpuBuilder *cpu, Op op, const Primitive *row) {
  return replace_integer(cpu->b, op, place_in_block(cpu, row->text));
}

enum { BELOW = 1, SELF = 2, ABOVE = 4 };

static Status read_lane_mask(CpuBuilder *cpu, Op op, const Primitive *row) {
  Builder *b = cpu->b;
  size_t lanes = row->number & BELOW ? ~row->number : row->number;
  Value mask = llvm_int(b, 32, (lanes & SELF ? 1 : 0) | (lanes & ABOVE ? -2 : 0));
  mask = binary(b, "llvm.shl", mask, place_in_block(cpu, "llvm.urem"));
  return replace_integer(b, op,
                         binary(b, "llvm.xor", mask, llvm_int(b, 32, -(lanes != row->number))));
}

static Status read_clock(CpuBuilder *cpu, Op op, const Primitive *) {
  Builder *b = cpu->b;
  return replace_integer(
      b, op, call_external(b, CPU_RUNTIME_PREFIX "cpu_clock", int_type(b, 64), (Values){}));
}

// ---- Waiting

static bool has_keyword(Builder *b, Op op, const char *name, const char *keyword) {
  return has_attr(op, name) && strstr(attr_text(b->arena, attr(op, name)), keyword);
}

static Value segment_or_zero(Builder *b, Op op, int segment) {
  Values given = is_op(op, "nvvm.barrier") ? operand_segment(b->arena, op, segment) : (Values){};
  return given.count ? given.items[0] : llvm_int(b, 32, 0);
}

static Status barrier(CpuBuilder *cpu, Op op, const Primitive *) {
  Builder *b = cpu->b;
  CpuBarrierKind kind = has_keyword(b, op, "reductionOp", "and>")  ? BARRIER_ALL
                        : has_keyword(b, op, "reductionOp", "or>") ? BARRIER_ANY
                                                                   : BARRIER_COUNT;
  Value id = segment_or_zero(b, op, 0), threads = segment_or_zero(b, op, 1);
  if (is_op(op, "nvvm.barrier.arrive")) {
    kind = BARRIER_ARRIVE;
    id = operand_count(op) == 2 ? operand(op, 0) : id;
    threads = operand(op, operand_count(op) - 1);
  }
  Values arguments = VALUES(llvm_int(b, 32, kind), id, threads, segment_or_zero(b, op, 2));
  return replace_integer(b, op, call_scheduler(cpu, "cpu_barrier", int_type(b, 32), arguments));
}

// By how an op's `kind` attribute ends.
static const char *const warp_kinds[] = {
    [WARP_SHUFFLE_INDEX] = "shfl_kind idx>",
    [WARP_SHUFFLE_UP] = "shfl_kind up>",
    [WARP_SHUFFLE_DOWN] = "shfl_kind down>",
    [WARP_SHUFFLE_XOR] = "shfl_kind bfly>",
    [WARP_BALLOT] = "vote_sync_kind ballot>",
    [WARP_ALL] = "vote_sync_kind all>",
    [WARP_ANY] = "vote_sync_kind any>",
    [WARP_UNIFORM] = "vote_sync_kind uni>",
    [WARP_MATCH_ANY] = "match_sync_kind any>",
    [WARP_MATCH_ALL] = "match_sync_kind all>",
    [WARP_ADD] = "redux_kind add>",
    [WARP_AND] = "redux_kind and>",
    [WARP_OR] = "redux_kind or>",
    [WARP_XOR] = "redux_kind xor>",
    [WARP_MIN] = "redux_kind min>",
    [WARP_MAX] = "redux_kind max>",
    [WARP_UMIN] = "redux_kind umin>",
    [WARP_UMAX] = "redux_kind umax>",
};

static Value warp_result(Builder *b, Value packed, Type type) {
  if (!mlirTypeIsALLVMStructType(type))
    return integer_bits(type) ? llvm_resize(b, packed, integer_bits(type))
                              : convert(b, "llvm.bitcast", llvm_resize(b, packed, 32), type);
  Value value = warp_result(b, packed, mlirLLVMStructTypeGetElementType(type, 0));
  Value predicate = llvm_resize(b, binary(b, "llvm.lshr", packed, llvm_int(b, 64, 32)), 1);
  Value pair = build_value(b, (OpSpec){"llvm.mlir.poison", .results = TYPES(type)});
  return insert_value(b, insert_value(b, pair, value, POSITION(0)), predicate, POSITION(1));
}

// The row's number is the mask's place among the operands. The others keep their order.
static Status warp(CpuBuilder *cpu, Op op, const Primitive *row) {
  Builder *b = cpu->b;
  int kind = COUNT(warp_kinds) - 1;
  while (kind > WARP_SYNC && !has_keyword(b, op, "kind", warp_kinds[kind]))
    kind--;
  if (kind == WARP_SYNC && has_attr(op, "kind"))
    return refuse(op);
  Value zero = llvm_int(b, 32, 0), others[] = {zero, zero, zero};
  for (int i = 0, count = 0; i < operand_count(op); i++)
    if (i != (int)row->number)
      others[count++] = operand(op, i);
  if (!integer_bits(type_of(others[0])))
    others[0] = convert(b, "llvm.bitcast", others[0], int_type(b, 32));
  Value packed = call_scheduler(cpu, "cpu_warp", int_type(b, 64),
                                VALUES(llvm_int(b, 32, kind), operand(op, (int)row->number),
                                       llvm_resize(b, others[0], 64), others[1], others[2]));
  if (kind == WARP_SYNC)
    return drop(cpu, op, row);
  return replace(op, warp_result(b, packed, type_of(result(op, 0))));
}

static Status schedule(CpuBuilder *cpu, Op op, const Primitive *row) {
  call_scheduler(cpu, row->text, (Type){}, (Values){});
  return drop(cpu, op, row);
}

static Status fence(CpuBuilder *cpu, Op op, const Primitive *row) {
  enum { SEQUENTIALLY_CONSISTENT = 7 };
  Attr ordering = int_attr(cpu->b, 64, SEQUENTIALLY_CONSISTENT);
  build_op(cpu->b, (OpSpec){"llvm.fence", .attrs = ATTRS({"ordering", ordering})});
  return drop(cpu, op, row);
}

// ---- Calls

static Status trap(CpuBuilder *cpu, Op op, const Primitive *row) {
  call_with_ids(cpu, "cpu_trap", VALUES(located_message(cpu->b, "trap")));
  return drop(cpu, op, row);
}

static Status assertion(CpuBuilder *cpu, Op op, const Primitive *row) {
  if (operand_count(op) < 3)
    return refuse(op);
  call_with_ids(cpu, "cpu_assert_failed", VALUES(operand(op, 0), operand(op, 1), operand(op, 2)));
  return drop(cpu, op, row);
}

static Status call_instead(Builder *b, Op op, const char *name) {
  Type type = result_count(op) ? type_of(result(op, 0)) : (Type){};
  Value value = call_external(b, name, type, operands_from(b->arena, op, 0));
  return IS_NULL(value) ? drop(nullptr, op, nullptr) : replace(op, value);
}

static Status call(CpuBuilder *cpu, Op op, const Primitive *row) {
  return call_instead(cpu->b, op, row->text);
}

static Status keep(CpuBuilder *, Op, const Primitive *) { return OK; }

// The accurate function serves for the fast one too.
static Status libdevice(CpuBuilder *cpu, Op op, const Primitive *row) {
  const char *name = name_of(op) + strlen(row->name) - 1;
  if (!cpu_math_function(name))
    return fail(op, "libdevice's '%s' cannot run on the CPU", name_of(op));
  return call_instead(cpu->b, op, format(cpu->b->arena, CPU_MATH_PREFIX "%s", name));
}

// An exact op in place of an approximate one. The row's number says whether to divide 1 by it.
static Status exact(CpuBuilder *cpu, Op op, const Primitive *row) {
  Builder *b = cpu->b;
  Type type = result_count(op) == 1 ? type_of(result(op, 0)) : (Type){};
  if (IS_NULL(type) || operand_count(op) == 0 || (row->number && !mlirTypeIsAFloat(type)))
    return refuse(op);
  if (has_attr(op, FIRST_GUESS)) // a NaN, which leads to the exact op
    return replace(
        op, convert(b, "llvm.bitcast", llvm_int(b, (int)mlirFloatTypeGetWidth(type), -1), type));
  Value value =
      row->text ? build_value(b, (OpSpec){row->text, operands_from(b->arena, op, 0), TYPES(type)})
                : operand(op, 0);
  if (row->number)
    value = binary(b, "llvm.fdiv", convert(b, "llvm.uitofp", llvm_int(b, 32, 1), type), value);
  return replace(op, value);
}

static Status dot_bytes(CpuBuilder *cpu, Op op, const Primitive *) {
  Builder *b = cpu->b;
  Type i32 = int_type(b, 32);
  Value factors[2];
  for (int i = 0; i < COUNT(factors); i++)
    factors[i] = convert(
        b, has_keyword(b, op, i ? "b_type" : "a_type", "<signed>") ? "llvm.sext" : "llvm.zext",
        operand(op, i), vector_type(i32, 4));
  Value sum =
      convert(b, "llvm.intr.vector.reduce.add", binary(b, "llvm.mul", factors[0], factors[1]), i32);
  return replace(op, binary(b, "llvm.add", sum, operand(op, 2)));
}

// The row's number is the rank. The coordinates that a texture lacks are 0.
static Status sample(CpuBuilder *cpu, Op op, const Primitive *row) {
  Builder *b = cpu->b;
  const char *name = name_of(op);
  Type type = result_count(op) == 1 ? type_of(result(op, 0)) : (Type){}, i32 = int_type(b, 32);
  if (!equal(strrchr(name, '.'), ".f32") || operand_count(op) != 1 + (int)row->number ||
      IS_NULL(type) || !mlirTypeIsALLVMStructType(type))
    return refuse(op);
  Values arguments = operands_from(b->arena, op, 0);
  while (arguments.count <= MAX_TEXTURE_RANK)
    PUSH(b->arena, arguments,
         convert(b, "llvm.bitcast", llvm_int(b, 32, 0), mlirF32TypeGet(b->context)));
  Value bits =
      call_external(b, CPU_RUNTIME_PREFIX "cpu_sample", vector_type(i32, MAX_CHANNELS), arguments);
  Value texel = build_value(b, (OpSpec){"llvm.mlir.poison", .results = TYPES(type)});
  for (int i = 0; i < mlirLLVMStructTypeGetNumElementTypes(type); i++) {
    Value lane = build_value(
        b, (OpSpec){"llvm.extractelement", VALUES(bits, llvm_int(b, 32, i)), TYPES(i32)});
    lane = convert(b, "llvm.bitcast", lane, mlirLLVMStructTypeGetElementType(type, i));
    texel = insert_value(b, texel, lane, POSITION(i));
  }
  return replace(op, texel);
}

#define REGISTER(name) "nvvm.read.ptx.sreg." name
#define AXES(name, array)                                                                          \
  {REGISTER(name ".x"), read_field, offsetof(CpuThread, array[0])},                                \
      {REGISTER(name ".y"), read_field, offsetof(CpuThread, array[1])}, {                          \
    REGISTER(name ".z"), read_field, offsetof(CpuThread, array[2])                                 \
  }

static const Primitive primitives[] = {
    AXES("tid", thread),
    AXES("ctaid", block),
    AXES("ntid", geometry.block),
    AXES("nctaid", geometry.grid),
    // Each block is a cluster of its own.
    AXES("clusterid", block),
    AXES("nclusterid", geometry.grid),
    {REGISTER("cluster.ctaid.*"), read_constant, 0},
    {REGISTER("cluster.nctaid.*"), read_constant, 1},
    {REGISTER("dynamic.smem.size"), read_field, offsetof(CpuThread, geometry.shared_bytes)},
    {REGISTER("warpsize"), read_constant, CPU_WARP_LANES},
    {REGISTER("laneid"), read_place, .text = "llvm.urem"},
    {REGISTER("warpid"), read_place, .text = "llvm.udiv"},
    {REGISTER("lanemask.eq"), read_lane_mask, SELF},
    {REGISTER("lanemask.lt"), read_lane_mask, BELOW},
    {REGISTER("lanemask.le"), read_lane_mask, BELOW | SELF},
    {REGISTER("lanemask.gt"), read_lane_mask, ABOVE},
    {REGISTER("lanemask.ge"), read_lane_mask, ABOVE | SELF},
    {REGISTER("clock*"), read_clock},
    {REGISTER("globaltimer*"), read_clock},

    {"nvvm.barrier0", barrier},
    {"nvvm.barrier", barrier},
    {"nvvm.barrier.arrive", barrier},
    {"nvvm.bar.warp.sync", warp},
    {"nvvm.shfl.sync", warp},
    {"nvvm.vote.sync", warp},
    {"nvvm.match.sync", warp},
    {"nvvm.redux.sync", warp, 1},
    {"nvvm.nanosleep", schedule, .text = "cpu_yield"},
    {"nvvm.exit", schedule, .text = "cpu_exit"},
    {"nvvm.memory.barrier", fence},
    {"llvm.nvvm.membar.*", fence},
    {"nvvm.griddepcontrol", drop}, // launches never overlap
    {"nvvm.prefetch", drop},
    {"nvvm.dot.accumulate.4way", dot_bytes},

    {"llvm.nvvm.tex.unified.1d.v4*", sample, 1},
    {"llvm.nvvm.tex.unified.2d.v4*", sample, 2},
    {"llvm.nvvm.tex.unified.3d.v4*", sample, 3},

    {"llvm.intr.trap", trap},
    {"llvm.intr.debugtrap", trap},
    {"__assertfail", assertion},
    {"vprintf", call, .text = CPU_RUNTIME_PREFIX "cpu_vprintf"},
    {"malloc", keep},
    {"free", keep},

    {LIBDEVICE_PREFIX "fast_*", libdevice},
    {LIBDEVICE_PREFIX "*", libdevice},
    {"llvm.nvvm.sin.approx*", exact, .text = "llvm.intr.sin"},
    {"llvm.nvvm.cos.approx*", exact, .text = "llvm.intr.cos"},
    {"llvm.nvvm.ex2.approx*", exact, .text = "llvm.intr.exp2"},
    {"llvm.nvvm.lg2.approx*", exact, .text = "llvm.intr.log2"},
    {"llvm.nvvm.sqrt.approx*", exact, .text = "llvm.intr.sqrt"},
    {"llvm.nvvm.div.approx*", exact, .text = "llvm.fdiv"},
    {"llvm.nvvm.div.full*", exact, .text = "llvm.fdiv"},
    {"llvm.nvvm.rsqrt.approx*", exact, true, "llvm.intr.sqrt"},
    {"llvm.nvvm.rcp.approx*", exact, true},
    {"nvvm.rcp.approx*", exact, true},
};

bool is_primitive(Op op) {
  if (is_op(op, "llvm.call"))
    return has_attr(op, "callee") && IS_NULL(region_block(callee_of(op), 0));
  if (is_op(op, "llvm.call_intrinsic"))
    return starts_with(name_of(op), "llvm.nvvm.");
  return !in_dialect(op, "llvm") || is_op(op, "llvm.inline_asm") || is_op(op, "llvm.intr.trap") ||
         is_op(op, "llvm.intr.debugtrap");
}

Status lower_primitive(CpuBuilder *cpu, Op op) {
  const char *name = name_of(op);
  for (const Primitive *row = primitives; row < primitives + COUNT(primitives); row++) {
    size_t fixed = strcspn(row->name, "*");
    if (strncmp(name, row->name, fixed + !row->name[fixed]) == 0)
      return row->lower(cpu, op, row);
  }
  if (!is_op(op, "llvm.call") || starts_with(name, "llvm.nvvm."))
    return refuse(op);
  if (starts_with(name, "llvm.") || cpu->compilation->options.bitcode.count)
    return OK;
  return fail(op, "'%s' is not defined in device code: give it a body, or link bitcode that has it",
              name);
}
