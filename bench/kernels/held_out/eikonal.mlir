// A Godunov update of first arrival times, from the earlier neighbour along each axis.
!grid = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @eikonal(%next: !grid, %time: !grid, %slowness: !grid, %spacing: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %half = arith.constant 0.5 : f32
      %two = arith.constant 2.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %time, %c0 : !grid
      %nx = memref.dim %time, %c1 : !grid
      %x_gt_0 = arith.cmpi sgt, %x, %c0 : index
      %nx_minus_1 = arith.subi %nx, %c1 : index
      %0 = arith.cmpi slt, %x, %nx_minus_1 : index
      %y_gt_0 = arith.cmpi sgt, %y, %c0 : index
      %ny_minus_1 = arith.subi %ny, %c1 : index
      %1 = arith.cmpi slt, %y, %ny_minus_1 : index
      %2 = arith.andi %x_gt_0, %0 : i1
      %3 = arith.andi %2, %y_gt_0 : i1
      %inside = arith.andi %3, %1 : i1
      scf.if %inside {
        %x_minus_1 = arith.subi %x, %c1 : index
        %west = memref.load %time[%y, %x_minus_1] : !grid
        %x_plus_1 = arith.addi %x, %c1 : index
        %east = memref.load %time[%y, %x_plus_1] : !grid
        %across = arith.minnumf %west, %east : f32
        %y_minus_1 = arith.subi %y, %c1 : index
        %south = memref.load %time[%y_minus_1, %x] : !grid
        %y_plus_1 = arith.addi %y, %c1 : index
        %north = memref.load %time[%y_plus_1, %x] : !grid
        %along = arith.minnumf %south, %north : f32
        %slowness_value = memref.load %slowness[%y, %x] : !grid
        %crossing = arith.mulf %slowness_value, %spacing : f32
        %gap = arith.subf %across, %along : f32
        %4 = math.absf %gap : f32
        %is_one_sided = arith.cmpf oge, %4, %crossing : f32
        %arrival = scf.if %is_one_sided -> (f32) {
          %5 = arith.minnumf %across, %along : f32
          %arrival1 = arith.addf %5, %crossing : f32
          scf.yield %arrival1 : f32
        } else {
          %crossing_times_2 = arith.mulf %two, %crossing : f32
          %6 = arith.mulf %crossing_times_2, %crossing : f32
          %gap_times_gap = arith.mulf %gap, %gap : f32
          %7 = arith.subf %6, %gap_times_gap : f32
          %root = math.sqrt %7 : f32
          %across_plus_along = arith.addf %across, %along : f32
          %8 = arith.addf %across_plus_along, %root : f32
          %arrival2 = arith.mulf %half, %8 : f32
          scf.yield %arrival2 : f32
        }
        %time_value = memref.load %time[%y, %x] : !grid
        %new_next = arith.minnumf %time_value, %arrival : f32
        memref.store %new_next, %next[%y, %x] : !grid
      }
      gpu.return
    }
  }
}
