// A step of the Adam optimiser, in place.
!vector = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @adam(%w: !vector, %m: !vector, %v: !vector, %gradient: !vector, %rate: f32,
                   %beta1: f32, %beta2: f32) kernel {
      %c0 = arith.constant 0 : index
      %cst = arith.constant 1.0e-08 : f32
      %one = arith.constant 1.0 : f32
      %i = gpu.global_id x
      %n = memref.dim %w, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %g = memref.load %gradient[%i] : !vector
        %0 = memref.load %m[%i] : !vector
        %1 = arith.mulf %beta1, %0 : f32
        %2 = arith.subf %one, %beta1 : f32
        %3 = arith.mulf %2, %g : f32
        %mean = arith.addf %1, %3 : f32
        memref.store %mean, %m[%i] : !vector
        %4 = memref.load %v[%i] : !vector
        %5 = arith.mulf %beta2, %4 : f32
        %6 = arith.subf %one, %beta2 : f32
        %7 = arith.mulf %6, %g : f32
        %8 = arith.mulf %7, %g : f32
        %square = arith.addf %5, %8 : f32
        memref.store %square, %v[%i] : !vector
        %9 = memref.load %w[%i] : !vector
        %10 = arith.mulf %rate, %mean : f32
        %11 = math.sqrt %square : f32
        %12 = arith.addf %11, %cst : f32
        %13 = arith.divf %10, %12 : f32
        %14 = arith.subf %9, %13 : f32
        memref.store %14, %w[%i] : !vector
      }
      gpu.return
    }
  }
}
