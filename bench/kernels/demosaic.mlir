// Bilinear interpolation of an 8-bit RGGB mosaic to interleaved RGB, but for the border.
!pixels = memref<?x?x3xi8>
!mosaic = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @sample(%raw: !mosaic, %y: i32, %x: i32) -> i32 {
      %y_index = arith.index_cast %y : i32 to index
      %x_index = arith.index_cast %x : i32 to index
      %0 = memref.load %raw[%y_index, %x_index] : !mosaic
      %1 = arith.extui %0 : i8 to i32
      return %1 : i32
    }

    gpu.func @demosaic(%rgb: !pixels, %raw: !mosaic) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c0_i32 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c2_i32 = arith.constant 2 : i32
      %global_id_x = gpu.global_id x
      %x = arith.index_cast %global_id_x : index to i32
      %global_id_y = gpu.global_id y
      %y = arith.index_cast %global_id_y : index to i32
      %0 = memref.dim %raw, %c0 : !mosaic
      %ny = arith.index_cast %0 : index to i32
      %1 = memref.dim %raw, %c1 : !mosaic
      %nx = arith.index_cast %1 : index to i32
      %x_gt_0 = arith.cmpi sgt, %x, %c0_i32 : i32
      %nx_minus_1 = arith.subi %nx, %c1_i32 : i32
      %x_lt_nx_minus_1 = arith.cmpi slt, %x, %nx_minus_1 : i32
      %y_gt_0 = arith.cmpi sgt, %y, %c0_i32 : i32
      %ny_minus_1 = arith.subi %ny, %c1_i32 : i32
      %y_lt_ny_minus_1 = arith.cmpi slt, %y, %ny_minus_1 : i32
      %2 = arith.andi %x_gt_0, %x_lt_nx_minus_1 : i1
      %3 = arith.andi %2, %y_gt_0 : i1
      %inside = arith.andi %3, %y_lt_ny_minus_1 : i1
      scf.if %inside {
        %here = func.call @sample(%raw, %y, %x) : (!mosaic, i32, i32) -> i32
        %x_minus_1 = arith.subi %x, %c1_i32 : i32
        %4 = func.call @sample(%raw, %y, %x_minus_1) : (!mosaic, i32, i32) -> i32
        %x_plus_1 = arith.addi %x, %c1_i32 : i32
        %5 = func.call @sample(%raw, %y, %x_plus_1) : (!mosaic, i32, i32) -> i32
        %across = arith.addi %4, %5 : i32
        %y_minus_1 = arith.subi %y, %c1_i32 : i32
        %6 = func.call @sample(%raw, %y_minus_1, %x) : (!mosaic, i32, i32) -> i32
        %y_plus_1 = arith.addi %y, %c1_i32 : i32
        %7 = func.call @sample(%raw, %y_plus_1, %x) : (!mosaic, i32, i32) -> i32
        %down = arith.addi %6, %7 : i32
        %8 = arith.andi %y, %c1_i32 : i32
        %is_red_row = arith.cmpi eq, %8, %c0_i32 : i32
        %x_plus_y = arith.addi %x, %y : i32
        %9 = arith.andi %x_plus_y, %c1_i32 : i32
        %is_green = arith.cmpi eq, %9, %c1_i32 : i32
        // A row has green and one colour of its own.
        %green, %own, %other = scf.if %is_green -> (i32, i32, i32) {
          %across_plus_1 = arith.addi %across, %c1_i32 : i32
          %own1 = arith.shrsi %across_plus_1, %c1_i32 : i32
          %down_plus_1 = arith.addi %down, %c1_i32 : i32
          %other1 = arith.shrsi %down_plus_1, %c1_i32 : i32
          scf.yield %here, %own1, %other1 : i32, i32, i32
        } else {
          %10 = func.call @sample(%raw, %y_minus_1, %x_minus_1) : (!mosaic, i32, i32) -> i32
          %11 = func.call @sample(%raw, %y_minus_1, %x_plus_1) : (!mosaic, i32, i32) -> i32
          %12 = arith.addi %10, %11 : i32
          %13 = func.call @sample(%raw, %y_plus_1, %x_minus_1) : (!mosaic, i32, i32) -> i32
          %14 = arith.addi %12, %13 : i32
          %15 = func.call @sample(%raw, %y_plus_1, %x_plus_1) : (!mosaic, i32, i32) -> i32
          %corners = arith.addi %14, %15 : i32
          %across_plus_down = arith.addi %across, %down : i32
          %16 = arith.addi %across_plus_down, %c2_i32 : i32
          %green1 = arith.shrsi %16, %c2_i32 : i32
          %corners_plus_2 = arith.addi %corners, %c2_i32 : i32
          %other2 = arith.shrsi %corners_plus_2, %c2_i32 : i32
          scf.yield %green1, %here, %other2 : i32, i32, i32
        }
        %red = arith.select %is_red_row, %own, %other : i32
        %blue = arith.select %is_red_row, %other, %own : i32
        %red_i8 = arith.trunci %red : i32 to i8
        %y_index = arith.index_cast %y : i32 to index
        %x_index = arith.index_cast %x : i32 to index
        memref.store %red_i8, %rgb[%y_index, %x_index, %c0] : !pixels
        %green_i8 = arith.trunci %green : i32 to i8
        memref.store %green_i8, %rgb[%y_index, %x_index, %c1] : !pixels
        %blue_i8 = arith.trunci %blue : i32 to i8
        memref.store %blue_i8, %rgb[%y_index, %x_index, %c2] : !pixels
      }
      gpu.return
    }
  }
}
