// The root mean square of 3 by 3 by 3 windows of a volume at a step of 2, cut off at the faces.
!volume = memref<?x?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @volume_pool(%pooled: !volume, %volume: !volume) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nz = memref.dim %pooled, %c0 : !volume
      %ny = memref.dim %pooled, %c1 : !volume
      %nx = memref.dim %pooled, %c2 : !volume
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %depth = memref.dim %volume, %c0 : !volume
        %height = memref.dim %volume, %c1 : !volume
        %width = memref.dim %volume, %c2 : !volume
        %z_times_2 = arith.muli %c2, %z : index
        %1 = arith.subi %z_times_2, %c1 : index
        %front = arith.maxsi %1, %c0 : index
        %z_times_2_1 = arith.muli %c2, %z : index
        %2 = arith.addi %z_times_2_1, %c2 : index
        %back = arith.minsi %2, %depth : index
        %y_times_2 = arith.muli %c2, %y : index
        %3 = arith.subi %y_times_2, %c1 : index
        %top = arith.maxsi %3, %c0 : index
        %y_times_2_1 = arith.muli %c2, %y : index
        %4 = arith.addi %y_times_2_1, %c2 : index
        %bottom = arith.minsi %4, %height : index
        %x_times_2 = arith.muli %c2, %x : index
        %5 = arith.subi %x_times_2, %c1 : index
        %left = arith.maxsi %5, %c0 : index
        %x_times_2_1 = arith.muli %c2, %x : index
        %6 = arith.addi %x_times_2_1, %c2 : index
        %right = arith.minsi %6, %width : index
        %squares = scf.for %k = %front to %back step %c1 iter_args(%squares_so_far = %zero)
            -> (f32) {
          %squares1 = scf.for %j = %top to %bottom step %c1
              iter_args(%squares_so_far1 = %squares_so_far) -> (f32) {
            %squares2 = scf.for %i = %left to %right step %c1
                iter_args(%squares_so_far2 = %squares_so_far1) -> (f32) {
              %voxel = memref.load %volume[%k, %j, %i] : !volume
              %voxel_times_voxel = arith.mulf %voxel, %voxel : f32
              %squares3 = arith.addf %squares_so_far2, %voxel_times_voxel : f32
              scf.yield %squares3 : f32
            }
            scf.yield %squares2 : f32
          }
          scf.yield %squares1 : f32
        }
        %back_minus_front = arith.subi %back, %front : index
        %bottom_minus_top = arith.subi %bottom, %top : index
        %7 = arith.muli %back_minus_front, %bottom_minus_top : index
        %right_minus_left = arith.subi %right, %left : index
        %8 = arith.muli %7, %right_minus_left : index
        %9 = arith.index_cast %8 : index to i32
        %count = arith.sitofp %9 : i32 to f32
        %squares_over_count = arith.divf %squares, %count : f32
        %new_pooled = math.sqrt %squares_over_count : f32
        memref.store %new_pooled, %pooled[%z, %y, %x] : !volume
      }
      gpu.return
    }
  }
}
