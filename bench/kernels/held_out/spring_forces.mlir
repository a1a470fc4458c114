// The force on each node of a plane network of springs, whose links are in compressed sparse rows.
!vectors = memref<?x2xf32>
!numbers = memref<?xi32>
!lengths = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @spring_forces(%forces: !vectors, %places: !vectors, %starts: !numbers,
        %others: !numbers, %rest_lengths: !lengths, %stiffness: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1_i32 = arith.constant 1 : i32
      %zero = arith.constant 0.0 : f32
      %shortest = arith.constant 1.0e-06 : f32
      %node = gpu.global_id x
      %n = memref.dim %forces, %c0 : !vectors
      %node_lt_n = arith.cmpi slt, %node, %n : index
      scf.if %node_lt_n {
        %x = memref.load %places[%node, %c0] : !vectors
        %y = memref.load %places[%node, %c1] : !vectors
        %first = memref.load %starts[%node] : !numbers
        %node_plus_1 = arith.addi %node, %c1 : index
        %end = memref.load %starts[%node_plus_1] : !numbers
        %fx, %fy = scf.for %link = %first to %end step %c1_i32
            iter_args(%fx_so_far = %zero, %fy_so_far = %zero) -> (f32, f32) : i32 {
          %link_index = arith.index_cast %link : i32 to index
          %other = memref.load %others[%link_index] : !numbers
          %other_index = arith.index_cast %other : i32 to index
          %places_value = memref.load %places[%other_index, %c0] : !vectors
          %dx = arith.subf %places_value, %x : f32
          %places_value1 = memref.load %places[%other_index, %c1] : !vectors
          %dy = arith.subf %places_value1, %y : f32
          %dx_times_dx = arith.mulf %dx, %dx : f32
          %dy_times_dy = arith.mulf %dy, %dy : f32
          %0 = arith.addf %dx_times_dx, %dy_times_dy : f32
          %1 = math.sqrt %0 : f32
          %length = arith.maxnumf %1, %shortest : f32
          %rest_lengths_value = memref.load %rest_lengths[%link_index] : !lengths
          %2 = arith.subf %length, %rest_lengths_value : f32
          %3 = arith.mulf %stiffness, %2 : f32
          %pull = arith.divf %3, %length : f32
          %pull_times_dx = arith.mulf %pull, %dx : f32
          %fx1 = arith.addf %fx_so_far, %pull_times_dx : f32
          %pull_times_dy = arith.mulf %pull, %dy : f32
          %fy1 = arith.addf %fy_so_far, %pull_times_dy : f32
          scf.yield %fx1, %fy1 : f32, f32
        }
        memref.store %fx, %forces[%node, %c0] : !vectors
        memref.store %fy, %forces[%node, %c1] : !vectors
      }
      gpu.return
    }
  }
}
