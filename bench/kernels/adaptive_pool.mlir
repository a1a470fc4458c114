// Averages each plane down to the size of the output, in windows of uneven size.
!planes = memref<?x?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @adaptive_pool(%pooled: !planes, %a: !planes) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %plane = gpu.global_id z
      %planes = memref.dim %pooled, %c0 : !planes
      %ny = memref.dim %pooled, %c1 : !planes
      %nx = memref.dim %pooled, %c2 : !planes
      %height = memref.dim %a, %c1 : !planes
      %width = memref.dim %a, %c2 : !planes
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %plane_lt_planes = arith.cmpi slt, %plane, %planes : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %plane_lt_planes : i1
      scf.if %inside {
        %y_times_height = arith.muli %y, %height : index
        %top = arith.divsi %y_times_height, %ny : index
        %y_plus_1 = arith.addi %y, %c1 : index
        %1 = arith.muli %y_plus_1, %height : index
        %2 = arith.addi %1, %ny : index
        %3 = arith.subi %2, %c1 : index
        %bottom = arith.divsi %3, %ny : index
        %x_times_width = arith.muli %x, %width : index
        %left = arith.divsi %x_times_width, %nx : index
        %x_plus_1 = arith.addi %x, %c1 : index
        %4 = arith.muli %x_plus_1, %width : index
        %5 = arith.addi %4, %nx : index
        %6 = arith.subi %5, %c1 : index
        %right = arith.divsi %6, %nx : index
        %sum = scf.for %row = %top to %bottom step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %sum1 = scf.for %column = %left to %right step %c1
              iter_args(%sum_so_far1 = %sum_so_far) -> (f32) {
            %7 = memref.load %a[%plane, %row, %column] : !planes
            %sum2 = arith.addf %sum_so_far1, %7 : f32
            scf.yield %sum2 : f32
          }
          scf.yield %sum1 : f32
        }
        %bottom_minus_top = arith.subi %bottom, %top : index
        %right_minus_left = arith.subi %right, %left : index
        %8 = arith.muli %bottom_minus_top, %right_minus_left : index
        %area = arith.index_cast %8 : index to i32
        %area_f32 = arith.sitofp %area : i32 to f32
        %9 = arith.divf %sum, %area_f32 : f32
        memref.store %9, %pooled[%plane, %y, %x] : !planes
      }
      gpu.return
    }
  }
}
