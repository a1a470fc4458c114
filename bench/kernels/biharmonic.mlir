// The 13-point biharmonic operator. The input has a halo of 2 points, and the output has none.
!matrix = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @biharmonic(%c: !matrix, %u: !matrix) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %two = arith.constant 2.0 : f32
      %cst1 = arith.constant 8.0 : f32
      %cst = arith.constant 20.0 : f32
      %i = gpu.global_id x
      %j = gpu.global_id y
      %ny = memref.dim %c, %c0 : !matrix
      %nx = memref.dim %c, %c1 : !matrix
      %i_lt_nx = arith.cmpi slt, %i, %nx : index
      %j_lt_ny = arith.cmpi slt, %j, %ny : index
      %inside = arith.andi %i_lt_nx, %j_lt_ny : i1
      scf.if %inside {
        %x = arith.addi %i, %c2 : index
        %y = arith.addi %j, %c2 : index
        %x_minus_1 = arith.subi %x, %c1 : index
        %0 = memref.load %u[%y, %x_minus_1] : !matrix
        %x_plus_1 = arith.addi %x, %c1 : index
        %1 = memref.load %u[%y, %x_plus_1] : !matrix
        %2 = arith.addf %0, %1 : f32
        %y_minus_1 = arith.subi %y, %c1 : index
        %3 = memref.load %u[%y_minus_1, %x] : !matrix
        %4 = arith.addf %2, %3 : f32
        %y_plus_1 = arith.addi %y, %c1 : index
        %5 = memref.load %u[%y_plus_1, %x] : !matrix
        %near = arith.addf %4, %5 : f32
        %6 = memref.load %u[%y_minus_1, %x_minus_1] : !matrix
        %7 = memref.load %u[%y_minus_1, %x_plus_1] : !matrix
        %8 = arith.addf %6, %7 : f32
        %9 = memref.load %u[%y_plus_1, %x_minus_1] : !matrix
        %10 = arith.addf %8, %9 : f32
        %11 = memref.load %u[%y_plus_1, %x_plus_1] : !matrix
        %corners = arith.addf %10, %11 : f32
        %x_minus_2 = arith.subi %x, %c2 : index
        %12 = memref.load %u[%y, %x_minus_2] : !matrix
        %x_plus_2 = arith.addi %x, %c2 : index
        %13 = memref.load %u[%y, %x_plus_2] : !matrix
        %14 = arith.addf %12, %13 : f32
        %y_minus_2 = arith.subi %y, %c2 : index
        %15 = memref.load %u[%y_minus_2, %x] : !matrix
        %16 = arith.addf %14, %15 : f32
        %y_plus_2 = arith.addi %y, %c2 : index
        %17 = memref.load %u[%y_plus_2, %x] : !matrix
        %far = arith.addf %16, %17 : f32
        %18 = memref.load %u[%y, %x] : !matrix
        %19 = arith.mulf %cst, %18 : f32
        %20 = arith.mulf %cst1, %near : f32
        %21 = arith.subf %19, %20 : f32
        %22 = arith.mulf %two, %corners : f32
        %23 = arith.addf %21, %22 : f32
        %24 = arith.addf %23, %far : f32
        memref.store %24, %c[%j, %i] : !matrix
      }
      gpu.return
    }
  }
}
