// The textbook matrix product, through tiles of 16 by 16 in shared memory.
!matrix = memref<?x?xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @shared_matmul(%c: !matrix, %a: !matrix, %b: !matrix)
        workgroup(%a_tile : !tile, %b_tile : !tile) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %ny = memref.dim %c, %c0 : !matrix
      %nx = memref.dim %c, %c1 : !matrix
      %nk = memref.dim %a, %c1 : !matrix
      %sum = scf.for %base = %c0 to %nk step %c16 iter_args(%sum_so_far = %zero) -> (f32) {
        %y_lt_ny = arith.cmpi slt, %y, %ny : index
        %base_plus_tx = arith.addi %base, %tx : index
        %0 = arith.cmpi slt, %base_plus_tx, %nk : index
        %inside = arith.andi %y_lt_ny, %0 : i1
        %from_a = scf.if %inside -> (f32) {
          %from_a1 = memref.load %a[%y, %base_plus_tx] : !matrix
          scf.yield %from_a1 : f32
        } else {
          scf.yield %zero : f32
        }
        memref.store %from_a, %a_tile[%ty, %tx] : !tile
        %base_plus_ty = arith.addi %base, %ty : index
        %1 = arith.cmpi slt, %base_plus_ty, %nk : index
        %x_lt_nx = arith.cmpi slt, %x, %nx : index
        %inside1 = arith.andi %1, %x_lt_nx : i1
        %from_b = scf.if %inside1 -> (f32) {
          %from_b1 = memref.load %b[%base_plus_ty, %x] : !matrix
          scf.yield %from_b1 : f32
        } else {
          scf.yield %zero : f32
        }
        memref.store %from_b, %b_tile[%ty, %tx] : !tile
        gpu.barrier
        %sum1 = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum_so_far1 = %sum_so_far) -> (f32) {
          %2 = memref.load %a_tile[%ty, %k] : !tile
          %3 = memref.load %b_tile[%k, %tx] : !tile
          %4 = arith.mulf %2, %3 : f32
          %sum2 = arith.addf %sum_so_far1, %4 : f32
          scf.yield %sum2 : f32
        }
        gpu.barrier
        scf.yield %sum1 : f32
      }
      %x_lt_nx1 = arith.cmpi slt, %x, %nx : index
      %y_lt_ny1 = arith.cmpi slt, %y, %ny : index
      %inside2 = arith.andi %x_lt_nx1, %y_lt_ny1 : i1
      scf.if %inside2 {
        memref.store %sum, %c[%y, %x] : !matrix
      }
      gpu.return
    }
  }
}
