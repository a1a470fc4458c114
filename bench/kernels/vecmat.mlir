// c = v a, in which each thread walks its own column.
!matrix = memref<?x?xf32>
!vector = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @vecmat(%c: !vector, %a: !matrix, %v: !vector) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %rows = memref.dim %a, %c0 : !matrix
      %columns = memref.dim %a, %c1 : !matrix
      %i_lt_columns = arith.cmpi slt, %i, %columns : index
      scf.if %i_lt_columns {
        %sum = scf.for %k = %c0 to %rows step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %0 = memref.load %v[%k] : !vector
          %1 = memref.load %a[%k, %i] : !matrix
          %2 = arith.mulf %0, %1 : f32
          %sum1 = arith.addf %sum_so_far, %2 : f32
          scf.yield %sum1 : f32
        }
        memref.store %sum, %c[%i] : !vector
      }
      gpu.return
    }
  }
}
