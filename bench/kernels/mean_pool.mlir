// The mean of square windows, whose size and step are given at run time.
!matrix = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @mean_pool(%c: !matrix, %a: !matrix, %window: i32, %step: i32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %c, %c0 : !matrix
      %nx = memref.dim %c, %c1 : !matrix
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %k = arith.index_cast %window : i32 to index
        %s = arith.index_cast %step : i32 to index
        %sum = scf.for %j = %c0 to %k step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %sum1 = scf.for %i = %c0 to %k step %c1 iter_args(%sum_so_far1 = %sum_so_far) -> (f32) {
            %y_times_s = arith.muli %y, %s : index
            %0 = arith.addi %y_times_s, %j : index
            %x_times_s = arith.muli %x, %s : index
            %1 = arith.addi %x_times_s, %i : index
            %2 = memref.load %a[%0, %1] : !matrix
            %sum2 = arith.addf %sum_so_far1, %2 : f32
            scf.yield %sum2 : f32
          }
          scf.yield %sum1 : f32
        }
        %3 = arith.muli %window, %window : i32
        %4 = arith.sitofp %3 : i32 to f32
        %5 = arith.divf %sum, %4 : f32
        memref.store %5, %c[%y, %x] : !matrix
      }
      gpu.return
    }
  }
}
