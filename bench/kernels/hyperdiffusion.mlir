// Fourth-order horizontal diffusion with a flux limiter, on each level of a weather model. The
// arrays are column-major, and u has a halo of two cells in x and y.
!field = memref<?x?x?xf64, strided<[1, ?, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @laplacian(%u: !field, %i: index, %j: index, %k: index) -> f64 {
      %c1 = arith.constant 1 : index
      %c4_f64 = arith.constant 4.0 : f64
      %0 = memref.load %u[%i, %j, %k] : !field
      %1 = arith.mulf %c4_f64, %0 : f64
      %i_minus_1 = arith.subi %i, %c1 : index
      %2 = memref.load %u[%i_minus_1, %j, %k] : !field
      %i_plus_1 = arith.addi %i, %c1 : index
      %3 = memref.load %u[%i_plus_1, %j, %k] : !field
      %4 = arith.addf %2, %3 : f64
      %j_minus_1 = arith.subi %j, %c1 : index
      %5 = memref.load %u[%i, %j_minus_1, %k] : !field
      %6 = arith.addf %4, %5 : f64
      %j_plus_1 = arith.addi %j, %c1 : index
      %7 = memref.load %u[%i, %j_plus_1, %k] : !field
      %8 = arith.addf %6, %7 : f64
      %9 = arith.subf %1, %8 : f64
      return %9 : f64
    }

    // Drops a flux that would steepen the field.
    func.func private @limited(%flux: f64, %rise: f64) -> f64 {
      %zero = arith.constant 0.0 : f64
      %flux_times_rise = arith.mulf %flux, %rise : f64
      %steepens = arith.cmpf ogt, %flux_times_rise, %zero : f64
      %0 = arith.select %steepens, %zero, %flux : f64
      return %0 : f64
    }

    gpu.func @hyperdiffusion(%next: !field, %u: !field, %strength: !field) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %next, %c0 : !field
      %ny = memref.dim %next, %c1 : !field
      %nz = memref.dim %next, %c2 : !field
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %i = arith.addi %x, %c2 : index
        %j = arith.addi %y, %c2 : index
        %here = memref.load %u[%i, %j, %z] : !field
        %middle = func.call @laplacian(%u, %i, %j, %z) : (!field, index, index, index) -> f64
        %i_plus_1 = arith.addi %i, %c1 : index
        %1 = func.call @laplacian(%u, %i_plus_1, %j, %z) : (!field, index, index, index) -> f64
        %2 = arith.subf %1, %middle : f64
        %3 = memref.load %u[%i_plus_1, %j, %z] : !field
        %4 = arith.subf %3, %here : f64
        %east = func.call @limited(%2, %4) : (f64, f64) -> f64
        %i_minus_1 = arith.subi %i, %c1 : index
        %5 = func.call @laplacian(%u, %i_minus_1, %j, %z) : (!field, index, index, index) -> f64
        %6 = arith.subf %middle, %5 : f64
        %7 = memref.load %u[%i_minus_1, %j, %z] : !field
        %8 = arith.subf %here, %7 : f64
        %west = func.call @limited(%6, %8) : (f64, f64) -> f64
        %j_plus_1 = arith.addi %j, %c1 : index
        %9 = func.call @laplacian(%u, %i, %j_plus_1, %z) : (!field, index, index, index) -> f64
        %10 = arith.subf %9, %middle : f64
        %11 = memref.load %u[%i, %j_plus_1, %z] : !field
        %12 = arith.subf %11, %here : f64
        %north = func.call @limited(%10, %12) : (f64, f64) -> f64
        %j_minus_1 = arith.subi %j, %c1 : index
        %13 = func.call @laplacian(%u, %i, %j_minus_1, %z) : (!field, index, index, index) -> f64
        %14 = arith.subf %middle, %13 : f64
        %15 = memref.load %u[%i, %j_minus_1, %z] : !field
        %16 = arith.subf %here, %15 : f64
        %south = func.call @limited(%14, %16) : (f64, f64) -> f64
        %east_minus_west = arith.subf %east, %west : f64
        %17 = arith.addf %east_minus_west, %north : f64
        %outflow = arith.subf %17, %south : f64
        %18 = memref.load %strength[%x, %y, %z] : !field
        %19 = arith.mulf %18, %outflow : f64
        %20 = arith.subf %here, %19 : f64
        memref.store %20, %next[%x, %y, %z] : !field
      }
      gpu.return
    }
  }
}
