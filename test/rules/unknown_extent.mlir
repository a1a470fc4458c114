// An argument that the kernel takes apart, or turns into a pointer, has no known extent, and keeps
// its base and offset. Each kernel gets element 1 of a buffer as %y, and elements 4 to 7 as %x. It
// writes to those through %y, between two loads of one of them.
// RUN: %run %s | FileCheck %s
// RUN: %run %s --tile=4 | FileCheck %s
// CHECK-COUNT-2: ( 0, 0, 0, 0, 3, 3, 3, 1 )

!all = memref<8xi32>
!view = memref<?xi32, strided<[1], offset: ?>>
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @metadata(%y: !view, %x: !view) kernel {
      %c2 = arith.constant 2 : index
      %c4 = arith.constant 4 : index
      %i = gpu.global_id x
      %base, %offset, %size, %stride = memref.extract_strided_metadata %y : !view -> memref<i32>, index, index, index
      // Offset 1 gives element 4. An offset that was folded into the base would give element 3.
      %twice_offset = arith.addi %offset, %offset : index
      %start = arith.addi %twice_offset, %c2 : index
      %beyond = memref.reinterpret_cast %base to offset: [%start], sizes: [%c4], strides: [1] : memref<i32> to !view
      %a = memref.load %x[%i] : !view
      %twice = arith.addi %a, %a : i32
      memref.store %twice, %beyond[%i] : !view
      %b = memref.load %x[%i] : !view
      %sum = arith.addi %a, %b : i32
      memref.store %sum, %beyond[%i] : !view
      gpu.return
    }

    gpu.func @pointer(%y: !view, %x: !view) kernel {
      %i = gpu.global_id x
      %base = memref.extract_aligned_pointer_as_index %y : !view -> index
      %bits = arith.index_cast %base : index to i64
      %first = llvm.inttoptr %bits : i64 to !llvm.ptr
      %beyond = llvm.getelementptr %first[4] : (!llvm.ptr) -> !llvm.ptr, i32
      %at = arith.index_cast %i : index to i64
      %p = llvm.getelementptr %beyond[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i32
      %a = memref.load %x[%i] : !view
      %twice = arith.addi %a, %a : i32
      llvm.store %twice, %p : i32, !llvm.ptr
      %b = memref.load %x[%i] : !view
      %sum = arith.addi %a, %b : i32
      llvm.store %sum, %p : i32, !llvm.ptr
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %start = arith.constant dense<[0, 0, 0, 0, 1, 1, 1, 1]> : vector<8xi32>
    %fresh = memref.alloca() : !all
    %device = gpu.alloc() : !all
    vector.store %start, %fresh[%c0] : !all, vector<8xi32>
    %y = memref.subview %device[%c1] [%c1] [1] : !all to !view
    %x = memref.subview %device[%c4] [%c4] [1] : !all to !view

    gpu.memcpy %device, %fresh : !all, !all
    gpu.launch_func @m::@metadata blocks in (%c1, %c1, %c1) threads in (%c3, %c1, %c1) args(%y : !view, %x : !view)
    call @show(%device) : (!all) -> ()

    gpu.memcpy %device, %fresh : !all, !all
    gpu.launch_func @m::@pointer blocks in (%c1, %c1, %c1) threads in (%c3, %c1, %c1) args(%y : !view, %x : !view)
    call @show(%device) : (!all) -> ()
    gpu.dealloc %device : !all
    return
  }

  func.func @show(%device: !all) {
    %c0 = arith.constant 0 : index
    %host = memref.alloca() : !all
    gpu.memcpy %host, %device : !all, !all
    %all = vector.load %host[%c0] : !all, vector<8xi32>
    vector.print %all : vector<8xi32>
    return
  }
}
