// Sharpens an interleaved f16 RGB image by its Laplacian, with clamped edges.
!image = memref<?x?x3xf16>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @sharpen_f16(%sharp: !image, %image: !image, %amount: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %zero = arith.constant 0.0 : f32
      %quarter = arith.constant 0.25 : f32
      %one = arith.constant 1.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %image, %c0 : !image
      %nx = memref.dim %image, %c1 : !image
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %x_minus_1 = arith.subi %x, %c1 : index
        %left = arith.maxsi %x_minus_1, %c0 : index
        %x_plus_1 = arith.addi %x, %c1 : index
        %nx_minus_1 = arith.subi %nx, %c1 : index
        %right = arith.minsi %x_plus_1, %nx_minus_1 : index
        %y_minus_1 = arith.subi %y, %c1 : index
        %up = arith.maxsi %y_minus_1, %c0 : index
        %y_plus_1 = arith.addi %y, %c1 : index
        %ny_minus_1 = arith.subi %ny, %c1 : index
        %down = arith.minsi %y_plus_1, %ny_minus_1 : index
        scf.for %channel = %c0 to %c3 step %c1 {
          %image_value = memref.load %image[%y, %x, %channel] : !image
          %centre = arith.extf %image_value : f16 to f32
          %image_value1 = memref.load %image[%y, %left, %channel] : !image
          %0 = arith.extf %image_value1 : f16 to f32
          %image_value2 = memref.load %image[%y, %right, %channel] : !image
          %1 = arith.extf %image_value2 : f16 to f32
          %2 = arith.addf %0, %1 : f32
          %image_value3 = memref.load %image[%up, %x, %channel] : !image
          %3 = arith.extf %image_value3 : f16 to f32
          %4 = arith.addf %2, %3 : f32
          %image_value4 = memref.load %image[%down, %x, %channel] : !image
          %5 = arith.extf %image_value4 : f16 to f32
          %around = arith.addf %4, %5 : f32
          %6 = arith.mulf %quarter, %around : f32
          %7 = arith.subf %centre, %6 : f32
          %8 = arith.mulf %amount, %7 : f32
          %boosted = arith.addf %centre, %8 : f32
          %9 = arith.maxnumf %boosted, %zero : f32
          %10 = arith.minnumf %9, %one : f32
          %new_sharp = arith.truncf %10 : f32 to f16
          memref.store %new_sharp, %sharp[%y, %x, %channel] : !image
        }
      }
      gpu.return
    }
  }
}
