// A step of the Gray-Scott reaction of two species, with a 9-point Laplacian and closed walls.
!field = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @laplacian(%a: !field, %south: index, %y: index, %north: index, %west: index,
        %x: index, %east: index) -> f32 {
      %c0_05 = arith.constant 0.05 : f32
      %c0_2 = arith.constant 0.2 : f32
      %0 = memref.load %a[%y, %west] : !field
      %1 = memref.load %a[%y, %east] : !field
      %2 = arith.addf %0, %1 : f32
      %3 = memref.load %a[%south, %x] : !field
      %4 = arith.addf %2, %3 : f32
      %5 = memref.load %a[%north, %x] : !field
      %sides = arith.addf %4, %5 : f32
      %6 = memref.load %a[%south, %west] : !field
      %7 = memref.load %a[%south, %east] : !field
      %8 = arith.addf %6, %7 : f32
      %9 = memref.load %a[%north, %west] : !field
      %10 = arith.addf %8, %9 : f32
      %11 = memref.load %a[%north, %east] : !field
      %corners = arith.addf %10, %11 : f32
      %12 = arith.mulf %c0_2, %sides : f32
      %13 = arith.mulf %c0_05, %corners : f32
      %14 = arith.addf %12, %13 : f32
      %15 = memref.load %a[%y, %x] : !field
      %16 = arith.subf %14, %15 : f32
      return %16 : f32
    }

    gpu.func @gray_scott(%next_u: !field, %next_v: !field, %u: !field, %v: !field, %feed: f32,
        %kill: f32, %dt: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %half = arith.constant 0.5 : f32
      %one = arith.constant 1.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %u, %c0 : !field
      %nx = memref.dim %u, %c1 : !field
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %x_gt_0 = arith.cmpi sgt, %x, %c0 : index
        %x_minus_1 = arith.subi %x, %c1 : index
        %west = arith.select %x_gt_0, %x_minus_1, %x : index
        %nx_minus_1 = arith.subi %nx, %c1 : index
        %x_lt_nx_minus_1 = arith.cmpi slt, %x, %nx_minus_1 : index
        %x_plus_1 = arith.addi %x, %c1 : index
        %east = arith.select %x_lt_nx_minus_1, %x_plus_1, %x : index
        %y_gt_0 = arith.cmpi sgt, %y, %c0 : index
        %y_minus_1 = arith.subi %y, %c1 : index
        %south = arith.select %y_gt_0, %y_minus_1, %y : index
        %ny_minus_1 = arith.subi %ny, %c1 : index
        %y_lt_ny_minus_1 = arith.cmpi slt, %y, %ny_minus_1 : index
        %y_plus_1 = arith.addi %y, %c1 : index
        %north = arith.select %y_lt_ny_minus_1, %y_plus_1, %y : index
        %u_here = memref.load %u[%y, %x] : !field
        %v_here = memref.load %v[%y, %x] : !field
        %u_here_times_v_here = arith.mulf %u_here, %v_here : f32
        %reaction = arith.mulf %u_here_times_v_here, %v_here : f32
        %u_spread = func.call @laplacian(%u, %south, %y, %north, %west, %x, %east)
            : (!field, index, index, index, index, index, index) -> f32
        %v_spread = func.call @laplacian(%v, %south, %y, %north, %west, %x, %east)
            : (!field, index, index, index, index, index, index) -> f32
        %u_spread_minus_reaction = arith.subf %u_spread, %reaction : f32
        %0 = arith.subf %one, %u_here : f32
        %1 = arith.mulf %feed, %0 : f32
        %u_rate = arith.addf %u_spread_minus_reaction, %1 : f32
        %dt_times_u_rate = arith.mulf %dt, %u_rate : f32
        %2 = arith.addf %u_here, %dt_times_u_rate : f32
        memref.store %2, %next_u[%y, %x] : !field
        %3 = arith.mulf %half, %v_spread : f32
        %4 = arith.addf %3, %reaction : f32
        %feed_plus_kill = arith.addf %feed, %kill : f32
        %5 = arith.mulf %feed_plus_kill, %v_here : f32
        %v_rate = arith.subf %4, %5 : f32
        %dt_times_v_rate = arith.mulf %dt, %v_rate : f32
        %6 = arith.addf %v_here, %dt_times_v_rate : f32
        memref.store %6, %next_v[%y, %x] : !field
      }
      gpu.return
    }
  }
}
