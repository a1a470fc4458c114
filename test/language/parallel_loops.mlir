// Parallel loops in host code run on the device, for any rank, bounds and steps.
// RUN: %run %s | FileCheck %s --match-full-lines
// RUN: %run %s -O0 | FileCheck %s --match-full-lines
// RUN: kopt %s --map-parallel-loops | FileCheck %s --check-prefix=MAPPED \
// RUN:   --implicit-check-not='{{(scf|affine)\.(parallel|forall)}}'
// MAPPED-COUNT-6: gpu.launch blocks

memref.global "private" @marks : memref<8xi32> = dense<0>

func.func @sum_and_max(%from: index, %to: index, %step: index) {
  %first = arith.constant 1000 : index
  %least = arith.constant -1.0 : f32
  %sum, %max = scf.parallel (%i) = (%from) to (%to) step (%step) init (%first, %least) -> (index, f32) {
    %whole = arith.index_cast %i : index to i64
    %real = arith.sitofp %whole : i64 to f32
    %one = arith.constant 1 : index
    scf.reduce(%i, %real : index, f32) {
    ^bb0(%a: index, %b: index):
      %same = arith.divui %b, %one : index
      %r = arith.addi %a, %same : index
      scf.reduce.return %r : index
    }, {
    ^bb0(%a: f32, %b: f32):
      %r = arith.maximumf %a, %b : f32
      scf.reduce.return %r : f32
    }
  }
  vector.print %sum : index
  vector.print %max : f32
  return
}

// Called from a parallel loop, so its own is sequential.
func.func @triangle(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %r = arith.addi %a, %b : index
      scf.reduce.return %r : index
    }
  }
  return %sum : index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %below = arith.constant -7 : index
  %many = arith.constant 200000 : index

  // CHECK: 19999901000
  // CHECK-NEXT: 199999
  call @sum_and_max(%c0, %many, %c1) : (index, index, index) -> ()
  // CHECK-NEXT: 995
  // CHECK-NEXT: 5
  call @sum_and_max(%below, %c8, %c3) : (index, index, index) -> ()
  // CHECK-NEXT: 1000
  // CHECK-NEXT: -1
  call @sum_and_max(%c8, %below, %c1) : (index, index, index) -> ()

  // Five dimensions; each element gets its own position.
  %cells = memref.alloc() : memref<2x3x4x5x6xindex>
  scf.forall (%a, %b, %c, %d, %e) in (2, 3, 4, 5, 6) {
    %at = affine.linearize_index [%a, %b, %c, %d, %e] by (2, 3, 4, 5, 6) : index
    memref.store %at, %cells[%a, %b, %c, %d, %e] : memref<2x3x4x5x6xindex>
  }
  %flat = memref.collapse_shape %cells [[0, 1, 2, 3, 4]] : memref<2x3x4x5x6xindex> into memref<720xindex>
  %squares = affine.parallel (%i) = (0) to (720) reduce ("addi") -> i64 {
    %cell = affine.load %flat[%i] : memref<720xindex>
    %square = arith.muli %cell, %i : index
    %term = arith.index_cast %square : index to i64
    affine.yield %term : i64
  }
  // CHECK-NEXT: 124156920
  vector.print %squares : i64

  // Blocks and threads, named by attributes.
  %row = memref.alloca() : memref<8xindex>
  scf.forall (%block) in (2) {
    %start = affine.apply affine_map<(b) -> (4 * b)>(%block)
    scf.forall (%thread) in (4) {
      %i = arith.addi %start, %thread : index
      %sum = func.call @triangle(%i) : (index) -> index
      memref.store %sum, %row[%i] : memref<8xindex>
    } {mapping = [#gpu.thread<x>]}
    gpu.barrier
  } {mapping = [#gpu.block<x>]}
  %triangles = vector.load %row[%c0] : memref<8xindex>, vector<8xindex>
  // CHECK-NEXT: ( 0, 1, 3, 6, 10, 15, 21, 28 )
  vector.print %triangles : vector<8xindex>

  // The host sees what a loop writes to a global, and an empty range writes nothing.
  %seven = arith.constant 7 : i32
  scf.parallel (%i) = (%c1) to (%c8) step (%c3) {
    %marks = memref.get_global @marks : memref<8xi32>
    memref.store %seven, %marks[%i] : memref<8xi32>
  }
  %marks = memref.get_global @marks : memref<8xi32>
  scf.parallel (%i, %j) = (%c0, %c3) to (%c8, %c2) step (%c1, %c1) {
    memref.store %seven, %marks[%i] : memref<8xi32>
  }
  %seen = vector.load %marks[%c0] : memref<8xi32>, vector<8xi32>
  // CHECK-NEXT: ( 0, 7, 0, 0, 7, 0, 0, 7 )
  vector.print %seen : vector<8xi32>
  memref.dealloc %cells : memref<2x3x4x5x6xindex>
  return
}
