// The mean of the 27 points around each interior point, on column-major arrays.
!field = memref<?x?x?xf32, strided<[1, ?, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @box27(%c: !field, %u: !field) kernel {
      %cm1 = arith.constant -1 : index
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %cst = arith.constant 27.0 : f32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %u, %c0 : !field
      %ny = memref.dim %u, %c1 : !field
      %nz = memref.dim %u, %c2 : !field
      %x_gt_0 = arith.cmpi sgt, %x, %c0 : index
      %x_plus_1 = arith.addi %x, %c1 : index
      %0 = arith.cmpi slt, %x_plus_1, %nx : index
      %y_gt_0 = arith.cmpi sgt, %y, %c0 : index
      %y_plus_1 = arith.addi %y, %c1 : index
      %1 = arith.cmpi slt, %y_plus_1, %ny : index
      %z_gt_0 = arith.cmpi sgt, %z, %c0 : index
      %z_plus_1 = arith.addi %z, %c1 : index
      %2 = arith.cmpi slt, %z_plus_1, %nz : index
      %3 = arith.andi %x_gt_0, %0 : i1
      %4 = arith.andi %3, %y_gt_0 : i1
      %5 = arith.andi %4, %1 : i1
      %6 = arith.andi %5, %z_gt_0 : i1
      %inside = arith.andi %6, %2 : i1
      scf.if %inside {
        %sum = scf.for %k = %cm1 to %c2 step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %sum1 = scf.for %j = %cm1 to %c2 step %c1 iter_args(%sum_so_far1 = %sum_so_far) -> (f32) {
            %sum2 = scf.for %i = %cm1 to %c2 step %c1 iter_args(%sum_so_far2 = %sum_so_far1) -> (f32) {
              %x_plus_i = arith.addi %x, %i : index
              %y_plus_j = arith.addi %y, %j : index
              %z_plus_k = arith.addi %z, %k : index
              %7 = memref.load %u[%x_plus_i, %y_plus_j, %z_plus_k] : !field
              %sum3 = arith.addf %sum_so_far2, %7 : f32
              scf.yield %sum3 : f32
            }
            scf.yield %sum2 : f32
          }
          scf.yield %sum1 : f32
        }
        %8 = arith.divf %sum, %cst : f32
        memref.store %8, %c[%x, %y, %z] : !field
      }
      gpu.return
    }
  }
}
