// Ends a Bogacki-Shampine step of many differential equations: the new state from the stages, and
// its error relative to the tolerance.
!vector = memref<?xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @runge_kutta(%next: !vector, %error: !vector, %state: !vector, %k1: !vector,
        %k2: !vector, %k3: !vector, %k4: !vector, %dt: f64, %absolute: f64, %relative: f64) kernel {
      %c0 = arith.constant 0 : index
      %error_weight1 = arith.constant -0.06944444444444445 : f64
      %error_weight2 = arith.constant 0.08333333333333333 : f64
      %error_weight3 = arith.constant 0.1111111111111111 : f64
      %eighth = arith.constant 0.125 : f64
      %two_ninths = arith.constant 0.2222222222222222 : f64
      %third = arith.constant 0.3333333333333333 : f64
      %four_ninths = arith.constant 0.4444444444444444 : f64
      %i = gpu.global_id x
      %n = memref.dim %state, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %state_value = memref.load %state[%i] : !vector
        %k1_value = memref.load %k1[%i] : !vector
        %0 = arith.mulf %two_ninths, %k1_value : f64
        %k2_value = memref.load %k2[%i] : !vector
        %1 = arith.mulf %third, %k2_value : f64
        %2 = arith.addf %0, %1 : f64
        %k3_value = memref.load %k3[%i] : !vector
        %3 = arith.mulf %four_ninths, %k3_value : f64
        %4 = arith.addf %2, %3 : f64
        %5 = arith.mulf %dt, %4 : f64
        %new_next = arith.addf %state_value, %5 : f64
        memref.store %new_next, %next[%i] : !vector
        %k1_value1 = memref.load %k1[%i] : !vector
        %6 = arith.mulf %error_weight1, %k1_value1 : f64
        %k2_value1 = memref.load %k2[%i] : !vector
        %7 = arith.mulf %error_weight2, %k2_value1 : f64
        %8 = arith.addf %6, %7 : f64
        %k3_value1 = memref.load %k3[%i] : !vector
        %9 = arith.mulf %error_weight3, %k3_value1 : f64
        %10 = arith.addf %8, %9 : f64
        %k4_value = memref.load %k4[%i] : !vector
        %11 = arith.mulf %eighth, %k4_value : f64
        %12 = arith.subf %10, %11 : f64
        %estimate = arith.mulf %dt, %12 : f64
        %state_value1 = memref.load %state[%i] : !vector
        %13 = math.absf %state_value1 : f64
        %next_value = memref.load %next[%i] : !vector
        %14 = math.absf %next_value : f64
        %size = arith.maxnumf %13, %14 : f64
        %relative_times_size = arith.mulf %relative, %size : f64
        %15 = arith.addf %absolute, %relative_times_size : f64
        %new_error = arith.divf %estimate, %15 : f64
        memref.store %new_error, %error[%i] : !vector
      }
      gpu.return
    }
  }
}
