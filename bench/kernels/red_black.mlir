// One colour of a red-black over-relaxation in 3-D, in place, on column-major arrays.
!field = memref<?x?x?xf64, strided<[1, ?, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @red_black(%u: !field, %f: !field, %omega: f64, %colour: i32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c6 = arith.constant 6.0 : f64
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %u, %c0 : !field
      %ny = memref.dim %u, %c1 : !field
      %nz = memref.dim %u, %c2 : !field
      %x_gt_0 = arith.cmpi sgt, %x, %c0 : index
      %nx_minus_1 = arith.subi %nx, %c1 : index
      %0 = arith.cmpi slt, %x, %nx_minus_1 : index
      %y_gt_0 = arith.cmpi sgt, %y, %c0 : index
      %ny_minus_1 = arith.subi %ny, %c1 : index
      %1 = arith.cmpi slt, %y, %ny_minus_1 : index
      %z_gt_0 = arith.cmpi sgt, %z, %c0 : index
      %nz_minus_1 = arith.subi %nz, %c1 : index
      %2 = arith.cmpi slt, %z, %nz_minus_1 : index
      %3 = arith.andi %x_gt_0, %0 : i1
      %4 = arith.andi %3, %y_gt_0 : i1
      %5 = arith.andi %4, %1 : i1
      %6 = arith.andi %5, %z_gt_0 : i1
      %inside = arith.andi %6, %2 : i1
      scf.if %inside {
        %x_plus_y = arith.addi %x, %y : index
        %7 = arith.addi %x_plus_y, %z : index
        %8 = arith.remsi %7, %c2 : index
        %9 = arith.index_cast %colour : i32 to index
        %10 = arith.cmpi eq, %8, %9 : index
        scf.if %10 {
          %x_minus_1 = arith.subi %x, %c1 : index
          %11 = memref.load %u[%x_minus_1, %y, %z] : !field
          %x_plus_1 = arith.addi %x, %c1 : index
          %12 = memref.load %u[%x_plus_1, %y, %z] : !field
          %13 = arith.addf %11, %12 : f64
          %y_minus_1 = arith.subi %y, %c1 : index
          %14 = memref.load %u[%x, %y_minus_1, %z] : !field
          %15 = arith.addf %13, %14 : f64
          %y_plus_1 = arith.addi %y, %c1 : index
          %16 = memref.load %u[%x, %y_plus_1, %z] : !field
          %17 = arith.addf %15, %16 : f64
          %z_minus_1 = arith.subi %z, %c1 : index
          %18 = memref.load %u[%x, %y, %z_minus_1] : !field
          %19 = arith.addf %17, %18 : f64
          %z_plus_1 = arith.addi %z, %c1 : index
          %20 = memref.load %u[%x, %y, %z_plus_1] : !field
          %around = arith.addf %19, %20 : f64
          %here = memref.load %u[%x, %y, %z] : !field
          %21 = memref.load %f[%x, %y, %z] : !field
          %22 = arith.subf %around, %21 : f64
          %23 = arith.divf %22, %c6 : f64
          %24 = arith.subf %23, %here : f64
          %25 = arith.mulf %omega, %24 : f64
          %26 = arith.addf %here, %25 : f64
          memref.store %26, %u[%x, %y, %z] : !field
        }
      }
      gpu.return
    }
  }
}
