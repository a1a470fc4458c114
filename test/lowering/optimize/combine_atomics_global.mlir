// A raw pointer may point at a variable that the kernel also names.
// RUN: %python -c 'import numpy, sys; numpy.save(sys.argv[1], numpy.zeros(1, "i4"))' %t.npy
// RUN: %compare %s --grid=512 --block=256 %t.npy --expect='a0 == 3 << 17' | FileCheck %s
// CHECK: default: atomics not combined: other accesses may overlap argument 0

gpu.module @m {
  llvm.mlir.global @step(3 : i32) {addr_space = 1 : i32} : i32
  gpu.func @k(%total: !llvm.ptr) kernel {
    %at = llvm.mlir.addressof @step : !llvm.ptr<1>
    %step = llvm.load %at : !llvm.ptr<1> -> i32
    %old = llvm.atomicrmw add %total, %step monotonic : !llvm.ptr, i32
    gpu.return
  }
}
