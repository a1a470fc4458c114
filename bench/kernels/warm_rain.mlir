// Condenses vapour to cloud and turns thick cloud to rain, in place on column-major arrays. Water
// is in g/kg, and each level has one pressure, in hPa.
!field = memref<?x?x?xf32, strided<[1, ?, ?]>>
!profile = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @warm_rain(%temperature: !field, %vapour: !field, %cloud: !field, %rain: !field,
        %heating: !field, %pressure: !profile, %dt: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c0_001 = arith.constant 0.001 : f32
      %one = arith.constant 1.0 : f32
      %kelvin_per_gram = arith.constant 2.49 : f32
      %c17_27 = arith.constant 17.27 : f32
      %c36_f32 = arith.constant 36.0 : f32
      %freezing = arith.constant 273.0 : f32
      %c3800_f32 = arith.constant 3800.0 : f32
      %c4093_f32 = arith.constant 4093.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %temperature, %c0 : !field
      %ny = memref.dim %temperature, %c1 : !field
      %nz = memref.dim %temperature, %c2 : !field
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %t = memref.load %temperature[%x, %y, %z] : !field
        %gas = memref.load %vapour[%x, %y, %z] : !field
        %droplets = memref.load %cloud[%x, %y, %z] : !field
        // Tetens' formula, and one Newton step towards it.
        %shifted = arith.subf %t, %c36_f32 : f32
        %1 = memref.load %pressure[%z] : !profile
        %2 = arith.divf %c3800_f32, %1 : f32
        %t_minus_freezing = arith.subf %t, %freezing : f32
        %3 = arith.mulf %c17_27, %t_minus_freezing : f32
        %4 = arith.divf %3, %shifted : f32
        %5 = math.exp %4 : f32
        %saturated = arith.mulf %2, %5 : f32
        %gas_minus_saturated = arith.subf %gas, %saturated : f32
        %6 = arith.mulf %kelvin_per_gram, %saturated : f32
        %7 = arith.mulf %6, %c4093_f32 : f32
        %shifted_times_shifted = arith.mulf %shifted, %shifted : f32
        %8 = arith.divf %7, %shifted_times_shifted : f32
        %9 = arith.addf %one, %8 : f32
        %excess = arith.divf %gas_minus_saturated, %9 : f32
        %10 = arith.negf %droplets : f32
        %condensed = arith.maxnumf %excess, %10 : f32
        %droplets1 = arith.addf %droplets, %condensed : f32
        %is_thick = arith.cmpf ogt, %droplets1, %one : f32
        %droplets2 = scf.if %is_thick -> (f32) {
          %11 = arith.mulf %c0_001, %dt : f32
          %droplets_minus_1 = arith.subf %droplets1, %one : f32
          %fallen = arith.mulf %11, %droplets_minus_1 : f32
          %12 = memref.load %rain[%x, %y, %z] : !field
          %13 = arith.addf %12, %fallen : f32
          memref.store %13, %rain[%x, %y, %z] : !field
          %droplets3 = arith.subf %droplets1, %fallen : f32
          scf.yield %droplets3 : f32
        } else {
          scf.yield %droplets1 : f32
        }
        %warming = arith.mulf %kelvin_per_gram, %condensed : f32
        %t_plus_warming = arith.addf %t, %warming : f32
        memref.store %t_plus_warming, %temperature[%x, %y, %z] : !field
        %gas_minus_condensed = arith.subf %gas, %condensed : f32
        memref.store %gas_minus_condensed, %vapour[%x, %y, %z] : !field
        memref.store %droplets2, %cloud[%x, %y, %z] : !field
        %warming_over_dt = arith.divf %warming, %dt : f32
        memref.store %warming_over_dt, %heating[%x, %y, %z] : !field
      }
      gpu.return
    }
  }
}
