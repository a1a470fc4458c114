// Corrects a solution by a block-diagonal matrix times its residual, one row per thread. The blocks
// are column-major.
!vector = memref<?xf64>
!blocks = memref<?x?x?xf64, strided<[1, ?, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @block_jacobi(%solution: !vector, %inverses: !blocks, %residual: !vector,
        %damping: f64) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f64
      %i = gpu.global_id x
      %n = memref.dim %solution, %c0 : !vector
      %order = memref.dim %inverses, %c0 : !blocks
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %block = arith.divsi %i, %order : index
        %row = arith.remsi %i, %order : index
        %sum = scf.for %column = %c0 to %order step %c1 iter_args(%sum_so_far = %zero) -> (f64) {
          %0 = memref.load %inverses[%row, %column, %block] : !blocks
          %block_times_order = arith.muli %block, %order : index
          %1 = arith.addi %block_times_order, %column : index
          %2 = memref.load %residual[%1] : !vector
          %3 = arith.mulf %0, %2 : f64
          %sum1 = arith.addf %sum_so_far, %3 : f64
          scf.yield %sum1 : f64
        }
        %4 = memref.load %solution[%i] : !vector
        %damping_times_sum = arith.mulf %damping, %sum : f64
        %5 = arith.addf %4, %damping_times_sum : f64
        memref.store %5, %solution[%i] : !vector
      }
      gpu.return
    }
  }
}
