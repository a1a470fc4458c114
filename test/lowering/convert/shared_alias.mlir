// RUN: not kopt %s --emit=ptx -O0 2>&1 | FileCheck %s
// RUN: not kopt %s --emit=ptx 2>&1 | FileCheck %s
// RUN: not kopt run %s --device=cpu --grid=1 --block=1 7 2>&1 | FileCheck %s

gpu.module @m {
  llvm.mlir.global internal @cell() {addr_space = 3 : i32} : i32
  llvm.mlir.alias internal @other : i32 {
    %cell = llvm.mlir.addressof @cell : !llvm.ptr<3>
    llvm.return %cell : !llvm.ptr<3>
  }

  gpu.func @k(%v: i32) kernel {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: shared memory cannot be named through an alias
    %cell = llvm.mlir.addressof @other : !llvm.ptr<3>
    llvm.store %v, %cell : i32, !llvm.ptr<3>
    gpu.return
  }
}
