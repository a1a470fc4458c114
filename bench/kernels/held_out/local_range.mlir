// The morphological gradient of an 8-bit image: the range of the pixels in a 5 by 5 window, cut off
// at the edges.
!image = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @local_range(%spread: !image, %image: !image) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %minus_2_i32 = arith.constant -2 : i32
      %c0_i32 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c3_i32 = arith.constant 3 : i32
      %c255_i32 = arith.constant 255 : i32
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
        %darkest, %brightest = scf.for %dy = %minus_2_i32 to %c3_i32 step %c1_i32
            iter_args(%darkest_so_far = %c255_i32, %brightest_so_far = %c0_i32)
            -> (i32, i32) : i32 {
          %darkest1, %brightest1 = scf.for %dx = %minus_2_i32 to %c3_i32 step %c1_i32
              iter_args(%darkest_so_far1 = %darkest_so_far,
              %brightest_so_far1 = %brightest_so_far) -> (i32, i32) : i32 {
            %row = arith.addi %y, %dy : i32
            %column = arith.addi %x, %dx : i32
            %row_ge_0 = arith.cmpi sge, %row, %c0_i32 : i32
            %row_lt_ny = arith.cmpi slt, %row, %ny : i32
            %column_ge_0 = arith.cmpi sge, %column, %c0_i32 : i32
            %column_lt_nx = arith.cmpi slt, %column, %nx : i32
            %0 = arith.andi %row_ge_0, %row_lt_ny : i1
            %1 = arith.andi %0, %column_ge_0 : i1
            %in_image = arith.andi %1, %column_lt_nx : i1
            %darkest2, %brightest2 = scf.if %in_image -> (i32, i32) {
              %row_index = arith.index_cast %row : i32 to index
              %column_index = arith.index_cast %column : i32 to index
              %image_value = memref.load %image[%row_index, %column_index] : !image
              %pixel = arith.extui %image_value : i8 to i32
              %darkest3 = arith.minsi %darkest_so_far1, %pixel : i32
              %brightest3 = arith.maxsi %brightest_so_far1, %pixel : i32
              scf.yield %darkest3, %brightest3 : i32, i32
            } else {
              scf.yield %darkest_so_far1, %brightest_so_far1 : i32, i32
            }
            scf.yield %darkest2, %brightest2 : i32, i32
          }
          scf.yield %darkest1, %brightest1 : i32, i32
        }
        %brightest_minus_darkest = arith.subi %brightest, %darkest : i32
        %new_spread = arith.trunci %brightest_minus_darkest : i32 to i8
        %y_index = arith.index_cast %y : i32 to index
        %x_index = arith.index_cast %x : i32 to index
        memref.store %new_spread, %spread[%y_index, %x_index] : !image
      }
      gpu.return
    }
  }
}
