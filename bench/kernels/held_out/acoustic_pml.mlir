// The pressure update of 2-D sound waves, to eighth order on a staggered grid. The pressure is
// split by axis, so that absorbing layers can damp each part.
!grid = memref<?x?xf32>
!profile = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @acoustic_pml(%px: !grid, %py: !grid, %vx: !grid, %vy: !grid, %modulus: !grid,
        %damping_x: !profile, %damping_y: !profile, %dt: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c4 = arith.constant 4 : index
      %w2 = arith.constant -0.079752604 : f32
      %w4 = arith.constant -0.00069754464 : f32
      %w3 = arith.constant 0.0095703125 : f32
      %one = arith.constant 1.0 : f32
      %w1 = arith.constant 1.1962891 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %px, %c0 : !grid
      %nx = memref.dim %px, %c1 : !grid
      %x_ge_4 = arith.cmpi sge, %x, %c4 : index
      %nx_minus_3 = arith.subi %nx, %c3 : index
      %0 = arith.cmpi slt, %x, %nx_minus_3 : index
      %y_ge_4 = arith.cmpi sge, %y, %c4 : index
      %ny_minus_3 = arith.subi %ny, %c3 : index
      %1 = arith.cmpi slt, %y, %ny_minus_3 : index
      %2 = arith.andi %x_ge_4, %0 : i1
      %3 = arith.andi %2, %y_ge_4 : i1
      %inside = arith.andi %3, %1 : i1
      scf.if %inside {
        %vx_value = memref.load %vx[%y, %x] : !grid
        %x_minus_1 = arith.subi %x, %c1 : index
        %vx_value1 = memref.load %vx[%y, %x_minus_1] : !grid
        %4 = arith.subf %vx_value, %vx_value1 : f32
        %5 = arith.mulf %w1, %4 : f32
        %x_plus_1 = arith.addi %x, %c1 : index
        %vx_value2 = memref.load %vx[%y, %x_plus_1] : !grid
        %x_minus_2 = arith.subi %x, %c2 : index
        %vx_value3 = memref.load %vx[%y, %x_minus_2] : !grid
        %6 = arith.subf %vx_value2, %vx_value3 : f32
        %7 = arith.mulf %w2, %6 : f32
        %8 = arith.addf %5, %7 : f32
        %x_plus_2 = arith.addi %x, %c2 : index
        %vx_value4 = memref.load %vx[%y, %x_plus_2] : !grid
        %x_minus_3 = arith.subi %x, %c3 : index
        %vx_value5 = memref.load %vx[%y, %x_minus_3] : !grid
        %9 = arith.subf %vx_value4, %vx_value5 : f32
        %10 = arith.mulf %w3, %9 : f32
        %11 = arith.addf %8, %10 : f32
        %x_plus_3 = arith.addi %x, %c3 : index
        %vx_value6 = memref.load %vx[%y, %x_plus_3] : !grid
        %x_minus_4 = arith.subi %x, %c4 : index
        %vx_value7 = memref.load %vx[%y, %x_minus_4] : !grid
        %12 = arith.subf %vx_value6, %vx_value7 : f32
        %13 = arith.mulf %w4, %12 : f32
        %dvx = arith.addf %11, %13 : f32
        %vy_value = memref.load %vy[%y, %x] : !grid
        %y_minus_1 = arith.subi %y, %c1 : index
        %vy_value1 = memref.load %vy[%y_minus_1, %x] : !grid
        %14 = arith.subf %vy_value, %vy_value1 : f32
        %15 = arith.mulf %w1, %14 : f32
        %y_plus_1 = arith.addi %y, %c1 : index
        %vy_value2 = memref.load %vy[%y_plus_1, %x] : !grid
        %y_minus_2 = arith.subi %y, %c2 : index
        %vy_value3 = memref.load %vy[%y_minus_2, %x] : !grid
        %16 = arith.subf %vy_value2, %vy_value3 : f32
        %17 = arith.mulf %w2, %16 : f32
        %18 = arith.addf %15, %17 : f32
        %y_plus_2 = arith.addi %y, %c2 : index
        %vy_value4 = memref.load %vy[%y_plus_2, %x] : !grid
        %y_minus_3 = arith.subi %y, %c3 : index
        %vy_value5 = memref.load %vy[%y_minus_3, %x] : !grid
        %19 = arith.subf %vy_value4, %vy_value5 : f32
        %20 = arith.mulf %w3, %19 : f32
        %21 = arith.addf %18, %20 : f32
        %y_plus_3 = arith.addi %y, %c3 : index
        %vy_value6 = memref.load %vy[%y_plus_3, %x] : !grid
        %y_minus_4 = arith.subi %y, %c4 : index
        %vy_value7 = memref.load %vy[%y_minus_4, %x] : !grid
        %22 = arith.subf %vy_value6, %vy_value7 : f32
        %23 = arith.mulf %w4, %22 : f32
        %dvy = arith.addf %21, %23 : f32
        %modulus_value = memref.load %modulus[%y, %x] : !grid
        %gain = arith.mulf %dt, %modulus_value : f32
        %loss_x = memref.load %damping_x[%x] : !profile
        %loss_y = memref.load %damping_y[%y] : !profile
        %24 = arith.subf %one, %loss_x : f32
        %px_value = memref.load %px[%y, %x] : !grid
        %25 = arith.mulf %24, %px_value : f32
        %gain_times_dvx = arith.mulf %gain, %dvx : f32
        %26 = arith.subf %25, %gain_times_dvx : f32
        %loss_x_plus_1 = arith.addf %one, %loss_x : f32
        %new_px = arith.divf %26, %loss_x_plus_1 : f32
        memref.store %new_px, %px[%y, %x] : !grid
        %27 = arith.subf %one, %loss_y : f32
        %py_value = memref.load %py[%y, %x] : !grid
        %28 = arith.mulf %27, %py_value : f32
        %gain_times_dvy = arith.mulf %gain, %dvy : f32
        %29 = arith.subf %28, %gain_times_dvy : f32
        %loss_y_plus_1 = arith.addf %one, %loss_y : f32
        %new_py = arith.divf %29, %loss_y_plus_1 : f32
        memref.store %new_py, %py[%y, %x] : !grid
      }
      gpu.return
    }
  }
}
