// Shrinks an interleaved u8 image bilinearly into f16 planes between 0 and 1.
!planes = memref<3x?x?xf16>
!pixels = memref<?x?x3xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @resize(%c: !planes, %a: !pixels, %scale: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c0_003922 = arith.constant 0.00392156862745098 : f32
      %half = arith.constant 0.5 : f32
      %one = arith.constant 1.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %c, %c1 : !planes
      %nx = memref.dim %c, %c2 : !planes
      %height = memref.dim %a, %c0 : !pixels
      %width = memref.dim %a, %c1 : !pixels
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %0 = arith.index_cast %x : index to i32
        %1 = arith.sitofp %0 : i32 to f32
        %2 = arith.addf %1, %half : f32
        %3 = arith.mulf %2, %scale : f32
        %sx = arith.subf %3, %half : f32
        %4 = arith.index_cast %y : index to i32
        %5 = arith.sitofp %4 : i32 to f32
        %6 = arith.addf %5, %half : f32
        %7 = arith.mulf %6, %scale : f32
        %sy = arith.subf %7, %half : f32
        %column = arith.fptosi %sx : f32 to i32
        %row = arith.fptosi %sy : f32 to i32
        %8 = arith.sitofp %column : i32 to f32
        %fx = arith.subf %sx, %8 : f32
        %9 = arith.sitofp %row : i32 to f32
        %fy = arith.subf %sy, %9 : f32
        %x0 = arith.index_cast %column : i32 to index
        %y0 = arith.index_cast %row : i32 to index
        %x0_plus_1 = arith.addi %x0, %c1 : index
        %width_minus_1 = arith.subi %width, %c1 : index
        %x1 = arith.minsi %x0_plus_1, %width_minus_1 : index
        %y0_plus_1 = arith.addi %y0, %c1 : index
        %height_minus_1 = arith.subi %height, %c1 : index
        %y1 = arith.minsi %y0_plus_1, %height_minus_1 : index
        scf.for %k = %c0 to %c3 step %c1 {
          %10 = arith.subf %one, %fx : f32
          %11 = memref.load %a[%y0, %x0, %k] : !pixels
          %12 = arith.uitofp %11 : i8 to f32
          %13 = arith.mulf %10, %12 : f32
          %14 = memref.load %a[%y0, %x1, %k] : !pixels
          %15 = arith.uitofp %14 : i8 to f32
          %16 = arith.mulf %fx, %15 : f32
          %top = arith.addf %13, %16 : f32
          %17 = memref.load %a[%y1, %x0, %k] : !pixels
          %18 = arith.uitofp %17 : i8 to f32
          %19 = arith.mulf %10, %18 : f32
          %20 = memref.load %a[%y1, %x1, %k] : !pixels
          %21 = arith.uitofp %20 : i8 to f32
          %22 = arith.mulf %fx, %21 : f32
          %bottom = arith.addf %19, %22 : f32
          %23 = arith.subf %one, %fy : f32
          %24 = arith.mulf %23, %top : f32
          %25 = arith.mulf %fy, %bottom : f32
          %26 = arith.addf %24, %25 : f32
          %27 = arith.mulf %26, %c0_003922 : f32
          %28 = arith.truncf %27 : f32 to f16
          memref.store %28, %c[%k, %y, %x] : !planes
        }
      }
      gpu.return
    }
  }
}
