// The squared distance from each row of a to each row of b.
!matrix = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @distances(%c: !matrix, %a: !matrix, %b: !matrix) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %a, %c0 : !matrix
      %nx = memref.dim %b, %c0 : !matrix
      %nk = memref.dim %a, %c1 : !matrix
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %sum = scf.for %k = %c0 to %nk step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %0 = memref.load %a[%y, %k] : !matrix
          %1 = memref.load %b[%x, %k] : !matrix
          %d = arith.subf %0, %1 : f32
          %2 = arith.mulf %d, %d : f32
          %sum1 = arith.addf %sum_so_far, %2 : f32
          scf.yield %sum1 : f32
        }
        memref.store %sum, %c[%y, %x] : !matrix
      }
      gpu.return
    }
  }
}
