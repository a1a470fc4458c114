// The maximum of 3 by 3 windows at a step of 2, cut off at the edges, with channels last.
!tensor = memref<?x?x?x?xf16>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @padded_pool(%c: !tensor, %a: !tensor) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %minus_infinity = arith.constant 0xFF800000 : f32
      %i = gpu.global_id x
      %images = memref.dim %c, %c0 : !tensor
      %ny = memref.dim %c, %c1 : !tensor
      %nx = memref.dim %c, %c2 : !tensor
      %channels = memref.dim %c, %c3 : !tensor
      %height = memref.dim %a, %c1 : !tensor
      %width = memref.dim %a, %c2 : !tensor
      %0 = arith.muli %images, %ny : index
      %1 = arith.muli %0, %nx : index
      %2 = arith.muli %1, %channels : index
      %3 = arith.cmpi slt, %i, %2 : index
      scf.if %3 {
        %channel = arith.remsi %i, %channels : index
        %4 = arith.divsi %i, %channels : index
        %x = arith.remsi %4, %nx : index
        %5 = arith.divsi %4, %nx : index
        %y = arith.remsi %5, %ny : index
        %image = arith.divsi %5, %ny : index
        %6 = arith.muli %c2, %y : index
        %7 = arith.subi %6, %c1 : index
        %top = arith.maxsi %7, %c0 : index
        %8 = arith.addi %6, %c2 : index
        %bottom = arith.minsi %8, %height : index
        %9 = arith.muli %c2, %x : index
        %10 = arith.subi %9, %c1 : index
        %left = arith.maxsi %10, %c0 : index
        %11 = arith.addi %9, %c2 : index
        %right = arith.minsi %11, %width : index
        %most = scf.for %row = %top to %bottom step %c1
            iter_args(%most_so_far = %minus_infinity) -> (f32) {
          %most1 = scf.for %column = %left to %right step %c1
              iter_args(%most_so_far1 = %most_so_far) -> (f32) {
            %12 = memref.load %a[%image, %row, %column, %channel] : !tensor
            %13 = arith.extf %12 : f16 to f32
            %most2 = arith.maxnumf %most_so_far1, %13 : f32
            scf.yield %most2 : f32
          }
          scf.yield %most1 : f32
        }
        %14 = arith.truncf %most : f32 to f16
        memref.store %14, %c[%image, %y, %x, %channel] : !tensor
      }
      gpu.return
    }
  }
}
