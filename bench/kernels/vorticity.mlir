// The curl of a velocity to sixth order, by a loop over three weights. The velocity has a halo of
// three points, and the curl has none.
!field = memref<?x?x?xf32>
!weights = memref<3xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @vorticity(%curl_x: !field, %curl_y: !field, %curl_z: !field, %u: !field, %v: !field,
        %w: !field, %weights: !weights) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c4 = arith.constant 4 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nz = memref.dim %curl_x, %c0 : !field
      %ny = memref.dim %curl_x, %c1 : !field
      %nx = memref.dim %curl_x, %c2 : !field
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %i = arith.addi %x, %c3 : index
        %j = arith.addi %y, %c3 : index
        %k = arith.addi %z, %c3 : index
        %about_x, %about_y, %about_z = scf.for %r = %c1 to %c4 step %c1
            iter_args(%about_x_so_far = %zero, %about_y_so_far = %zero, %about_z_so_far = %zero) ->
            (f32, f32, f32) {
          %r_minus_1 = arith.subi %r, %c1 : index
          %weight = memref.load %weights[%r_minus_1] : !weights
          %j_plus_r = arith.addi %j, %r : index
          %1 = memref.load %w[%k, %j_plus_r, %i] : !field
          %j_minus_r = arith.subi %j, %r : index
          %2 = memref.load %w[%k, %j_minus_r, %i] : !field
          %dw_dy = arith.subf %1, %2 : f32
          %k_plus_r = arith.addi %k, %r : index
          %3 = memref.load %v[%k_plus_r, %j, %i] : !field
          %k_minus_r = arith.subi %k, %r : index
          %4 = memref.load %v[%k_minus_r, %j, %i] : !field
          %dv_dz = arith.subf %3, %4 : f32
          %dw_dy_minus_dv_dz = arith.subf %dw_dy, %dv_dz : f32
          %5 = arith.mulf %weight, %dw_dy_minus_dv_dz : f32
          %about_x1 = arith.addf %about_x_so_far, %5 : f32
          %6 = memref.load %u[%k_plus_r, %j, %i] : !field
          %7 = memref.load %u[%k_minus_r, %j, %i] : !field
          %du_dz = arith.subf %6, %7 : f32
          %i_plus_r = arith.addi %i, %r : index
          %8 = memref.load %w[%k, %j, %i_plus_r] : !field
          %i_minus_r = arith.subi %i, %r : index
          %9 = memref.load %w[%k, %j, %i_minus_r] : !field
          %dw_dx = arith.subf %8, %9 : f32
          %du_dz_minus_dw_dx = arith.subf %du_dz, %dw_dx : f32
          %10 = arith.mulf %weight, %du_dz_minus_dw_dx : f32
          %about_y1 = arith.addf %about_y_so_far, %10 : f32
          %11 = memref.load %v[%k, %j, %i_plus_r] : !field
          %12 = memref.load %v[%k, %j, %i_minus_r] : !field
          %dv_dx = arith.subf %11, %12 : f32
          %13 = memref.load %u[%k, %j_plus_r, %i] : !field
          %14 = memref.load %u[%k, %j_minus_r, %i] : !field
          %du_dy = arith.subf %13, %14 : f32
          %dv_dx_minus_du_dy = arith.subf %dv_dx, %du_dy : f32
          %15 = arith.mulf %weight, %dv_dx_minus_du_dy : f32
          %about_z1 = arith.addf %about_z_so_far, %15 : f32
          scf.yield %about_x1, %about_y1, %about_z1 : f32, f32, f32
        }
        memref.store %about_x, %curl_x[%z, %y, %x] : !field
        memref.store %about_y, %curl_y[%z, %y, %x] : !field
        memref.store %about_z, %curl_z[%z, %y, %x] : !field
      }
      gpu.return
    }
  }
}
