// The Boris push of charged particles, in a uniform magnetic field along z.
!vector = memref<?xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @boris(%x: !vector, %y: !vector, %z: !vector, %vx: !vector, %vy: !vector,
        %vz: !vector, %ex: !vector, %ey: !vector, %ez: !vector, %kick: f64, %t: f64,
        %dt: f64) kernel {
      %c0 = arith.constant 0 : index
      %one = arith.constant 1.0 : f64
      %two = arith.constant 2.0 : f64
      %i = gpu.global_id x
      %n = memref.dim %x, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %0 = memref.load %ex[%i] : !vector
        %ax = arith.mulf %kick, %0 : f64
        %1 = memref.load %ey[%i] : !vector
        %ay = arith.mulf %kick, %1 : f64
        %2 = memref.load %vx[%i] : !vector
        %ux = arith.addf %2, %ax : f64
        %3 = memref.load %vy[%i] : !vector
        %uy = arith.addf %3, %ay : f64
        %4 = arith.mulf %two, %t : f64
        %5 = arith.mulf %t, %t : f64
        %6 = arith.addf %one, %5 : f64
        %s = arith.divf %4, %6 : f64
        %7 = arith.mulf %uy, %t : f64
        %px = arith.addf %ux, %7 : f64
        %8 = arith.mulf %ux, %t : f64
        %py = arith.subf %uy, %8 : f64
        %9 = arith.mulf %py, %s : f64
        %10 = arith.addf %ux, %9 : f64
        %wx = arith.addf %10, %ax : f64
        %11 = arith.mulf %px, %s : f64
        %12 = arith.subf %uy, %11 : f64
        %wy = arith.addf %12, %ay : f64
        %13 = memref.load %vz[%i] : !vector
        %14 = arith.mulf %two, %kick : f64
        %15 = memref.load %ez[%i] : !vector
        %16 = arith.mulf %14, %15 : f64
        %wz = arith.addf %13, %16 : f64
        memref.store %wx, %vx[%i] : !vector
        memref.store %wy, %vy[%i] : !vector
        memref.store %wz, %vz[%i] : !vector
        %17 = memref.load %x[%i] : !vector
        %18 = arith.mulf %dt, %wx : f64
        %19 = arith.addf %17, %18 : f64
        memref.store %19, %x[%i] : !vector
        %20 = memref.load %y[%i] : !vector
        %21 = arith.mulf %dt, %wy : f64
        %22 = arith.addf %20, %21 : f64
        memref.store %22, %y[%i] : !vector
        %23 = memref.load %z[%i] : !vector
        %24 = arith.mulf %dt, %wz : f64
        %25 = arith.addf %23, %24 : f64
        memref.store %25, %z[%i] : !vector
      }
      gpu.return
    }
  }
}
