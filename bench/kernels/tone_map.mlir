// Corrects the colours of interleaved f16 RGBA pixels by a matrix, and compresses their range.
!pixels = memref<?x?x4xf16>
!matrix = memref<3x3xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @tone_map(%mapped: !pixels, %scene: !pixels, %correction: !matrix, %exposure: f32)
        kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %zero = arith.constant 0.0 : f32
      %one = arith.constant 1.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %scene, %c0 : !pixels
      %nx = memref.dim %scene, %c1 : !pixels
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %0 = memref.load %scene[%y, %x, %c0] : !pixels
        %red = arith.extf %0 : f16 to f32
        %1 = memref.load %scene[%y, %x, %c1] : !pixels
        %green = arith.extf %1 : f16 to f32
        %2 = memref.load %scene[%y, %x, %c2] : !pixels
        %blue = arith.extf %2 : f16 to f32
        scf.for %channel = %c0 to %c3 step %c1 {
          %3 = memref.load %correction[%channel, %c0] : !matrix
          %4 = arith.mulf %3, %red : f32
          %5 = memref.load %correction[%channel, %c1] : !matrix
          %6 = arith.mulf %5, %green : f32
          %7 = arith.addf %4, %6 : f32
          %8 = memref.load %correction[%channel, %c2] : !matrix
          %9 = arith.mulf %8, %blue : f32
          %mixed = arith.addf %7, %9 : f32
          %10 = arith.maxnumf %mixed, %zero : f32
          %light = arith.mulf %exposure, %10 : f32
          %11 = arith.addf %one, %light : f32
          %12 = arith.divf %light, %11 : f32
          %13 = arith.truncf %12 : f32 to f16
          memref.store %13, %mapped[%y, %x, %channel] : !pixels
        }
        %alpha = memref.load %scene[%y, %x, %c3] : !pixels
        memref.store %alpha, %mapped[%y, %x, %c3] : !pixels
      }
      gpu.return
    }
  }
}
