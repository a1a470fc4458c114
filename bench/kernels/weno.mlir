// Fifth-order WENO values on each cell's east and north faces. The arrays are column-major, and u
// has a halo of two cells.
!grid = memref<?x?xf64, strided<[1, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @weight(%ideal: f64, %curve: f64, %slope: f64) -> f64 {
      %c1em06 = arith.constant 1.0e-06 : f64
      %quarter = arith.constant 0.25 : f64
      %c1_083 = arith.constant 1.0833333333333333 : f64
      %0 = arith.mulf %c1_083, %curve : f64
      %1 = arith.mulf %0, %curve : f64
      %2 = arith.addf %c1em06, %1 : f64
      %3 = arith.mulf %quarter, %slope : f64
      %4 = arith.mulf %3, %slope : f64
      %roughness = arith.addf %2, %4 : f64
      %5 = arith.mulf %roughness, %roughness : f64
      %6 = arith.divf %ideal, %5 : f64
      return %6 : f64
    }

    func.func @face(%a: f64, %b: f64, %c: f64, %d: f64, %e: f64) -> f64 {
      %c0_1 = arith.constant 0.1 : f64
      %c0_3 = arith.constant 0.3 : f64
      %c0_6 = arith.constant 0.6 : f64
      %two = arith.constant 2.0 : f64
      %three = arith.constant 3.0 : f64
      %four = arith.constant 4.0 : f64
      %five = arith.constant 5.0 : f64
      %c6 = arith.constant 6.0 : f64
      %c7 = arith.constant 7.0 : f64
      %c11 = arith.constant 11.0 : f64
      %0 = arith.mulf %two, %b : f64
      %1 = arith.subf %a, %0 : f64
      %2 = arith.addf %1, %c : f64
      %3 = arith.mulf %four, %b : f64
      %4 = arith.subf %a, %3 : f64
      %5 = arith.mulf %three, %c : f64
      %6 = arith.addf %4, %5 : f64
      %w0 = func.call @weight(%c0_1, %2, %6) : (f64, f64, f64) -> f64
      %7 = arith.mulf %two, %c : f64
      %8 = arith.subf %b, %7 : f64
      %9 = arith.addf %8, %d : f64
      %10 = arith.subf %b, %d : f64
      %w1 = func.call @weight(%c0_6, %9, %10) : (f64, f64, f64) -> f64
      %11 = arith.mulf %two, %d : f64
      %12 = arith.subf %c, %11 : f64
      %13 = arith.addf %12, %e : f64
      %14 = arith.mulf %four, %d : f64
      %15 = arith.subf %5, %14 : f64
      %16 = arith.addf %15, %e : f64
      %w2 = func.call @weight(%c0_3, %13, %16) : (f64, f64, f64) -> f64
      %17 = arith.mulf %two, %a : f64
      %18 = arith.mulf %c7, %b : f64
      %19 = arith.subf %17, %18 : f64
      %20 = arith.mulf %c11, %c : f64
      %21 = arith.addf %19, %20 : f64
      %22 = arith.mulf %w0, %21 : f64
      %23 = arith.mulf %five, %c : f64
      %24 = arith.subf %23, %b : f64
      %25 = arith.addf %24, %11 : f64
      %26 = arith.mulf %w1, %25 : f64
      %27 = arith.addf %22, %26 : f64
      %28 = arith.mulf %five, %d : f64
      %29 = arith.addf %7, %28 : f64
      %30 = arith.subf %29, %e : f64
      %31 = arith.mulf %w2, %30 : f64
      %32 = arith.addf %27, %31 : f64
      %33 = arith.addf %w0, %w1 : f64
      %34 = arith.addf %33, %w2 : f64
      %35 = arith.mulf %c6, %34 : f64
      %36 = arith.divf %32, %35 : f64
      return %36 : f64
    }

    gpu.func @weno(%east: !grid, %north: !grid, %u: !grid) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %x = gpu.global_id x
      %y = gpu.global_id y
      %nx = memref.dim %east, %c0 : !grid
      %ny = memref.dim %east, %c1 : !grid
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %i = arith.addi %x, %c2 : index
        %j = arith.addi %y, %c2 : index
        %i_minus_2 = arith.subi %i, %c2 : index
        %0 = memref.load %u[%i_minus_2, %j] : !grid
        %i_minus_1 = arith.subi %i, %c1 : index
        %1 = memref.load %u[%i_minus_1, %j] : !grid
        %2 = memref.load %u[%i, %j] : !grid
        %i_plus_1 = arith.addi %i, %c1 : index
        %3 = memref.load %u[%i_plus_1, %j] : !grid
        %i_plus_2 = arith.addi %i, %c2 : index
        %4 = memref.load %u[%i_plus_2, %j] : !grid
        %5 = func.call @face(%0, %1, %2, %3, %4) : (f64, f64, f64, f64, f64) -> f64
        memref.store %5, %east[%x, %y] : !grid
        %j_minus_2 = arith.subi %j, %c2 : index
        %6 = memref.load %u[%i, %j_minus_2] : !grid
        %j_minus_1 = arith.subi %j, %c1 : index
        %7 = memref.load %u[%i, %j_minus_1] : !grid
        %8 = memref.load %u[%i, %j] : !grid
        %j_plus_1 = arith.addi %j, %c1 : index
        %9 = memref.load %u[%i, %j_plus_1] : !grid
        %j_plus_2 = arith.addi %j, %c2 : index
        %10 = memref.load %u[%i, %j_plus_2] : !grid
        %11 = func.call @face(%6, %7, %8, %9, %10) : (f64, f64, f64, f64, f64) -> f64
        memref.store %11, %north[%x, %y] : !grid
      }
      gpu.return
    }
  }
}
