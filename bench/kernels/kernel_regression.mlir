// The mean of known values at each query, with Gaussian weights by distance in feature space.
!vector = memref<?xf32>
!points = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @kernel_regression(%estimates: !vector, %queries: !points, %known: !points,
        %values: !vector, %sharpness: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %n = memref.dim %queries, %c0 : !points
      %features = memref.dim %queries, %c1 : !points
      %m = memref.dim %known, %c0 : !points
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %sum, %weights = scf.for %j = %c0 to %m step %c1
            iter_args(%sum_so_far = %zero, %weights_so_far = %zero) -> (f32, f32) {
          %squared = scf.for %k = %c0 to %features step %c1
              iter_args(%squared_so_far = %zero) -> (f32) {
            %0 = memref.load %queries[%i, %k] : !points
            %1 = memref.load %known[%j, %k] : !points
            %gap = arith.subf %0, %1 : f32
            %gap_times_gap = arith.mulf %gap, %gap : f32
            %squared1 = arith.addf %squared_so_far, %gap_times_gap : f32
            scf.yield %squared1 : f32
          }
          %2 = arith.negf %sharpness : f32
          %3 = arith.mulf %2, %squared : f32
          %weight = math.exp %3 : f32
          %4 = memref.load %values[%j] : !vector
          %5 = arith.mulf %weight, %4 : f32
          %sum1 = arith.addf %sum_so_far, %5 : f32
          %weights1 = arith.addf %weights_so_far, %weight : f32
          scf.yield %sum1, %weights1 : f32, f32
        }
        %sum_over_weights = arith.divf %sum, %weights : f32
        memref.store %sum_over_weights, %estimates[%i] : !vector
      }
      gpu.return
    }
  }
}
