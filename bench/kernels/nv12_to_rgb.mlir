// Converts an NV12 video frame, whose interleaved chroma has half the resolution, to RGB.
!pixels = memref<?x?x3xi8>
!plane = memref<?x?xi8>
!pairs = memref<?x?x2xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @to_byte(%fixed: i32) -> i8 {
      %c0_i32 = arith.constant 0 : i32
      %c8_i32 = arith.constant 8 : i32
      %c128_i32 = arith.constant 128 : i32
      %c255_i32 = arith.constant 255 : i32
      %0 = arith.addi %fixed, %c128_i32 : i32
      %1 = arith.shrsi %0, %c8_i32 : i32
      %2 = arith.maxsi %1, %c0_i32 : i32
      %3 = arith.minsi %2, %c255_i32 : i32
      %4 = arith.trunci %3 : i32 to i8
      return %4 : i8
    }

    gpu.func @nv12_to_rgb(%rgb: !pixels, %luma: !plane, %chroma: !pairs) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c16_i32 = arith.constant 16 : i32
      %c100_i32 = arith.constant 100 : i32
      %c128_i32 = arith.constant 128 : i32
      %c208_i32 = arith.constant 208 : i32
      %c298_i32 = arith.constant 298 : i32
      %c409_i32 = arith.constant 409 : i32
      %c516_i32 = arith.constant 516 : i32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %luma, %c0 : !plane
      %nx = memref.dim %luma, %c1 : !plane
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %0 = memref.load %luma[%y, %x] : !plane
        %1 = arith.extui %0 : i8 to i32
        %2 = arith.subi %1, %c16_i32 : i32
        %light = arith.muli %c298_i32, %2 : i32
        %3 = arith.divsi %y, %c2 : index
        %4 = arith.divsi %x, %c2 : index
        %5 = memref.load %chroma[%3, %4, %c0] : !pairs
        %6 = arith.extui %5 : i8 to i32
        %u = arith.subi %6, %c128_i32 : i32
        %7 = memref.load %chroma[%3, %4, %c1] : !pairs
        %8 = arith.extui %7 : i8 to i32
        %v = arith.subi %8, %c128_i32 : i32
        %9 = arith.muli %c409_i32, %v : i32
        %10 = arith.addi %light, %9 : i32
        %11 = func.call @to_byte(%10) : (i32) -> i8
        memref.store %11, %rgb[%y, %x, %c0] : !pixels
        %12 = arith.muli %c100_i32, %u : i32
        %13 = arith.subi %light, %12 : i32
        %14 = arith.muli %c208_i32, %v : i32
        %15 = arith.subi %13, %14 : i32
        %16 = func.call @to_byte(%15) : (i32) -> i8
        memref.store %16, %rgb[%y, %x, %c1] : !pixels
        %17 = arith.muli %c516_i32, %u : i32
        %18 = arith.addi %light, %17 : i32
        %19 = func.call @to_byte(%18) : (i32) -> i8
        memref.store %19, %rgb[%y, %x, %c2] : !pixels
      }
      gpu.return
    }
  }
}
