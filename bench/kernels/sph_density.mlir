// The density at each particle in a periodic unit box, by a cubic spline over all pairs. A particle
// is its position and its mass.
!vector = memref<?xf32>
!particles = memref<?x4xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // To the nearest periodic image.
    func.func private @separation(%a: f32, %b: f32) -> f32 {
      %one = arith.constant 1.0 : f32
      %a_minus_b = arith.subf %a, %b : f32
      %direct = math.absf %a_minus_b : f32
      %0 = arith.subf %one, %direct : f32
      %1 = arith.minnumf %direct, %0 : f32
      return %1 : f32
    }

    func.func private @spline(%q: f32) -> f32 {
      %quarter = arith.constant 0.25 : f32
      %c0_75 = arith.constant 0.75 : f32
      %one = arith.constant 1.0 : f32
      %c1_5 = arith.constant 1.5 : f32
      %two = arith.constant 2.0 : f32
      %q_lt_1 = arith.cmpf olt, %q, %one : f32
      %weight = scf.if %q_lt_1 -> (f32) {
        %0 = arith.mulf %c1_5, %q : f32
        %1 = arith.mulf %0, %q : f32
        %2 = arith.subf %one, %1 : f32
        %3 = arith.mulf %c0_75, %q : f32
        %4 = arith.mulf %3, %q : f32
        %5 = arith.mulf %4, %q : f32
        %weight1 = arith.addf %2, %5 : f32
        scf.yield %weight1 : f32
      } else {
        %rest = arith.subf %two, %q : f32
        %6 = arith.mulf %quarter, %rest : f32
        %7 = arith.mulf %6, %rest : f32
        %weight2 = arith.mulf %7, %rest : f32
        scf.yield %weight2 : f32
      }
      return %weight : f32
    }

    gpu.func @sph_density(%density: !vector, %particles: !particles, %h: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %zero = arith.constant 0.0 : f32
      %pi = arith.constant 3.14159265 : f32
      %c4_f32 = arith.constant 4.0 : f32
      %i = gpu.global_id x
      %n = memref.dim %density, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %x = memref.load %particles[%i, %c0] : !particles
        %y = memref.load %particles[%i, %c1] : !particles
        %z = memref.load %particles[%i, %c2] : !particles
        %sum = scf.for %j = %c0 to %n step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %0 = memref.load %particles[%j, %c0] : !particles
          %dx = func.call @separation(%x, %0) : (f32, f32) -> f32
          %1 = memref.load %particles[%j, %c1] : !particles
          %dy = func.call @separation(%y, %1) : (f32, f32) -> f32
          %2 = memref.load %particles[%j, %c2] : !particles
          %dz = func.call @separation(%z, %2) : (f32, f32) -> f32
          %dx_times_dx = arith.mulf %dx, %dx : f32
          %dy_times_dy = arith.mulf %dy, %dy : f32
          %3 = arith.addf %dx_times_dx, %dy_times_dy : f32
          %dz_times_dz = arith.mulf %dz, %dz : f32
          %squared = arith.addf %3, %dz_times_dz : f32
          %4 = arith.mulf %c4_f32, %h : f32
          %5 = arith.mulf %4, %h : f32
          %is_near = arith.cmpf olt, %squared, %5 : f32
          %sum1 = scf.if %is_near -> (f32) {
            %6 = memref.load %particles[%j, %c3] : !particles
            %7 = math.sqrt %squared : f32
            %8 = arith.divf %7, %h : f32
            %9 = func.call @spline(%8) : (f32) -> f32
            %10 = arith.mulf %6, %9 : f32
            %sum2 = arith.addf %sum_so_far, %10 : f32
            scf.yield %sum2 : f32
          } else {
            scf.yield %sum_so_far : f32
          }
          scf.yield %sum1 : f32
        }
        %pi_times_h = arith.mulf %pi, %h : f32
        %11 = arith.mulf %pi_times_h, %h : f32
        %12 = arith.mulf %11, %h : f32
        %13 = arith.divf %sum, %12 : f32
        memref.store %13, %density[%i] : !vector
      }
      gpu.return
    }
  }
}
