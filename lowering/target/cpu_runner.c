// Builds the function that the CPU device calls for an entry. Unless the entry cooperates, that is
// a nest of loops over its threads, for LLVM to vectorise:
//
//   for z, for y: for each block along x, for x: kernel(parameters..., &thread)
//
// A row is finished across all the blocks before the next, so memory is swept as by a plain loop.
#include "lowering/target/cpu_steps.h"
#include "runtime/cpu_kernel.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <string.h>

typedef struct Runner {
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMValueRef function;
  LLVMTypeRef i32;
} Runner;

static bool has_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

static LLVMValueRef at_offset(Runner *r, LLVMValueRef base, size_t bytes) {
  LLVMValueRef offset = LLVMConstInt(r->i32, bytes, false);
  return LLVMBuildInBoundsGEP2(r->builder, LLVMInt8TypeInContext(r->context), base, &offset, 1, "");
}

static LLVMValueRef read_parameter(Runner *r, LLVMValueRef kernel, unsigned index, int64_t offset) {
  LLVMValueRef address = at_offset(r, LLVMGetParam(r->function, 0), (size_t)offset);
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
  if (!has_attribute(kernel, index + 1, "byval")) {
    // The spare bits of an integer's last byte may hold anything.
    LLVMTypeRef stored =
        LLVMGetTypeKind(type) == LLVMIntegerTypeKind
            ? LLVMIntTypeInContext(r->context, (LLVMGetIntTypeWidth(type) + 7) / 8 * 8)
            : type;
    LLVMValueRef value = LLVMBuildLoad2(r->builder, stored, address, "");
    LLVMSetAlignment(value, 1);
    return LLVMBuildTruncOrBitCast(r->builder, value, type, "");
  }
  if (has_attribute(kernel, index + 1, "readonly") || has_attribute(kernel, index + 1, "readnone"))
    LLVMRemoveEnumAttributeAtIndex(kernel, index + 1, attribute_kind("byval")); // spares the copy
  return LLVMBuildPointerCast(r->builder, address, type, "");
}

// ---- Metadata

static void set_metadata(Runner *r, LLVMValueRef instruction, const char *kind,
                         LLVMMetadataRef node) {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(r->context, kind, (unsigned)strlen(kind)),
                  LLVMMetadataAsValue(r->context, node));
}

static LLVMMetadataRef number_node(Runner *r, unsigned number) {
  return LLVMValueAsMetadata(LLVMConstInt(r->i32, number, false));
}

static LLVMMetadataRef hint(Runner *r, const char *name, LLVMMetadataRef value) {
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(r->context, name, strlen(name)), value};
  return LLVMMDNodeInContext2(r->context, parts, value ? 2 : 1);
}

// A group is an empty node that is distinct from all others. The C API makes a node distinct only
// when its parser meets one.
static LLVMMetadataRef new_access_group(Runner *r) {
  static const char text[] = "!group = !{!0}\n!0 = distinct !{}";
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
  LLVMModuleRef holder;
  LLVMValueRef group;
  if (LLVMParseIRInContext(r->context, buffer, &holder, nullptr))
    return nullptr;
  LLVMGetNamedMetadataOperands(holder, "group", &group);
  LLVMDisposeModule(holder); // the context owns the node
  return LLVMValueAsMetadata(group);
}

// A loop's node starts with itself.
static void describe_loop(Runner *r, LLVMValueRef latch, LLVMMetadataRef group) {
  LLVMMetadataRef self = LLVMTemporaryMDNode(r->context, nullptr, 0);
  LLVMMetadataRef parts[] = {self, hint(r, "llvm.loop.unroll.disable", nullptr),
                             hint(r, "llvm.loop.interleave.count", number_node(r, 1)),
                             hint(r, "llvm.loop.parallel_accesses", group)};
  LLVMMetadataRef node = LLVMMDNodeInContext2(r->context, parts, COUNT(parts) - !group);
  LLVMMetadataReplaceAllUsesWith(self, node);
  set_metadata(r, latch, "llvm.loop", node);
}

// ---- Loops

typedef struct Loop {
  LLVMValueRef counter, trips;
} Loop;

// It makes one trip at least.
static Loop open_loop(Runner *r, LLVMValueRef trips) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(r->builder);
  LLVMBasicBlockRef body = LLVMAppendBasicBlockInContext(r->context, r->function, "");
  LLVMBuildBr(r->builder, body);
  LLVMPositionBuilderAtEnd(r->builder, body);
  LLVMValueRef counter = LLVMBuildPhi(r->builder, r->i32, ""), zero = LLVMConstNull(r->i32);
  LLVMAddIncoming(counter, &zero, &before, 1);
  return (Loop){counter, trips};
}

static LLVMValueRef add_ids(Runner *r, LLVMValueRef x, LLVMValueRef y) {
  LLVMValueRef sum = LLVMBuildNUWAdd(r->builder, x, y, "");
  LLVMSetNSW(sum, true);
  return sum;
}

// Returns the branch back.
static LLVMValueRef close_loop(Runner *r, Loop loop) {
  LLVMBasicBlockRef last = LLVMGetInsertBlock(r->builder);
  LLVMBasicBlockRef after = LLVMAppendBasicBlockInContext(r->context, r->function, "");
  LLVMValueRef next = add_ids(r, loop.counter, LLVMConstInt(r->i32, 1, false));
  LLVMAddIncoming(loop.counter, &next, &last, 1);
  LLVMValueRef latch =
      LLVMBuildCondBr(r->builder, LLVMBuildICmp(r->builder, LLVMIntNE, next, loop.trips, ""),
                      LLVMGetInstructionParent(loop.counter), after);
  LLVMPositionBuilderAtEnd(r->builder, after);
  return latch;
}

