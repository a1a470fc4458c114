// A variant that was made for a grid within CUDA's limits must not run a taller one in pieces: it
// would take each piece for the first.
// RUN: %run %s --tile=1 --threads=32,1,1 | FileCheck %s
// CHECK: 1
// CHECK-NEXT: 2

!m = memref<?xi32>
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: !m) kernel {
      %one = arith.constant 1 : i32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %c32 = arith.constant 32 : index
      %row = arith.muli %y, %c32 : index
      %i = arith.addi %row, %x : index
      %v = memref.load %a[%i] : !m
      %w = arith.addi %v, %one : i32
      memref.store %w, %a[%i] : !m
      gpu.return
    }
  }

  func.func @launch(%a: !m, %rows: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func @m::@k blocks in (%c1, %rows, %c1) threads in (%c32, %c1, %c1) args(%a : !m)
    %n = memref.dim %a, %c0 : !m
    %host = memref.alloc(%n) : !m
    gpu.memcpy %host, %a : !m, !m
    %first = memref.load %host[%c0] : !m
    vector.print %first : i32
    memref.dealloc %host : !m
    return
  }

  func.func @main() {
    %zero = arith.constant 0 : i32
    %short = arith.constant 65535 : index
    %tall = arith.constant 65536 : index
    %n = arith.constant 2097152 : index
    %a = gpu.alloc(%n) : !m
    gpu.memset %a, %zero : !m, i32
    call @launch(%a, %short) : (!m, index) -> ()
    call @launch(%a, %tall) : (!m, index) -> ()
    gpu.dealloc %a : !m
    return
  }
}
