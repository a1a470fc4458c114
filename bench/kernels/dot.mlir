// A dot product by one atomic per thread.
!vector = memref<?xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @dot(%total: !vector, %a: !vector, %b: !vector) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.global_id x
      %n = memref.dim %a, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %0 = memref.load %a[%i] : !vector
        %1 = memref.load %b[%i] : !vector
        %2 = arith.mulf %0, %1 : f64
        %old = memref.atomic_rmw addf %2, %total[%c0] : (f64, !vector) -> f64
      }
      gpu.return
    }
  }
}
