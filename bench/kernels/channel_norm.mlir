// Scales and shifts each channel of flat f16 activations, then clips them at zero.
!halves = memref<?xf16>
!vector = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @channel_norm(%c: !halves, %a: !halves, %scale: !vector, %shift: !vector,
                           %pixels: i32) kernel {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %n = memref.dim %c, %c0 : !halves
      %channels = memref.dim %scale, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %0 = arith.index_cast %pixels : i32 to index
        %1 = arith.divsi %i, %0 : index
        %channel = arith.remsi %1, %channels : index
        %2 = memref.load %a[%i] : !halves
        %3 = arith.extf %2 : f16 to f32
        %4 = memref.load %scale[%channel] : !vector
        %5 = arith.mulf %3, %4 : f32
        %6 = memref.load %shift[%channel] : !vector
        %7 = arith.addf %5, %6 : f32
        %8 = arith.maxnumf %7, %zero : f32
        %9 = arith.truncf %8 : f32 to f16
        memref.store %9, %c[%i] : !halves
      }
      gpu.return
    }
  }
}
