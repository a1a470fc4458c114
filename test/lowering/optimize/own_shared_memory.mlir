// RUN: kopt %s %variants --own-shared-memory | FileCheck %s

// DEFINE: %{reverses} = %compare %s --grid=7 --block=64 random:7x64 --tile=3 --expect='a0 == old0[:, ::-1]'
// RUN: %{reverses} --kernel=from_cuda | FileCheck %s --check-prefix=MERGED
// RUN: %{reverses} --kernel=from_memref | FileCheck %s --check-prefix=MERGED
// MERGED: --tile=3: each block does the work of 3x1x1
// RUN: %{reverses} --kernel=with_callee | FileCheck %s --check-prefix=KEPT
// RUN: %{reverses} --kernel=aligned | FileCheck %s --check-prefix=KEPT
// KEPT: --tile=3: not coarsened: merged blocks could not each have this shared memory

!m = memref<?x64xi32>
!buffer = memref<64xi32, #gpu.address_space<workgroup>>
gpu.module @m {
  llvm.mlir.global internal @row() {addr_space = 3 : i32, alignment = 4 : i64} : !llvm.array<64 x i32>
  memref.global "private" @plain : !buffer
  memref.global "private" @wide : !buffer {alignment = 128 : i64}

  // Two reads of one global are one buffer.
  // CHECK-LABEL: @from_cuda__v0(
  // CHECK: llvm.mlir.addressof
  // CHECK-LABEL: @from_cuda__v1(
  // CHECK-SAME: workgroup(%{{[a-z0-9]+}} : memref<256xi8, #gpu.address_space<workgroup>>)
  // CHECK-NOT: llvm.mlir.addressof
  // CHECK: gpu.return
  gpu.func @from_cuda(%a: !m) kernel {
    %c63 = arith.constant 63 : i64
    %x = gpu.thread_id x
    %y = gpu.block_id x
    %at = arith.index_cast %x : index to i64
    %mirror = arith.subi %c63, %at : i64
    %own = memref.load %a[%y, %x] : !m
    %row = llvm.mlir.addressof @row : !llvm.ptr<3>
    %to = llvm.getelementptr %row[%at] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i32
    llvm.store %own, %to : i32, !llvm.ptr<3>
    gpu.barrier
    %again = llvm.mlir.addressof @row : !llvm.ptr<3>
    %from = llvm.getelementptr %again[%mirror] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i32
    %other = llvm.load %from : !llvm.ptr<3> -> i32
    memref.store %other, %a[%y, %x] : !m
    gpu.return
  }

  func.func @reverse(%a: !m, %to: !buffer, %from: !buffer) {
    %c63 = arith.constant 63 : index
    %x = gpu.thread_id x
    %y = gpu.block_id x
    %mirror = arith.subi %c63, %x : index
    %own = memref.load %a[%y, %x] : !m
    memref.store %own, %to[%x] : !buffer
    gpu.barrier
    %other = memref.load %from[%mirror] : !buffer
    memref.store %other, %a[%y, %x] : !m
    return
  }

  gpu.func @from_memref(%a: !m) kernel {
    %to = memref.get_global @plain : !buffer
    %from = memref.get_global @plain : !buffer
    func.call @reverse(%a, %to, %from) : (!m, !buffer, !buffer) -> ()
    gpu.return
  }

  func.func @look_up(%x: index) -> i32 attributes {no_inline} {
    %from = memref.get_global @plain : !buffer
    %v = memref.load %from[%x] : !buffer
    return %v : i32
  }

  // The callee would go on reading the global.
  // CHECK-LABEL: @with_callee__v1(
  // CHECK-NOT: workgroup(
  // CHECK: memref.get_global
  gpu.func @with_callee(%a: !m) kernel {
    %c63 = arith.constant 63 : index
    %x = gpu.thread_id x
    %y = gpu.block_id x
    %mirror = arith.subi %c63, %x : index
    %to = memref.get_global @plain : !buffer
    %own = memref.load %a[%y, %x] : !m
    memref.store %own, %to[%x] : !buffer
    gpu.barrier
    %other = func.call @look_up(%mirror) : (index) -> i32
    memref.store %other, %a[%y, %x] : !m
    gpu.return
  }

  gpu.func @aligned(%a: !m) kernel {
    %buffer = memref.get_global @wide : !buffer
    func.call @reverse(%a, %buffer, %buffer) : (!m, !buffer, !buffer) -> ()
    gpu.return
  }
}
