// A variant that takes `x + first` not to wrap must not run a launch in which it does.
// RUN: %run %s --tile=4 | FileCheck %s
// CHECK: ( 1, 1, 1, 1, 1, 1, 1, 1 )
// CHECK-NEXT: ( 1, 1, 0, 0, 0, 0, 0, 0 )

!m = memref<8xi32>
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: !m, %first: index) kernel {
      %x = gpu.global_id x
      %sum = arith.addi %x, %first : index
      %grew = arith.cmpi sge, %sum, %first : index
      %v = arith.extui %grew : i1 to i32
      memref.store %v, %a[%x] : !m
      gpu.return
    }
  }

  func.func @launch(%first: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %a = gpu.alloc() : !m
    gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%a : !m, %first : index)
    %host = memref.alloca() : !m
    gpu.memcpy %host, %a : !m, !m
    %all = vector.load %host[%c0] : !m, vector<8xi32>
    vector.print %all : vector<8xi32>
    gpu.dealloc %a : !m
    return
  }

  func.func @main() {
    %large = arith.constant 0x10000000000 : index
    %nearly_largest = arith.constant 0x7FFFFFFFFFFFFFFE : index
    call @launch(%large) : (index) -> ()
    call @launch(%nearly_largest) : (index) -> ()
    return
  }
}
