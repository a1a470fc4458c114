// The sum and count of an ocean's wet cells at each latitude and depth, by atomics. The arrays are
// column-major.
!sums = memref<?x?xf64, strided<[1, ?]>>
!counts = memref<?x?xi32, strided<[1, ?]>>
!field = memref<?x?x?xf64, strided<[1, ?, ?]>>
!levels = memref<?x?xi32, strided<[1, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @zonal_sums(%sums: !sums, %counts: !counts, %tracer: !field, %wet_levels: !levels)
        kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c1_i32 = arith.constant 1 : i32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %z = gpu.global_id z
      %nx = memref.dim %tracer, %c0 : !field
      %ny = memref.dim %tracer, %c1 : !field
      %nz = memref.dim %tracer, %c2 : !field
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %z_lt_nz = arith.cmpi slt, %z, %nz : index
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        %1 = memref.load %wet_levels[%x, %y] : !levels
        %2 = arith.index_cast %1 : i32 to index
        %is_wet = arith.cmpi slt, %z, %2 : index
        scf.if %is_wet {
          %3 = memref.load %tracer[%x, %y, %z] : !field
          %old_sums = memref.atomic_rmw addf %3, %sums[%y, %z] : (f64, !sums) -> f64
          %old_counts = memref.atomic_rmw addi %c1_i32, %counts[%y, %z] : (i32, !counts) -> i32
        }
      }
      gpu.return
    }
  }
}
