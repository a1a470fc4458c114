// The magnetic update of a 2-D FDTD solver, in place on a staggered grid.
!matrix = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @yee(%Hx: !matrix, %Hy: !matrix, %Ez: !matrix, %dt: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %Ez, %c0 : !matrix
      %nx = memref.dim %Ez, %c1 : !matrix
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_plus_1 = arith.addi %y, %c1 : index
      %0 = arith.cmpi slt, %y_plus_1, %ny : index
      %has_north = arith.andi %x_lt_nx, %0 : i1
      scf.if %has_north {
        %1 = memref.load %Hx[%y, %x] : !matrix
        %2 = memref.load %Ez[%y_plus_1, %x] : !matrix
        %3 = memref.load %Ez[%y, %x] : !matrix
        %4 = arith.subf %2, %3 : f32
        %5 = arith.mulf %dt, %4 : f32
        %6 = arith.subf %1, %5 : f32
        memref.store %6, %Hx[%y, %x] : !matrix
      }
      %x_plus_1 = arith.addi %x, %c1 : index
      %7 = arith.cmpi slt, %x_plus_1, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %has_east = arith.andi %7, %y_lt_ny : i1
      scf.if %has_east {
        %8 = memref.load %Hy[%y, %x] : !matrix
        %9 = memref.load %Ez[%y, %x_plus_1] : !matrix
        %10 = memref.load %Ez[%y, %x] : !matrix
        %11 = arith.subf %9, %10 : f32
        %12 = arith.mulf %dt, %11 : f32
        %13 = arith.addf %8, %12 : f32
        memref.store %13, %Hy[%y, %x] : !matrix
      }
      gpu.return
    }
  }
}
