// The rate of change of a tracer, from third-order upwind fluxes through six faces. The arrays are
// column-major, each velocity has one more point along its own axis, and the tracer has a halo of
// two cells.
!field = memref<?x?x?xf64, strided<[1, ?, ?]>>
!levels = memref<?xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @flux(%speed: f64, %far_left: f64, %left: f64, %right: f64,
        %far_right: f64) -> f64 {
      %zero = arith.constant 0.0 : f64
      %two = arith.constant 2.0 : f64
      %c5_f64 = arith.constant 5.0 : f64
      %c6_f64 = arith.constant 6.0 : f64
      %left_times_5 = arith.mulf %c5_f64, %left : f64
      %right_times_2 = arith.mulf %two, %right : f64
      %0 = arith.addf %left_times_5, %right_times_2 : f64
      %from_left = arith.subf %0, %far_left : f64
      %right_times_5 = arith.mulf %c5_f64, %right : f64
      %left_times_2 = arith.mulf %two, %left : f64
      %1 = arith.addf %right_times_5, %left_times_2 : f64
      %from_right = arith.subf %1, %far_right : f64
      %speed_gt_0 = arith.cmpf ogt, %speed, %zero : f64
      %upwind = arith.select %speed_gt_0, %from_left, %from_right : f64
      %speed_times_upwind = arith.mulf %speed, %upwind : f64
      %result = arith.divf %speed_times_upwind, %c6_f64 : f64
      return %result : f64
    }

    gpu.func @tracer_advection(%rate: !field, %q: !field, %u: !field, %v: !field, %w: !field,
        %thickness: !levels, %per_spacing: f64) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %rate, %c0 : !field
      %ny = memref.dim %rate, %c1 : !field
      %nz = memref.dim %rate, %c2 : !field
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %i = arith.addi %x, %c2 : index
        %j = arith.addi %y, %c2 : index
        %k = arith.addi %z, %c2 : index
        %u_value = memref.load %u[%x, %y, %z] : !field
        %i_minus_2 = arith.subi %i, %c2 : index
        %q_value = memref.load %q[%i_minus_2, %j, %k] : !field
        %i_minus_1 = arith.subi %i, %c1 : index
        %q_value1 = memref.load %q[%i_minus_1, %j, %k] : !field
        %q_value2 = memref.load %q[%i, %j, %k] : !field
        %i_plus_1 = arith.addi %i, %c1 : index
        %q_value3 = memref.load %q[%i_plus_1, %j, %k] : !field
        %west = func.call @flux(%u_value, %q_value, %q_value1, %q_value2, %q_value3)
            : (f64, f64, f64, f64, f64) -> f64
        %x_plus_1 = arith.addi %x, %c1 : index
        %u_value1 = memref.load %u[%x_plus_1, %y, %z] : !field
        %i_minus_1_1 = arith.subi %i, %c1 : index
        %q_value4 = memref.load %q[%i_minus_1_1, %j, %k] : !field
        %q_value5 = memref.load %q[%i, %j, %k] : !field
        %i_plus_1_1 = arith.addi %i, %c1 : index
        %q_value6 = memref.load %q[%i_plus_1_1, %j, %k] : !field
        %i_plus_2 = arith.addi %i, %c2 : index
        %q_value7 = memref.load %q[%i_plus_2, %j, %k] : !field
        %east = func.call @flux(%u_value1, %q_value4, %q_value5, %q_value6, %q_value7)
            : (f64, f64, f64, f64, f64) -> f64
        %v_value = memref.load %v[%x, %y, %z] : !field
        %j_minus_2 = arith.subi %j, %c2 : index
        %q_value8 = memref.load %q[%i, %j_minus_2, %k] : !field
        %j_minus_1 = arith.subi %j, %c1 : index
        %q_value9 = memref.load %q[%i, %j_minus_1, %k] : !field
        %q_value10 = memref.load %q[%i, %j, %k] : !field
        %j_plus_1 = arith.addi %j, %c1 : index
        %q_value11 = memref.load %q[%i, %j_plus_1, %k] : !field
        %south = func.call @flux(%v_value, %q_value8, %q_value9, %q_value10, %q_value11)
            : (f64, f64, f64, f64, f64) -> f64
        %y_plus_1 = arith.addi %y, %c1 : index
        %v_value1 = memref.load %v[%x, %y_plus_1, %z] : !field
        %j_minus_1_1 = arith.subi %j, %c1 : index
        %q_value12 = memref.load %q[%i, %j_minus_1_1, %k] : !field
        %q_value13 = memref.load %q[%i, %j, %k] : !field
        %j_plus_1_1 = arith.addi %j, %c1 : index
        %q_value14 = memref.load %q[%i, %j_plus_1_1, %k] : !field
        %j_plus_2 = arith.addi %j, %c2 : index
        %q_value15 = memref.load %q[%i, %j_plus_2, %k] : !field
        %north = func.call @flux(%v_value1, %q_value12, %q_value13, %q_value14, %q_value15)
            : (f64, f64, f64, f64, f64) -> f64
        %w_value = memref.load %w[%x, %y, %z] : !field
        %k_minus_2 = arith.subi %k, %c2 : index
        %q_value16 = memref.load %q[%i, %j, %k_minus_2] : !field
        %k_minus_1 = arith.subi %k, %c1 : index
        %q_value17 = memref.load %q[%i, %j, %k_minus_1] : !field
        %q_value18 = memref.load %q[%i, %j, %k] : !field
        %k_plus_1 = arith.addi %k, %c1 : index
        %q_value19 = memref.load %q[%i, %j, %k_plus_1] : !field
        %bottom = func.call @flux(%w_value, %q_value16, %q_value17, %q_value18, %q_value19)
            : (f64, f64, f64, f64, f64) -> f64
        %z_plus_1 = arith.addi %z, %c1 : index
        %w_value1 = memref.load %w[%x, %y, %z_plus_1] : !field
        %k_minus_1_1 = arith.subi %k, %c1 : index
        %q_value20 = memref.load %q[%i, %j, %k_minus_1_1] : !field
        %q_value21 = memref.load %q[%i, %j, %k] : !field
        %k_plus_1_1 = arith.addi %k, %c1 : index
        %q_value22 = memref.load %q[%i, %j, %k_plus_1_1] : !field
        %k_plus_2 = arith.addi %k, %c2 : index
        %q_value23 = memref.load %q[%i, %j, %k_plus_2] : !field
        %top = func.call @flux(%w_value1, %q_value20, %q_value21, %q_value22, %q_value23)
            : (f64, f64, f64, f64, f64) -> f64
        %west_minus_east = arith.subf %west, %east : f64
        %1 = arith.addf %west_minus_east, %south : f64
        %2 = arith.subf %1, %north : f64
        %3 = arith.mulf %2, %per_spacing : f64
        %bottom_minus_top = arith.subf %bottom, %top : f64
        %thickness_value = memref.load %thickness[%z] : !levels
        %4 = arith.divf %bottom_minus_top, %thickness_value : f64
        %new_rate = arith.addf %3, %4 : f64
        memref.store %new_rate, %rate[%x, %y, %z] : !field
      }
      gpu.return
    }
  }
}
