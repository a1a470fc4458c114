// A guard that would divide by zero fails. The first launch makes a variant whose geometry divides
// by %columns. The second must neither run that variant nor fault as it finds out.
// RUN: %run %s --tile=2 --decisions 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SPLIT <%t
// CHECK: 2016
// CHECK-NEXT: 2016
// SPLIT: the launch has an axis for each of its results

!m = memref<?x?xindex>
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%a: !m, %rows: index, %columns: index) kernel {
      %x = gpu.global_id x
      %count = arith.muli %rows, %columns : index
      %inside = arith.cmpi slt, %x, %count : index
      scf.if %inside {
        %row = arith.divui %x, %columns : index
        %column = arith.remui %x, %columns : index
        %product = arith.muli %row, %column : index
        memref.store %product, %a[%row, %column] : !m
      }
      gpu.return
    }
  }

  func.func @launch(%a: !m, %columns: index) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %c63 = arith.constant 63 : index
    %c64 = arith.constant 64 : index
    gpu.launch_func @m::@k blocks in (%c64, %c1, %c1) threads in (%c64, %c1, %c1) args(%a : !m, %c64 : index, %columns : index)
    %host = memref.alloc(%c64, %c64) : !m
    gpu.memcpy %host, %a : !m, !m
    %v = memref.load %host[%c63, %c32] : !m
    vector.print %v : index
    memref.dealloc %host : !m
    return
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %a = gpu.alloc(%c64, %c64) : !m
    call @launch(%a, %c64) : (!m, index) -> ()
    call @launch(%a, %c0) : (!m, index) -> ()
    gpu.dealloc %a : !m
    return
  }
}
