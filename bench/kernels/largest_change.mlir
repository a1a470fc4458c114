// The largest difference between two grids of integers, by one atomic per thread.
!result = memref<?xi32>
!grid = memref<?x?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @largest_change(%most: !result, %a: !grid, %b: !grid) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %a, %c0 : !grid
      %nx = memref.dim %a, %c1 : !grid
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %0 = memref.load %a[%y, %x] : !grid
        %1 = memref.load %b[%y, %x] : !grid
        %2 = arith.subi %0, %1 : i32
        %change = math.absi %2 : i32
        %old = memref.atomic_rmw maxs %change, %most[%c0] : (i32, !result) -> i32
      }
      gpu.return
    }
  }
}
