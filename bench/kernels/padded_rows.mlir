// c = a v for a sparse matrix in ELLPACK form, in which a negative column marks padding.
!vector = memref<?xf32>
!matrix = memref<?x?xf32>
!integers = memref<?x?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @padded_rows(%c: !vector, %columns: !integers, %values: !matrix, %v: !vector) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %width = memref.dim %values, %c0 : !matrix
      %rows = memref.dim %values, %c1 : !matrix
      %i_lt_rows = arith.cmpi slt, %i, %rows : index
      scf.if %i_lt_rows {
        %sum = scf.for %k = %c0 to %width step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %0 = memref.load %columns[%k, %i] : !integers
          %column = arith.index_cast %0 : i32 to index
          %column_ge_0 = arith.cmpi sge, %column, %c0 : index
          %sum1 = scf.if %column_ge_0 -> (f32) {
            %1 = memref.load %values[%k, %i] : !matrix
            %2 = memref.load %v[%column] : !vector
            %3 = arith.mulf %1, %2 : f32
            %sum2 = arith.addf %sum_so_far, %3 : f32
            scf.yield %sum2 : f32
          } else {
            scf.yield %sum_so_far : f32
          }
          scf.yield %sum1 : f32
        }
        memref.store %sum, %c[%i] : !vector
      }
      gpu.return
    }
  }
}
