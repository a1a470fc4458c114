// The sum of each 7 neighbours in a line, staged with their halo in shared memory.
!vector = memref<?xf32>
!tile = memref<262xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @shared_window(%c: !vector, %a: !vector)
        workgroup(%tile : !tile) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c6 = arith.constant 6 : index
      %c7 = arith.constant 7 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %t = gpu.thread_id x
      %n = memref.dim %c, %c0 : !vector
      %length = memref.dim %a, %c0 : !vector
      %i_lt_length = arith.cmpi slt, %i, %length : index
      scf.if %i_lt_length {
        %0 = memref.load %a[%i] : !vector
        memref.store %0, %tile[%t] : !tile
      }
      %t_lt_6 = arith.cmpi slt, %t, %c6 : index
      %i_plus_256 = arith.addi %i, %c256 : index
      %1 = arith.cmpi slt, %i_plus_256, %length : index
      %in_halo = arith.andi %t_lt_6, %1 : i1
      scf.if %in_halo {
        %2 = memref.load %a[%i_plus_256] : !vector
        %t_plus_256 = arith.addi %t, %c256 : index
        memref.store %2, %tile[%t_plus_256] : !tile
      }
      gpu.barrier
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %sum = scf.for %k = %c0 to %c7 step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %t_plus_k = arith.addi %t, %k : index
          %3 = memref.load %tile[%t_plus_k] : !tile
          %sum1 = arith.addf %sum_so_far, %3 : f32
          scf.yield %sum1 : f32
        }
        memref.store %sum, %c[%i] : !vector
      }
      gpu.return
    }
  }
}
