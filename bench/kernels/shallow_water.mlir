// A Lax-Friedrichs step of the shallow water equations, for depth and two momenta.
!grid = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @flux(%q: f32, %h: f32) -> f32 {
      %c4_905 = arith.constant 4.905 : f32
      %0 = arith.mulf %q, %q : f32
      %1 = arith.divf %0, %h : f32
      %2 = arith.mulf %c4_905, %h : f32
      %3 = arith.mulf %2, %h : f32
      %4 = arith.addf %1, %3 : f32
      return %4 : f32
    }

    gpu.func @shallow_water(%h2: !grid, %hu2: !grid, %hv2: !grid, %h: !grid, %hu: !grid,
        %hv: !grid, %r: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %quarter = arith.constant 0.25 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %h, %c0 : !grid
      %nx = memref.dim %h, %c1 : !grid
      %x_gt_0 = arith.cmpi sgt, %x, %c0 : index
      %nx_minus_1 = arith.subi %nx, %c1 : index
      %0 = arith.cmpi slt, %x, %nx_minus_1 : index
      %y_gt_0 = arith.cmpi sgt, %y, %c0 : index
      %ny_minus_1 = arith.subi %ny, %c1 : index
      %1 = arith.cmpi slt, %y, %ny_minus_1 : index
      %2 = arith.andi %x_gt_0, %0 : i1
      %3 = arith.andi %2, %y_gt_0 : i1
      %inside = arith.andi %3, %1 : i1
      scf.if %inside {
        %x_plus_1 = arith.addi %x, %c1 : index
        %he = memref.load %h[%y, %x_plus_1] : !grid
        %x_minus_1 = arith.subi %x, %c1 : index
        %hw = memref.load %h[%y, %x_minus_1] : !grid
        %y_plus_1 = arith.addi %y, %c1 : index
        %hn = memref.load %h[%y_plus_1, %x] : !grid
        %y_minus_1 = arith.subi %y, %c1 : index
        %hs = memref.load %h[%y_minus_1, %x] : !grid
        %ue = memref.load %hu[%y, %x_plus_1] : !grid
        %uw = memref.load %hu[%y, %x_minus_1] : !grid
        %un = memref.load %hu[%y_plus_1, %x] : !grid
        %us = memref.load %hu[%y_minus_1, %x] : !grid
        %ve = memref.load %hv[%y, %x_plus_1] : !grid
        %vw = memref.load %hv[%y, %x_minus_1] : !grid
        %vn = memref.load %hv[%y_plus_1, %x] : !grid
        %vs = memref.load %hv[%y_minus_1, %x] : !grid
        %4 = arith.addf %he, %hw : f32
        %5 = arith.addf %4, %hn : f32
        %6 = arith.addf %5, %hs : f32
        %7 = arith.mulf %quarter, %6 : f32
        %8 = arith.subf %ue, %uw : f32
        %9 = arith.addf %8, %vn : f32
        %10 = arith.subf %9, %vs : f32
        %11 = arith.mulf %r, %10 : f32
        %12 = arith.subf %7, %11 : f32
        memref.store %12, %h2[%y, %x] : !grid
        %13 = arith.addf %ue, %uw : f32
        %14 = arith.addf %13, %un : f32
        %15 = arith.addf %14, %us : f32
        %16 = arith.mulf %quarter, %15 : f32
        %17 = func.call @flux(%ue, %he) : (f32, f32) -> f32
        %18 = func.call @flux(%uw, %hw) : (f32, f32) -> f32
        %19 = arith.subf %17, %18 : f32
        %20 = arith.mulf %un, %vn : f32
        %21 = arith.divf %20, %hn : f32
        %22 = arith.addf %19, %21 : f32
        %23 = arith.mulf %us, %vs : f32
        %24 = arith.divf %23, %hs : f32
        %25 = arith.subf %22, %24 : f32
        %26 = arith.mulf %r, %25 : f32
        %27 = arith.subf %16, %26 : f32
        memref.store %27, %hu2[%y, %x] : !grid
        %28 = arith.addf %ve, %vw : f32
        %29 = arith.addf %28, %vn : f32
        %30 = arith.addf %29, %vs : f32
        %31 = arith.mulf %quarter, %30 : f32
        %32 = func.call @flux(%vn, %hn) : (f32, f32) -> f32
        %33 = func.call @flux(%vs, %hs) : (f32, f32) -> f32
        %34 = arith.subf %32, %33 : f32
        %35 = arith.mulf %ue, %ve : f32
        %36 = arith.divf %35, %he : f32
        %37 = arith.addf %34, %36 : f32
        %38 = arith.mulf %uw, %vw : f32
        %39 = arith.divf %38, %hw : f32
        %40 = arith.subf %37, %39 : f32
        %41 = arith.mulf %r, %40 : f32
        %42 = arith.subf %31, %41 : f32
        memref.store %42, %hv2[%y, %x] : !grid
      }
      gpu.return
    }
  }
}
