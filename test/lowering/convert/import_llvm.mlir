// RUN: kopt %s --import-llvm --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: gpu.module @kernels
// CHECK-NOT: llvm.module_flags
// CHECK: func.func private @twice(%{{.*}}: i32) -> i32 {
// CHECK: gpu.func @k(%[[OUT:.*]]: !llvm.ptr {llvm.noalias}, %{{.*}}: !llvm.ptr {kernel.const, llvm.noalias}, %[[N:.*]]: i32) kernel
// CHECK-SAME: known_block_size = array<i32: 64, 1, 1>
// CHECK-NOT: llvm.alloca
// CHECK: gpu.thread_id y
// CHECK: %[[T:.*]] = arith.trunci
// CHECK: %[[SUM:.*]] = arith.addi %[[T]], %[[N]]
// CHECK: gpu.barrier
// CHECK: cf.cond_br
// CHECK: %[[TWICE:.*]] = func.call @twice(%[[SUM]])
// CHECK: llvm.store %[[TWICE]], %[[OUT]]
// CHECK-NOT: @unused
module attributes {llvm.target_triple = "nvptx64-nvidia-cuda"} {
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
  llvm.func @twice(%x: i32) -> i32 attributes {no_inline, optimize_none} {
    %y = llvm.add %x, %x : i32
    llvm.return %y : i32
  }
  llvm.func ptx_kernelcc @k(%out: !llvm.ptr {llvm.noalias}, %in: !llvm.ptr {llvm.noalias, llvm.readonly}, %n: i32)
      attributes {nvvm.reqntid = array<i32: 64>} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %variable = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %t = nvvm.read.ptx.sreg.tid.y : i32
    %sum = llvm.or disjoint %t, %n : i32
    llvm.store %sum, %variable : i32, !llvm.ptr
    nvvm.barrier0
    %first = llvm.icmp "ult" %t, %one : i32
    llvm.cond_br %first, ^write, ^exit
  ^write:
    %read = llvm.load %variable : !llvm.ptr -> i32
    %twice = llvm.call @twice(%read) : (i32) -> i32
    llvm.store %twice, %out : i32, !llvm.ptr
    llvm.br ^exit
  ^exit:
    llvm.return
  }
  llvm.func @unused() {
    llvm.return
  }
}

// -----

// The index analysis sees through neither of these. Only a value that may be poison needs its freeze.
// CHECK: gpu.func @integers(%[[P:.*]]: !llvm.ptr, %[[N:.*]]: i32)
// CHECK: %[[REST:.*]] = arith.remsi
// CHECK-NEXT: %[[LARGER:.*]] = arith.maxui %[[REST]], %[[N]]
// CHECK-NEXT: %[[GAP:.*]] = arith.subi %[[LARGER]], %[[N]]
// CHECK-NEXT: %[[SHIFTED:.*]] = arith.shli %[[GAP]], %[[N]]
// CHECK-NEXT: llvm.freeze %[[SHIFTED]]
// CHECK-NOT: llvm.freeze
llvm.func ptx_kernelcc @integers(%p: !llvm.ptr, %n: i32) {
  %x = nvvm.read.ptx.sreg.tid.x : i32
  %rest = llvm.srem %x, %n : i32
  %safe = llvm.freeze %rest : i32
  %gap = llvm.intr.usub.sat(%safe, %n) : (i32, i32) -> i32
  %shifted = llvm.shl %gap, %n : i32
  %frozen = llvm.freeze %shifted : i32
  llvm.store %frozen, %p : i32, !llvm.ptr
  llvm.return
}

// -----

// Only the pairs that allow it become arith ops, which kopt fuses.
// CHECK-LABEL: func.func @floats
// CHECK-NEXT: arith.mulf %{{.*}} : f32
// CHECK-NEXT: arith.addf %{{.*}} fastmath<nnan> : f32
// CHECK-NEXT: llvm.fmul
// CHECK-NEXT: llvm.fadd
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.addf
// CHECK-NEXT: math.exp %{{.*}} fastmath<afn>
// CHECK-NEXT: math.sqrt
// CHECK-NEXT: llvm.call @__nv_erfinvf
// CHECK-LABEL: func.func @indices
// CHECK-NEXT: arith.ceildivsi
// CHECK-NEXT: arith.cmpi ule
// CHECK-NEXT: arith.index_cast %{{.*}} : index to i64
// CHECK-NEXT: arith.trunci
// CHECK-NEXT: arith.index_castui
// A function whose address is taken keeps its kind.
// CHECK: llvm.func @pointed_at
gpu.module @kernels {
  llvm.func @__nv_fast_expf(f32) -> f32
  llvm.func @__nv_sqrtf(f32) -> f32
  llvm.func @__nv_erfinvf(f32) -> f32
  func.func @floats(%x: f32) -> f32 {
    %0 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<contract>} : f32
    %1 = llvm.fadd %0, %x {fastmathFlags = #llvm.fastmath<contract, nnan>} : f32
    %2 = llvm.fmul %1, %x : f32
    %3 = llvm.fadd %2, %x : f32
    %4 = llvm.intr.fmuladd(%3, %x, %x) : (f32, f32, f32) -> f32
    %5 = llvm.call @__nv_fast_expf(%4) : (f32) -> f32
    %6 = llvm.call @__nv_sqrtf(%5) : (f32) -> f32
    %7 = llvm.call @__nv_erfinvf(%6) : (f32) -> f32
    return %7 : f32
  }
  func.func @indices(%a: index, %b: index) -> (i1, index, !llvm.ptr) {
    %0 = index.ceildivs %a, %b
    %1 = index.cmp ule(%0, %b)
    %2 = index.castu %0 : index to i32
    %3 = index.castu %2 : i32 to index
    %4 = llvm.mlir.addressof @pointed_at : !llvm.ptr
    return %1, %3, %4 : i1, index, !llvm.ptr
  }
  llvm.func @pointed_at() {
    llvm.return
  }
}

// -----

// expected-error @+1 {{these kernels were compiled for 'nvptx-nvidia-cuda', but kopt needs nvptx64}}
module attributes {llvm.target_triple = "nvptx-nvidia-cuda"} {
  llvm.func ptx_kernelcc @k() {
    llvm.return
  }
}

// -----

llvm.func @k() attributes {nvvm.kernel} {
  // expected-error @+1 {{the kernel 'k' can only be launched}}
  llvm.call @k() : () -> ()
  llvm.return
}
