// Twenty steps of Pascal's triangle between two host arrays that swap roles. The host does not touch
// them in the loop, so they stay on the device: one array goes in, and each comes back once.
//
//   kopt run examples/captures/swap_loop.mlir --transfers
!row = memref<?xi32>

func.func @step(%next: !row, %row: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %n = memref.dim %next, %c0 : !row
  %blocks = arith.ceildivui %n, %c32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %zero = arith.constant 0 : i32
      %is_first = arith.cmpi eq, %i, %c0 : index
      %left = scf.if %is_first -> i32 {
        scf.yield %zero : i32
      } else {
        %before = arith.subi %i, %c1 : index
        %value = memref.load %row[%before] : !row
        scf.yield %value : i32
      }
      %above = memref.load %row[%i] : !row
      %sum = arith.addi %left, %above : i32
      memref.store %sum, %next[%i] : !row
    }
    gpu.terminator
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %c20 = arith.constant 20 : index
  %n = arith.constant 100 : index
  %a = memref.alloc(%n) : !row
  %b = memref.alloc(%n) : !row
  scf.for %i = %c0 to %n step %c1 {
    %is_first = arith.cmpi eq, %i, %c0 : index
    %value = arith.extui %is_first : i1 to i32
    memref.store %value, %a[%i] : !row
  }
  %last, %spare = scf.for %t = %c0 to %c20 step %c1 iter_args(%row = %a, %next = %b) -> (!row, !row) {
    func.call @step(%next, %row) : (!row, !row) -> ()
    scf.yield %next, %row : !row, !row
  }
  %middle = memref.load %last[%c10] : !row
  vector.print %middle : i32
  %want = arith.constant 184756 : i32
  %right = arith.cmpi eq, %middle, %want : i32
  cf.assert %right, "the middle of the last row is not 20 choose 10"
  memref.dealloc %a : !row
  memref.dealloc %b : !row
  return
}
