// Entries that are compiled on several threads give the bytes that the llvm stage gives on one.
// RUN: kopt %s --emit=ptx -o %t.ptx && FileCheck %s < %t.ptx
// RUN: kopt %s --emit=llvm | kopt --emit=ptx | cmp - %t.ptx
// RUN: kopt %examples/heat3d/point.mlir --emit=ptx -o %t.ptx
// RUN: kopt %examples/heat3d/point.mlir --emit=llvm | kopt --emit=ptx | cmp - %t.ptx

// A name may look like one that LLVM numbers.
// RUN: sed s/@pick/@__local_depot0/ %s > %t.mlir && kopt %t.mlir --emit=ptx -o %t.ptx
// RUN: kopt %t.mlir --emit=llvm | kopt --emit=ptx | cmp - %t.ptx

// CHECK: .entry pick(
// CHECK: __local_depot0[
// CHECK: $L__BB0_
// CHECK: .entry pick__v0(
// CHECK: __local_depot1[
// CHECK: $L__BB1_
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @pick(%x: memref<?xf32>, %n: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %i = gpu.global_id x
      %copy = memref.alloca() : memref<64xf32>
      scf.for %k = %c0 to %n step %c1 {
        %value = memref.load %x[%k] : memref<?xf32>
        memref.store %value, %copy[%k] : memref<64xf32>
      }
      %picked = memref.load %copy[%i] : memref<64xf32>
      %place = arith.addi %n, %i : index
      memref.store %picked, %x[%place] : memref<?xf32>
      gpu.return
    }
  }
}