static bool is_ordinary(LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction) || LLVMIsAtomic(instruction))
    return false;
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return !LLVMGetVolatile(instruction);
  return !LLVMIsACallInst(instruction) || LLVMIsAIntrinsicInst(instruction);
}

// Threads do not race, but as trips of one loop they would share their private memory.
static bool are_independent(LLVMValueRef kernel) {
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
    if (has_attribute(kernel, i + 1, "byval"))
      return false;
  EACH_INSTRUCTION (instruction, kernel)
    if (!is_ordinary(instruction))
      return false;
  return true;
}

// Copies a field of the device's thread, which lies in [lowest, highest], into the loops' own.
static LLVMValueRef copy_field(Runner *r, LLVMValueRef thread, size_t offset, unsigned lowest,
                               unsigned highest) {
  LLVMValueRef value =
      LLVMBuildLoad2(r->builder, r->i32, at_offset(r, LLVMGetParam(r->function, 1), offset), "");
  LLVMMetadataRef range[] = {number_node(r, lowest), number_node(r, highest + 1)};
  set_metadata(r, value, "range", LLVMMDNodeInContext2(r->context, range, 2));
  LLVMBuildStore(r->builder, value, at_offset(r, thread, offset));
  return value;
}

static size_t along(size_t array, int axis) { return array + (size_t)axis * sizeof(uint32_t); }

// The new thread is a local variable, so that once the kernel is inlined its fields are registers.
static void call_in_loops(Runner *r, LLVMValueRef kernel, LLVMValueRef *arguments,
                          bool independent) {
  LLVMValueRef thread = LLVMBuildAlloca(
      r->builder, LLVMArrayType2(LLVMInt64TypeInContext(r->context), sizeof(CpuThread) / 8), "");
  LLVMValueRef sizes[3], first_block[3];
  for (int axis = 0; axis < 3; axis++) {
    unsigned blocks = axis ? MAX_GRID_YZ : MAX_GRID_X;
    first_block[axis] =
        copy_field(r, thread, along(offsetof(CpuThread, block), axis), 0, blocks - 1);
    copy_field(r, thread, along(offsetof(CpuThread, geometry.grid), axis), 1, blocks);
    sizes[axis] = copy_field(r, thread, along(offsetof(CpuThread, geometry.block), axis), 1,
                             MAX_BLOCK_THREADS);
  }
  copy_field(r, thread, offsetof(CpuThread, geometry.shared_bytes), 0, UINT32_MAX - 1);

  Loop z = open_loop(r, sizes[2]), y = open_loop(r, sizes[1]);
  Loop blocks = open_loop(r, LLVMGetParam(r->function, 2)), x = open_loop(r, sizes[0]);
  LLVMValueRef ids[] = {x.counter, y.counter, z.counter,
                        add_ids(r, first_block[0], blocks.counter)};
  for (int i = 0; i < COUNT(ids); i++) // `block` follows `thread`
    LLVMBuildStore(r->builder, ids[i], at_offset(r, thread, along(offsetof(CpuThread, thread), i)));
  unsigned count = LLVMCountParams(kernel);
  arguments[count - 1] = thread;
  LLVMValueRef call =
      LLVMBuildCall2(r->builder, LLVMGlobalGetValueType(kernel), kernel, arguments, count, "");
  LLVMMetadataRef group = independent ? new_access_group(r) : nullptr;
  if (group)
    set_metadata(r, call, "llvm.access.group", group); // inlining hands it to each access
  describe_loop(r, close_loop(r, x), group);
  describe_loop(r, close_loop(r, blocks), nullptr);
  describe_loop(r, close_loop(r, y), nullptr);
  describe_loop(r, close_loop(r, z), nullptr);
}

void add_cpu_runner(NativeModule *native, const char *name, LLVMValueRef kernel, Integers offsets,
                    bool cooperates) {
  Runner r = {native->context, LLVMCreateBuilderInContext(native->context),
              .i32 = LLVMInt32TypeInContext(native->context)};
  LLVMTypeRef pointer = LLVMPointerTypeInContext(r.context, 0);
  r.function =
      LLVMAddFunction(native->module, name,
                      LLVMFunctionType(LLVMVoidTypeInContext(r.context),
                                       (LLVMTypeRef[]){pointer, pointer, r.i32}, 3, false));
  LLVMPositionBuilderAtEnd(r.builder, LLVMAppendBasicBlockInContext(r.context, r.function, ""));
  unsigned count = LLVMCountParams(kernel) - 1;
  LLVMValueRef *arguments = NEW(native->compilation->arena, LLVMValueRef, count + 1);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = read_parameter(&r, kernel, i, offsets.items[i]);
  arguments[count] = LLVMGetParam(r.function, 1);
  if (cooperates)
    LLVMBuildCall2(r.builder, LLVMGlobalGetValueType(kernel), kernel, arguments, count + 1, "");
  else
    call_in_loops(&r, kernel, arguments, are_independent(kernel));
  LLVMBuildRetVoid(r.builder);
  LLVMDisposeBuilder(r.builder);
  add_attribute(kernel, LLVMAttributeFunctionIndex, "alwaysinline");
  LLVMSetLinkage(kernel, LLVMInternalLinkage);
}
