// Multiplies interleaved RGBA pixels by their alpha.
!pixels = memref<?x4xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @premultiply(%c: !pixels, %a: !pixels) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %c127_i32 = arith.constant 127 : i32
      %c255_i32 = arith.constant 255 : i32
      %i = gpu.global_id x
      %n = memref.dim %c, %c0 : !pixels
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %alpha = memref.load %a[%i, %c3] : !pixels
        scf.for %k = %c0 to %c3 step %c1 {
          %0 = memref.load %a[%i, %k] : !pixels
          %1 = arith.extui %0 : i8 to i32
          %2 = arith.extui %alpha : i8 to i32
          %3 = arith.muli %1, %2 : i32
          %4 = arith.addi %3, %c127_i32 : i32
          %5 = arith.divsi %4, %c255_i32 : i32
          %6 = arith.trunci %5 : i32 to i8
          memref.store %6, %c[%i, %k] : !pixels
        }
        memref.store %alpha, %c[%i, %c3] : !pixels
      }
      gpu.return
    }
  }
}
