// The index of the site that is nearest to each point in space.
!integers = memref<?xi32>
!triples = memref<?x3xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @nearest(%c: !integers, %points: !triples, %sites: !triples) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c0_i32 = arith.constant 0 : i32
      %c1e30 = arith.constant 1.0e+30 : f32
      %i = gpu.global_id x
      %n = memref.dim %points, %c0 : !triples
      %m = memref.dim %sites, %c0 : !triples
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %x = memref.load %points[%i, %c0] : !triples
        %y = memref.load %points[%i, %c1] : !triples
        %z = memref.load %points[%i, %c2] : !triples
        %least, %best = scf.for %j = %c0 to %m step %c1
            iter_args(%least_so_far = %c1e30, %best_so_far = %c0_i32) -> (f32, i32) {
          %0 = memref.load %sites[%j, %c0] : !triples
          %dx = arith.subf %0, %x : f32
          %1 = memref.load %sites[%j, %c1] : !triples
          %dy = arith.subf %1, %y : f32
          %2 = memref.load %sites[%j, %c2] : !triples
          %dz = arith.subf %2, %z : f32
          %3 = arith.mulf %dx, %dx : f32
          %4 = arith.mulf %dy, %dy : f32
          %5 = arith.addf %3, %4 : f32
          %6 = arith.mulf %dz, %dz : f32
          %square = arith.addf %5, %6 : f32
          %square_lt_least = arith.cmpf olt, %square, %least_so_far : f32
          %least1, %best1 = scf.if %square_lt_least -> (f32, i32) {
            %best2 = arith.index_cast %j : index to i32
            scf.yield %square, %best2 : f32, i32
          } else {
            scf.yield %least_so_far, %best_so_far : f32, i32
          }
          scf.yield %least1, %best1 : f32, i32
        }
        memref.store %best, %c[%i] : !integers
      }
      gpu.return
    }
  }
}
