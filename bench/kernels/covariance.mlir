// The covariance of the columns of a table. The threads of one triangle write both.
!matrix = memref<?x?xf32>
!vector = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @covariance(%c: !matrix, %table: !matrix, %means: !vector) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %samples = memref.dim %table, %c0 : !matrix
      %n = memref.dim %table, %c1 : !matrix
      %y_lt_n = arith.cmpi slt, %y, %n : index
      %x_le_y = arith.cmpi sle, %x, %y : index
      %inside = arith.andi %y_lt_n, %x_le_y : i1
      scf.if %inside {
        %mean_x = memref.load %means[%x] : !vector
        %mean_y = memref.load %means[%y] : !vector
        %sum = scf.for %sample = %c0 to %samples step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %0 = memref.load %table[%sample, %x] : !matrix
          %1 = arith.subf %0, %mean_x : f32
          %2 = memref.load %table[%sample, %y] : !matrix
          %3 = arith.subf %2, %mean_y : f32
          %4 = arith.mulf %1, %3 : f32
          %sum1 = arith.addf %sum_so_far, %4 : f32
          scf.yield %sum1 : f32
        }
        %samples_minus_1 = arith.subi %samples, %c1 : index
        %5 = arith.index_cast %samples_minus_1 : index to i32
        %6 = arith.sitofp %5 : i32 to f32
        %estimate = arith.divf %sum, %6 : f32
        memref.store %estimate, %c[%y, %x] : !matrix
        memref.store %estimate, %c[%x, %y] : !matrix
      }
      gpu.return
    }
  }
}
