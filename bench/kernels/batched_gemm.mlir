// c = alpha a b + beta c for each of many small column-major matrices.
!batch = memref<?x?x?xf64, strided<[1, ?, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @batched_gemm(%c: !batch, %a: !batch, %b: !batch, %alpha: f64, %beta: f64) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f64
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %c, %c0 : !batch
      %ny = memref.dim %c, %c1 : !batch
      %nz = memref.dim %c, %c2 : !batch
      %nk = memref.dim %a, %c1 : !batch
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %sum = scf.for %k = %c0 to %nk step %c1 iter_args(%sum_so_far = %zero) -> (f64) {
          %1 = memref.load %a[%x, %k, %z] : !batch
          %2 = memref.load %b[%k, %y, %z] : !batch
          %3 = arith.mulf %1, %2 : f64
          %sum1 = arith.addf %sum_so_far, %3 : f64
          scf.yield %sum1 : f64
        }
        %4 = arith.mulf %alpha, %sum : f64
        %5 = memref.load %c[%x, %y, %z] : !batch
        %6 = arith.mulf %beta, %5 : f64
        %7 = arith.addf %4, %6 : f64
        memref.store %7, %c[%x, %y, %z] : !batch
      }
      gpu.return
    }
  }
}
