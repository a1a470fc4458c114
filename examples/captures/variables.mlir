// A launch uses the host's variables as they are: a struct that it reads, a member of another that
// it updates, a global, and an array. Nothing is allocated or copied by hand.
//
//   kopt run examples/captures/variables.mlir --transfers
//   kopt explain examples/captures/variables.mlir
!range = !llvm.struct<(i32, i32)>   // low, high
!tally = !llvm.struct<(i64, i32)>   // an id, and the count of values in the range

llvm.mlir.global internal @total(1000 : i32) : i32

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %hundred = arith.constant 100 : i32

  %range = llvm.alloca %one x !range : (i32) -> !llvm.ptr
  %range_high = llvm.getelementptr %range[0, 1] : (!llvm.ptr) -> !llvm.ptr, !range
  llvm.store %ten, %range : i32, !llvm.ptr
  llvm.store %hundred, %range_high : i32, !llvm.ptr
  %tally = llvm.alloca %one x !tally : (i32) -> !llvm.ptr
  %count = llvm.getelementptr %tally[0, 1] : (!llvm.ptr) -> !llvm.ptr, !tally
  llvm.store %zero, %count : i32, !llvm.ptr
  %total = llvm.mlir.addressof @total : !llvm.ptr
  %squares = memref.alloc() : memref<64xi32>

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %i = arith.index_cast %tx : index to i32
    %square = arith.muli %i, %i : i32
    memref.store %square, %squares[%tx] : memref<64xi32>
    %low = llvm.load %range : !llvm.ptr -> i32
    %high_at = llvm.getelementptr %range[0, 1] : (!llvm.ptr) -> !llvm.ptr, !range
    %high = llvm.load %high_at : !llvm.ptr -> i32
    %above = arith.cmpi sge, %square, %low : i32
    %below = arith.cmpi sle, %square, %high : i32
    %within = arith.andi %above, %below : i1
    scf.if %within {
      %old_count = llvm.atomicrmw add %count, %one monotonic : !llvm.ptr, i32
      %old_total = llvm.atomicrmw add %total, %square monotonic : !llvm.ptr, i32
    }
    gpu.terminator
  }

  %c63 = arith.constant 63 : index
  %last = memref.load %squares[%c63] : memref<64xi32>
  %counted = llvm.load %count : !llvm.ptr -> i32
  %summed = llvm.load %total : !llvm.ptr -> i32
  %all = vector.from_elements %last, %counted, %summed : vector<3xi32>
  vector.print %all : vector<3xi32>
  %want = arith.constant dense<[3969, 7, 1371]> : vector<3xi32>
  %same = arith.cmpi eq, %all, %want : vector<3xi32>
  %right = vector.reduction <and>, %same : vector<3xi1> into i1
  cf.assert %right, "the host does not see the kernel's writes"
  memref.dealloc %squares : memref<64xi32>
  return
}
