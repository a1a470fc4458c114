// c = alpha a v + beta c for a banded matrix, stored as in BLAS: each column of the array holds the
// band's part of that column.
!vector = memref<?xf64>
!band = memref<?x?xf64, strided<[1, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @banded_matvec(%c: !vector, %band: !band, %v: !vector, %alpha: f64,
        %beta: f64) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f64
      %row = gpu.global_id x
      %n = memref.dim %c, %c0 : !vector
      %row_lt_n = arith.cmpi slt, %row, %n : index
      scf.if %row_lt_n {
        %band_size = memref.dim %band, %c0 : !band
        %reach = arith.divsi %band_size, %c2 : index
        %row_minus_reach = arith.subi %row, %reach : index
        %first = arith.maxsi %row_minus_reach, %c0 : index
        %row_plus_reach = arith.addi %row, %reach : index
        %0 = arith.addi %row_plus_reach, %c1 : index
        %end = arith.minsi %0, %n : index
        %sum = scf.for %column = %first to %end step %c1 iter_args(%sum_so_far = %zero) -> (f64) {
          %reach_plus_row = arith.addi %reach, %row : index
          %diagonal = arith.subi %reach_plus_row, %column : index
          %band_value = memref.load %band[%diagonal, %column] : !band
          %v_value = memref.load %v[%column] : !vector
          %1 = arith.mulf %band_value, %v_value : f64
          %sum1 = arith.addf %sum_so_far, %1 : f64
          scf.yield %sum1 : f64
        }
        %alpha_times_sum = arith.mulf %alpha, %sum : f64
        %c_value = memref.load %c[%row] : !vector
        %2 = arith.mulf %beta, %c_value : f64
        %new_c = arith.addf %alpha_times_sum, %2 : f64
        memref.store %new_c, %c[%row] : !vector
      }
      gpu.return
    }
  }
}
