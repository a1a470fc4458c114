// The mass and first moments of the pixels above a threshold, by atomics.
!moments = memref<3xf64>
!image = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @centroid(%moments: !moments, %image: !image, %threshold: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %global_id_x = gpu.global_id x
      %x = arith.index_cast %global_id_x : index to i32
      %global_id_y = gpu.global_id y
      %y = arith.index_cast %global_id_y : index to i32
      %image_size = memref.dim %image, %c0 : !image
      %ny = arith.index_cast %image_size : index to i32
      %image_size1 = memref.dim %image, %c1 : !image
      %nx = arith.index_cast %image_size1 : index to i32
      %x_lt_nx = arith.cmpi slt, %x, %nx : i32
      %y_lt_ny = arith.cmpi slt, %y, %ny : i32
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %y_index = arith.index_cast %y : i32 to index
        %x_index = arith.index_cast %x : i32 to index
        %pixel = memref.load %image[%y_index, %x_index] : !image
        %pixel_gt_threshold = arith.cmpf ogt, %pixel, %threshold : f32
        scf.if %pixel_gt_threshold {
          %mass = arith.extf %pixel : f32 to f64
          %old_moments = memref.atomic_rmw addf %mass, %moments[%c0] : (f64, !moments) -> f64
          %0 = arith.sitofp %x : i32 to f64
          %1 = arith.mulf %mass, %0 : f64
          %old_moments1 = memref.atomic_rmw addf %1, %moments[%c1] : (f64, !moments) -> f64
          %2 = arith.sitofp %y : i32 to f64
          %3 = arith.mulf %mass, %2 : f64
          %old_moments2 = memref.atomic_rmw addf %3, %moments[%c2] : (f64, !moments) -> f64
        }
      }
      gpu.return
    }
  }
}
