// The velocity update of elastic waves, to fourth order on a staggered grid.
!field = memref<?x?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @elastic(%vx: !field, %vy: !field, %vz: !field, %sxx: !field, %syy: !field,
        %szz: !field, %sxy: !field, %sxz: !field, %syz: !field, %buoyancy: !field,
        %dt: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c0_04167 = arith.constant 0.041666666666666664 : f32
      %c1_125 = arith.constant 1.125 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nz = memref.dim %vx, %c0 : !field
      %ny = memref.dim %vx, %c1 : !field
      %nx = memref.dim %vx, %c2 : !field
      %x_ge_2 = arith.cmpi sge, %x, %c2 : index
      %nx_minus_2 = arith.subi %nx, %c2 : index
      %0 = arith.cmpi slt, %x, %nx_minus_2 : index
      %y_ge_2 = arith.cmpi sge, %y, %c2 : index
      %ny_minus_2 = arith.subi %ny, %c2 : index
      %1 = arith.cmpi slt, %y, %ny_minus_2 : index
      %z_ge_2 = arith.cmpi sge, %z, %c2 : index
      %nz_minus_2 = arith.subi %nz, %c2 : index
      %2 = arith.cmpi slt, %z, %nz_minus_2 : index
      %3 = arith.andi %x_ge_2, %0 : i1
      %4 = arith.andi %3, %y_ge_2 : i1
      %5 = arith.andi %4, %1 : i1
      %6 = arith.andi %5, %z_ge_2 : i1
      %inside = arith.andi %6, %2 : i1
      scf.if %inside {
        %7 = memref.load %buoyancy[%z, %y, %x] : !field
        %b = arith.mulf %dt, %7 : f32
        %8 = memref.load %vx[%z, %y, %x] : !field
        %x_plus_1 = arith.addi %x, %c1 : index
        %9 = memref.load %sxx[%z, %y, %x_plus_1] : !field
        %10 = memref.load %sxx[%z, %y, %x] : !field
        %11 = arith.subf %9, %10 : f32
        %12 = arith.mulf %c1_125, %11 : f32
        %x_plus_2 = arith.addi %x, %c2 : index
        %13 = memref.load %sxx[%z, %y, %x_plus_2] : !field
        %x_minus_1 = arith.subi %x, %c1 : index
        %14 = memref.load %sxx[%z, %y, %x_minus_1] : !field
        %15 = arith.subf %13, %14 : f32
        %16 = arith.mulf %15, %c0_04167 : f32
        %17 = arith.subf %12, %16 : f32
        %18 = memref.load %sxy[%z, %y, %x] : !field
        %y_minus_1 = arith.subi %y, %c1 : index
        %19 = memref.load %sxy[%z, %y_minus_1, %x] : !field
        %20 = arith.subf %18, %19 : f32
        %21 = arith.mulf %c1_125, %20 : f32
        %y_plus_1 = arith.addi %y, %c1 : index
        %22 = memref.load %sxy[%z, %y_plus_1, %x] : !field
        %y_minus_2 = arith.subi %y, %c2 : index
        %23 = memref.load %sxy[%z, %y_minus_2, %x] : !field
        %24 = arith.subf %22, %23 : f32
        %25 = arith.mulf %24, %c0_04167 : f32
        %26 = arith.subf %21, %25 : f32
        %27 = arith.addf %17, %26 : f32
        %28 = memref.load %sxz[%z, %y, %x] : !field
        %z_minus_1 = arith.subi %z, %c1 : index
        %29 = memref.load %sxz[%z_minus_1, %y, %x] : !field
        %30 = arith.subf %28, %29 : f32
        %31 = arith.mulf %c1_125, %30 : f32
        %z_plus_1 = arith.addi %z, %c1 : index
        %32 = memref.load %sxz[%z_plus_1, %y, %x] : !field
        %z_minus_2 = arith.subi %z, %c2 : index
        %33 = memref.load %sxz[%z_minus_2, %y, %x] : !field
        %34 = arith.subf %32, %33 : f32
        %35 = arith.mulf %34, %c0_04167 : f32
        %36 = arith.subf %31, %35 : f32
        %37 = arith.addf %27, %36 : f32
        %38 = arith.mulf %b, %37 : f32
        %39 = arith.addf %8, %38 : f32
        memref.store %39, %vx[%z, %y, %x] : !field
        %40 = memref.load %vy[%z, %y, %x] : !field
        %41 = memref.load %sxy[%z, %y, %x] : !field
        %42 = memref.load %sxy[%z, %y, %x_minus_1] : !field
        %43 = arith.subf %41, %42 : f32
        %44 = arith.mulf %c1_125, %43 : f32
        %45 = memref.load %sxy[%z, %y, %x_plus_1] : !field
        %x_minus_2 = arith.subi %x, %c2 : index
        %46 = memref.load %sxy[%z, %y, %x_minus_2] : !field
        %47 = arith.subf %45, %46 : f32
        %48 = arith.mulf %47, %c0_04167 : f32
        %49 = arith.subf %44, %48 : f32
        %50 = memref.load %syy[%z, %y_plus_1, %x] : !field
        %51 = memref.load %syy[%z, %y, %x] : !field
        %52 = arith.subf %50, %51 : f32
        %53 = arith.mulf %c1_125, %52 : f32
        %y_plus_2 = arith.addi %y, %c2 : index
        %54 = memref.load %syy[%z, %y_plus_2, %x] : !field
        %55 = memref.load %syy[%z, %y_minus_1, %x] : !field
        %56 = arith.subf %54, %55 : f32
        %57 = arith.mulf %56, %c0_04167 : f32
        %58 = arith.subf %53, %57 : f32
        %59 = arith.addf %49, %58 : f32
        %60 = memref.load %syz[%z, %y, %x] : !field
        %61 = memref.load %syz[%z_minus_1, %y, %x] : !field
        %62 = arith.subf %60, %61 : f32
        %63 = arith.mulf %c1_125, %62 : f32
        %64 = memref.load %syz[%z_plus_1, %y, %x] : !field
        %65 = memref.load %syz[%z_minus_2, %y, %x] : !field
        %66 = arith.subf %64, %65 : f32
        %67 = arith.mulf %66, %c0_04167 : f32
        %68 = arith.subf %63, %67 : f32
        %69 = arith.addf %59, %68 : f32
        %70 = arith.mulf %b, %69 : f32
        %71 = arith.addf %40, %70 : f32
        memref.store %71, %vy[%z, %y, %x] : !field
        %72 = memref.load %vz[%z, %y, %x] : !field
        %73 = memref.load %sxz[%z, %y, %x] : !field
        %74 = memref.load %sxz[%z, %y, %x_minus_1] : !field
        %75 = arith.subf %73, %74 : f32
        %76 = arith.mulf %c1_125, %75 : f32
        %77 = memref.load %sxz[%z, %y, %x_plus_1] : !field
        %78 = memref.load %sxz[%z, %y, %x_minus_2] : !field
        %79 = arith.subf %77, %78 : f32
        %80 = arith.mulf %79, %c0_04167 : f32
        %81 = arith.subf %76, %80 : f32
        %82 = memref.load %syz[%z, %y, %x] : !field
        %83 = memref.load %syz[%z, %y_minus_1, %x] : !field
        %84 = arith.subf %82, %83 : f32
        %85 = arith.mulf %c1_125, %84 : f32
        %86 = memref.load %syz[%z, %y_plus_1, %x] : !field
        %87 = memref.load %syz[%z, %y_minus_2, %x] : !field
        %88 = arith.subf %86, %87 : f32
        %89 = arith.mulf %88, %c0_04167 : f32
        %90 = arith.subf %85, %89 : f32
        %91 = arith.addf %81, %90 : f32
        %92 = memref.load %szz[%z_plus_1, %y, %x] : !field
        %93 = memref.load %szz[%z, %y, %x] : !field
        %94 = arith.subf %92, %93 : f32
        %95 = arith.mulf %c1_125, %94 : f32
        %z_plus_2 = arith.addi %z, %c2 : index
        %96 = memref.load %szz[%z_plus_2, %y, %x] : !field
        %97 = memref.load %szz[%z_minus_1, %y, %x] : !field
        %98 = arith.subf %96, %97 : f32
        %99 = arith.mulf %98, %c0_04167 : f32
        %100 = arith.subf %95, %99 : f32
        %101 = arith.addf %91, %100 : f32
        %102 = arith.mulf %b, %101 : f32
        %103 = arith.addf %72, %102 : f32
        memref.store %103, %vz[%z, %y, %x] : !field
      }
      gpu.return
    }
  }
}
