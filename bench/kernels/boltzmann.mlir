// A D2Q9 lattice Boltzmann step on a periodic grid: pulls, then bounces back in cells of kind 0 and
// collides in the rest.
!lattice = memref<9x?x?xf32>
!mask = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @relax(%f: f32, %share: f32, %along: f32, %speed2: f32, %omega: f32) -> f32 {
      %one = arith.constant 1.0 : f32
      %c1_5 = arith.constant 1.5 : f32
      %three = arith.constant 3.0 : f32
      %c4_5 = arith.constant 4.5 : f32
      %0 = arith.mulf %three, %along : f32
      %1 = arith.addf %one, %0 : f32
      %2 = arith.mulf %c4_5, %along : f32
      %3 = arith.mulf %2, %along : f32
      %4 = arith.addf %1, %3 : f32
      %5 = arith.mulf %c1_5, %speed2 : f32
      %6 = arith.subf %4, %5 : f32
      %equilibrium = arith.mulf %share, %6 : f32
      %7 = arith.subf %equilibrium, %f : f32
      %8 = arith.mulf %omega, %7 : f32
      %9 = arith.addf %f, %8 : f32
      return %9 : f32
    }

    gpu.func @boltzmann(%next: !lattice, %f: !lattice, %kind: !mask, %omega: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c4 = arith.constant 4 : index
      %c5 = arith.constant 5 : index
      %c6 = arith.constant 6 : index
      %c7 = arith.constant 7 : index
      %c8 = arith.constant 8 : index
      %c0_i8 = arith.constant 0 : i8
      %zero = arith.constant 0.0 : f32
      %c0_02778 = arith.constant 0.027777777777777776 : f32
      %c0_1111 = arith.constant 0.1111111111111111 : f32
      %c0_4444 = arith.constant 0.4444444444444444 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %kind, %c0 : !mask
      %nx = memref.dim %kind, %c1 : !mask
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %x_plus_nx = arith.addi %x, %nx : index
        %0 = arith.subi %x_plus_nx, %c1 : index
        %w = arith.remsi %0, %nx : index
        %x_plus_1 = arith.addi %x, %c1 : index
        %e = arith.remsi %x_plus_1, %nx : index
        %y_plus_ny = arith.addi %y, %ny : index
        %1 = arith.subi %y_plus_ny, %c1 : index
        %s = arith.remsi %1, %ny : index
        %y_plus_1 = arith.addi %y, %c1 : index
        %n = arith.remsi %y_plus_1, %ny : index
        %f0 = memref.load %f[%c0, %y, %x] : !lattice
        %f1 = memref.load %f[%c1, %y, %w] : !lattice
        %f2 = memref.load %f[%c2, %s, %x] : !lattice
        %f3 = memref.load %f[%c3, %y, %e] : !lattice
        %f4 = memref.load %f[%c4, %n, %x] : !lattice
        %f5 = memref.load %f[%c5, %s, %w] : !lattice
        %f6 = memref.load %f[%c6, %s, %e] : !lattice
        %f7 = memref.load %f[%c7, %n, %e] : !lattice
        %f8 = memref.load %f[%c8, %n, %w] : !lattice
        %2 = memref.load %kind[%y, %x] : !mask
        %3 = arith.cmpi eq, %2, %c0_i8 : i8
        scf.if %3 {
          memref.store %f0, %next[%c0, %y, %x] : !lattice
          memref.store %f3, %next[%c1, %y, %x] : !lattice
          memref.store %f4, %next[%c2, %y, %x] : !lattice
          memref.store %f1, %next[%c3, %y, %x] : !lattice
          memref.store %f2, %next[%c4, %y, %x] : !lattice
          memref.store %f7, %next[%c5, %y, %x] : !lattice
          memref.store %f8, %next[%c6, %y, %x] : !lattice
          memref.store %f5, %next[%c7, %y, %x] : !lattice
          memref.store %f6, %next[%c8, %y, %x] : !lattice
        } else {
          %4 = arith.addf %f0, %f1 : f32
          %5 = arith.addf %4, %f2 : f32
          %6 = arith.addf %5, %f3 : f32
          %7 = arith.addf %6, %f4 : f32
          %8 = arith.addf %7, %f5 : f32
          %9 = arith.addf %8, %f6 : f32
          %10 = arith.addf %9, %f7 : f32
          %rho = arith.addf %10, %f8 : f32
          %11 = arith.addf %f1, %f5 : f32
          %12 = arith.addf %11, %f8 : f32
          %13 = arith.addf %f3, %f6 : f32
          %14 = arith.addf %13, %f7 : f32
          %15 = arith.subf %12, %14 : f32
          %ux = arith.divf %15, %rho : f32
          %16 = arith.addf %f2, %f5 : f32
          %17 = arith.addf %16, %f6 : f32
          %18 = arith.addf %f4, %f7 : f32
          %19 = arith.addf %18, %f8 : f32
          %20 = arith.subf %17, %19 : f32
          %uy = arith.divf %20, %rho : f32
          %21 = arith.mulf %ux, %ux : f32
          %22 = arith.mulf %uy, %uy : f32
          %speed2 = arith.addf %21, %22 : f32
          %23 = arith.mulf %c0_4444, %rho : f32
          %24 = func.call @relax(%f0, %23, %zero, %speed2, %omega)
              : (f32, f32, f32, f32, f32) -> f32
          memref.store %24, %next[%c0, %y, %x] : !lattice
          %25 = arith.mulf %c0_1111, %rho : f32
          %26 = func.call @relax(%f1, %25, %ux, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %26, %next[%c1, %y, %x] : !lattice
          %27 = func.call @relax(%f2, %25, %uy, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %27, %next[%c2, %y, %x] : !lattice
          %28 = arith.negf %ux : f32
          %29 = func.call @relax(%f3, %25, %28, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %29, %next[%c3, %y, %x] : !lattice
          %30 = arith.negf %uy : f32
          %31 = func.call @relax(%f4, %25, %30, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %31, %next[%c4, %y, %x] : !lattice
          %32 = arith.mulf %c0_02778, %rho : f32
          %33 = arith.addf %ux, %uy : f32
          %34 = func.call @relax(%f5, %32, %33, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %34, %next[%c5, %y, %x] : !lattice
          %35 = arith.subf %uy, %ux : f32
          %36 = func.call @relax(%f6, %32, %35, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %36, %next[%c6, %y, %x] : !lattice
          %37 = arith.subf %28, %uy : f32
          %38 = func.call @relax(%f7, %32, %37, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %38, %next[%c7, %y, %x] : !lattice
          %39 = arith.subf %ux, %uy : f32
          %40 = func.call @relax(%f8, %32, %39, %speed2, %omega) : (f32, f32, f32, f32, f32) -> f32
          memref.store %40, %next[%c8, %y, %x] : !lattice
        }
      }
      gpu.return
    }
  }
}
