// The mean of the features of each node's neighbours, for a graph in compressed sparse rows.
!matrix = memref<?x?xf32>
!integers = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @neighbour_mean(%c: !matrix, %starts: !integers, %neighbours: !integers,
        %features: !matrix) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1_i32 = arith.constant 1 : i32
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %c, %c0 : !matrix
      %nx = memref.dim %c, %c1 : !matrix
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %first = memref.load %starts[%y] : !integers
        %y_plus_1 = arith.addi %y, %c1 : index
        %end = memref.load %starts[%y_plus_1] : !integers
        %0 = arith.index_cast %first : i32 to index
        %1 = arith.index_cast %end : i32 to index
        %sum = scf.for %k = %0 to %1 step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %2 = memref.load %neighbours[%k] : !integers
          %3 = arith.index_cast %2 : i32 to index
          %4 = memref.load %features[%3, %x] : !matrix
          %sum1 = arith.addf %sum_so_far, %4 : f32
          scf.yield %sum1 : f32
        }
        %5 = arith.subi %end, %first : i32
        %6 = arith.maxsi %5, %c1_i32 : i32
        %7 = arith.sitofp %6 : i32 to f32
        %8 = arith.divf %sum, %7 : f32
        memref.store %8, %c[%y, %x] : !matrix
      }
      gpu.return
    }
  }
}
