// The magnetic field at each probe from all elements of a coil, by the Biot-Savart law with a
// softened core.
!vectors = memref<?x3xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @biot_savart(%field: !vectors, %probes: !vectors, %places: !vectors,
        %currents: !vectors, %core_squared: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %one = arith.constant 1.0 : f32
      %i = gpu.global_id x
      %n = memref.dim %probes, %c0 : !vectors
      %elements = memref.dim %places, %c0 : !vectors
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %bx, %by, %bz = scf.for %j = %c0 to %elements step %c1
            iter_args(%bx_so_far = %zero, %by_so_far = %zero, %bz_so_far = %zero)
            -> (f32, f32, f32) {
          %probes_value = memref.load %probes[%i, %c0] : !vectors
          %places_value = memref.load %places[%j, %c0] : !vectors
          %dx = arith.subf %probes_value, %places_value : f32
          %probes_value1 = memref.load %probes[%i, %c1] : !vectors
          %places_value1 = memref.load %places[%j, %c1] : !vectors
          %dy = arith.subf %probes_value1, %places_value1 : f32
          %probes_value2 = memref.load %probes[%i, %c2] : !vectors
          %places_value2 = memref.load %places[%j, %c2] : !vectors
          %dz = arith.subf %probes_value2, %places_value2 : f32
          %dx_times_dx = arith.mulf %dx, %dx : f32
          %dy_times_dy = arith.mulf %dy, %dy : f32
          %0 = arith.addf %dx_times_dx, %dy_times_dy : f32
          %dz_times_dz = arith.mulf %dz, %dz : f32
          %1 = arith.addf %0, %dz_times_dz : f32
          %squared = arith.addf %1, %core_squared : f32
          %2 = math.sqrt %squared : f32
          %3 = arith.mulf %squared, %2 : f32
          %falloff = arith.divf %one, %3 : f32
          %jx = memref.load %currents[%j, %c0] : !vectors
          %jy = memref.load %currents[%j, %c1] : !vectors
          %jz = memref.load %currents[%j, %c2] : !vectors
          %jy_times_dz = arith.mulf %jy, %dz : f32
          %jz_times_dy = arith.mulf %jz, %dy : f32
          %4 = arith.subf %jy_times_dz, %jz_times_dy : f32
          %5 = arith.mulf %4, %falloff : f32
          %bx1 = arith.addf %bx_so_far, %5 : f32
          %jz_times_dx = arith.mulf %jz, %dx : f32
          %jx_times_dz = arith.mulf %jx, %dz : f32
          %6 = arith.subf %jz_times_dx, %jx_times_dz : f32
          %7 = arith.mulf %6, %falloff : f32
          %by1 = arith.addf %by_so_far, %7 : f32
          %jx_times_dy = arith.mulf %jx, %dy : f32
          %jy_times_dx = arith.mulf %jy, %dx : f32
          %8 = arith.subf %jx_times_dy, %jy_times_dx : f32
          %9 = arith.mulf %8, %falloff : f32
          %bz1 = arith.addf %bz_so_far, %9 : f32
          scf.yield %bx1, %by1, %bz1 : f32, f32, f32
        }
        memref.store %bx, %field[%i, %c0] : !vectors
        memref.store %by, %field[%i, %c1] : !vectors
        memref.store %bz, %field[%i, %c2] : !vectors
      }
      gpu.return
    }
  }
}
