// The update of k-means in the plane: each cluster's sum of points and their count, by atomics.
!pairs = memref<?x2xf32>
!integers = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @cluster_sums(%sums: !pairs, %counts: !integers, %points: !pairs,
        %labels: !integers) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1_i32 = arith.constant 1 : i32
      %i = gpu.global_id x
      %n = memref.dim %labels, %c0 : !integers
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %0 = memref.load %labels[%i] : !integers
        %cluster = arith.index_cast %0 : i32 to index
        %1 = memref.load %points[%i, %c0] : !pairs
        %old = memref.atomic_rmw addf %1, %sums[%cluster, %c0] : (f32, !pairs) -> f32
        %2 = memref.load %points[%i, %c1] : !pairs
        %old1 = memref.atomic_rmw addf %2, %sums[%cluster, %c1] : (f32, !pairs) -> f32
        %old2 = memref.atomic_rmw addi %c1_i32, %counts[%cluster] : (i32, !integers) -> i32
      }
      gpu.return
    }
  }
}
