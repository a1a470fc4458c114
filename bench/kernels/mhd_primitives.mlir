// Velocity, pressure and the fastest wave speed from the conserved variables of ideal MHD.
!cells = memref<?xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @squared_length(%x: f64, %y: f64, %z: f64) -> f64 {
      %x_times_x = arith.mulf %x, %x : f64
      %y_times_y = arith.mulf %y, %y : f64
      %0 = arith.addf %x_times_x, %y_times_y : f64
      %z_times_z = arith.mulf %z, %z : f64
      %1 = arith.addf %0, %z_times_z : f64
      return %1 : f64
    }

    gpu.func @mhd_primitives(%vx: !cells, %vy: !cells, %vz: !cells, %pressure: !cells,
        %speed: !cells, %density: !cells, %mx: !cells, %my: !cells, %mz: !cells, %energy: !cells,
        %bx: !cells, %by: !cells, %bz: !cells, %gamma: f64, %least_pressure: f64) kernel {
      %c0 = arith.constant 0 : index
      %half = arith.constant 0.5 : f64
      %one = arith.constant 1.0 : f64
      %i = gpu.global_id x
      %n = memref.dim %density, %c0 : !cells
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %rho = memref.load %density[%i] : !cells
        %volume = arith.divf %one, %rho : f64
        %0 = memref.load %mx[%i] : !cells
        %u = arith.mulf %0, %volume : f64
        %1 = memref.load %my[%i] : !cells
        %v = arith.mulf %1, %volume : f64
        %2 = memref.load %mz[%i] : !cells
        %w = arith.mulf %2, %volume : f64
        %flow_squared = func.call @squared_length(%u, %v, %w) : (f64, f64, f64) -> f64
        %3 = memref.load %bx[%i] : !cells
        %4 = memref.load %by[%i] : !cells
        %5 = memref.load %bz[%i] : !cells
        %field_squared = func.call @squared_length(%3, %4, %5) : (f64, f64, f64) -> f64
        %6 = memref.load %energy[%i] : !cells
        %rho_times_flow_squared = arith.mulf %rho, %flow_squared : f64
        %7 = arith.addf %rho_times_flow_squared, %field_squared : f64
        %8 = arith.mulf %half, %7 : f64
        %internal = arith.subf %6, %8 : f64
        %gamma_minus_1 = arith.subf %gamma, %one : f64
        %9 = arith.mulf %gamma_minus_1, %internal : f64
        %p = arith.maxnumf %9, %least_pressure : f64
        memref.store %u, %vx[%i] : !cells
        memref.store %v, %vy[%i] : !cells
        memref.store %w, %vz[%i] : !cells
        memref.store %p, %pressure[%i] : !cells
        %10 = math.sqrt %flow_squared : f64
        %gamma_times_p = arith.mulf %gamma, %p : f64
        %11 = arith.addf %gamma_times_p, %field_squared : f64
        %12 = arith.mulf %11, %volume : f64
        %13 = math.sqrt %12 : f64
        %14 = arith.addf %10, %13 : f64
        memref.store %14, %speed[%i] : !cells
      }
      gpu.return
    }
  }
}
