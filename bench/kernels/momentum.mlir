// The predictor of a 2-D Navier-Stokes solver on a staggered grid. Each cell advances its west and
// south faces, unless they touch a solid.
!field = memref<?x?xf64>
!flags = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @momentum(%next_u: !field, %next_v: !field, %u: !field, %v: !field, %solid: !flags,
        %viscosity: f64, %dt: f64, %dx: f64) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c0_i8 = arith.constant 0 : i8
      %zero = arith.constant 0.0 : f64
      %quarter = arith.constant 0.25 : f64
      %two = arith.constant 2.0 : f64
      %c4_f64 = arith.constant 4.0 : f64
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %solid, %c0 : !flags
      %nx = memref.dim %solid, %c1 : !flags
      %x_gt_0 = arith.cmpi sgt, %x, %c0 : index
      %nx_minus_1 = arith.subi %nx, %c1 : index
      %x_lt_nx_minus_1 = arith.cmpi slt, %x, %nx_minus_1 : index
      %y_gt_0 = arith.cmpi sgt, %y, %c0 : index
      %ny_minus_1 = arith.subi %ny, %c1 : index
      %y_lt_ny_minus_1 = arith.cmpi slt, %y, %ny_minus_1 : index
      %0 = arith.andi %x_gt_0, %x_lt_nx_minus_1 : i1
      %1 = arith.andi %0, %y_gt_0 : i1
      %inside = arith.andi %1, %y_lt_ny_minus_1 : i1
      scf.if %inside {
        %west = arith.subi %x, %c1 : index
        %east = arith.addi %x, %c1 : index
        %south = arith.subi %y, %c1 : index
        %north = arith.addi %y, %c1 : index
        %2 = memref.load %solid[%y, %x] : !flags
        %is_fluid = arith.cmpi eq, %2, %c0_i8 : i8
        %3 = memref.load %solid[%y, %west] : !flags
        %4 = arith.cmpi eq, %3, %c0_i8 : i8
        %west_is_open = arith.andi %is_fluid, %4 : i1
        scf.if %west_is_open {
          %u_here = memref.load %u[%y, %x] : !field
          %u_west = memref.load %u[%y, %west] : !field
          %u_east = memref.load %u[%y, %east] : !field
          %u_south = memref.load %u[%south, %x] : !field
          %u_north = memref.load %u[%north, %x] : !field
          %5 = memref.load %v[%y, %west] : !field
          %6 = memref.load %v[%y, %x] : !field
          %7 = arith.addf %5, %6 : f64
          %8 = memref.load %v[%north, %west] : !field
          %9 = arith.addf %7, %8 : f64
          %10 = memref.load %v[%north, %x] : !field
          %11 = arith.addf %9, %10 : f64
          %v_mean = arith.mulf %quarter, %11 : f64
          %u_east_minus_u_west = arith.subf %u_east, %u_west : f64
          %12 = arith.mulf %u_here, %u_east_minus_u_west : f64
          %u_north_minus_u_south = arith.subf %u_north, %u_south : f64
          %13 = arith.mulf %v_mean, %u_north_minus_u_south : f64
          %14 = arith.addf %12, %13 : f64
          %15 = arith.mulf %two, %dx : f64
          %u_carried = arith.divf %14, %15 : f64
          %u_west_plus_u_east = arith.addf %u_west, %u_east : f64
          %16 = arith.addf %u_west_plus_u_east, %u_south : f64
          %17 = arith.addf %16, %u_north : f64
          %18 = arith.mulf %c4_f64, %u_here : f64
          %19 = arith.subf %17, %18 : f64
          %dx_times_dx = arith.mulf %dx, %dx : f64
          %u_spread = arith.divf %19, %dx_times_dx : f64
          %viscosity_times_u_spread = arith.mulf %viscosity, %u_spread : f64
          %20 = arith.subf %viscosity_times_u_spread, %u_carried : f64
          %21 = arith.mulf %dt, %20 : f64
          %22 = arith.addf %u_here, %21 : f64
          memref.store %22, %next_u[%y, %x] : !field
        } else {
          memref.store %zero, %next_u[%y, %x] : !field
        }
        %23 = memref.load %solid[%south, %x] : !flags
        %24 = arith.cmpi eq, %23, %c0_i8 : i8
        %south_is_open = arith.andi %is_fluid, %24 : i1
        scf.if %south_is_open {
          %v_here = memref.load %v[%y, %x] : !field
          %v_west = memref.load %v[%y, %west] : !field
          %v_east = memref.load %v[%y, %east] : !field
          %v_south = memref.load %v[%south, %x] : !field
          %v_north = memref.load %v[%north, %x] : !field
          %25 = memref.load %u[%south, %x] : !field
          %26 = memref.load %u[%south, %east] : !field
          %27 = arith.addf %25, %26 : f64
          %28 = memref.load %u[%y, %x] : !field
          %29 = arith.addf %27, %28 : f64
          %30 = memref.load %u[%y, %east] : !field
          %31 = arith.addf %29, %30 : f64
          %u_mean = arith.mulf %quarter, %31 : f64
          %v_east_minus_v_west = arith.subf %v_east, %v_west : f64
          %32 = arith.mulf %u_mean, %v_east_minus_v_west : f64
          %v_north_minus_v_south = arith.subf %v_north, %v_south : f64
          %33 = arith.mulf %v_here, %v_north_minus_v_south : f64
          %34 = arith.addf %32, %33 : f64
          %35 = arith.mulf %two, %dx : f64
          %v_carried = arith.divf %34, %35 : f64
          %v_west_plus_v_east = arith.addf %v_west, %v_east : f64
          %36 = arith.addf %v_west_plus_v_east, %v_south : f64
          %37 = arith.addf %36, %v_north : f64
          %38 = arith.mulf %c4_f64, %v_here : f64
          %39 = arith.subf %37, %38 : f64
          %dx_times_dx1 = arith.mulf %dx, %dx : f64
          %v_spread = arith.divf %39, %dx_times_dx1 : f64
          %viscosity_times_v_spread = arith.mulf %viscosity, %v_spread : f64
          %40 = arith.subf %viscosity_times_v_spread, %v_carried : f64
          %41 = arith.mulf %dt, %40 : f64
          %42 = arith.addf %v_here, %41 : f64
          memref.store %42, %next_v[%y, %x] : !field
        } else {
          memref.store %zero, %next_v[%y, %x] : !field
        }
      }
      gpu.return
    }
  }
}
