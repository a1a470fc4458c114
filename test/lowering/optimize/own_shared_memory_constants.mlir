// RUN: kopt %s %variants --own-shared-memory | FileCheck %s

// The pointer in @table would go on leading to the global.
// CHECK-LABEL: @k__v1(
// CHECK-NOT: workgroup(
// CHECK: llvm.mlir.addressof @cell
gpu.module @m {
  llvm.mlir.global internal @cell() {addr_space = 3 : i32} : i32
  llvm.mlir.global internal constant @table() {addr_space = 1 : i32} : !llvm.ptr<3> {
    %cell = llvm.mlir.addressof @cell : !llvm.ptr<3>
    llvm.return %cell : !llvm.ptr<3>
  }

  gpu.func @k(%out: memref<i32>, %v: i32) kernel {
    %cell = llvm.mlir.addressof @cell : !llvm.ptr<3>
    llvm.store %v, %cell : i32, !llvm.ptr<3>
    %table = llvm.mlir.addressof @table : !llvm.ptr<1>
    %same = llvm.load %table : !llvm.ptr<1> -> !llvm.ptr<3>
    %read = llvm.load %same : !llvm.ptr<3> -> i32
    memref.store %read, %out[] : memref<i32>
    gpu.return
  }
}
