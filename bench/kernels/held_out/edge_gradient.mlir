// The gradient of a scalar across each edge of an unstructured mesh, on all levels above the sea
// floor. The arrays are column-major, and cells count from 1, as in Fortran.
!field = memref<?x?xf64, strided<[1, ?]>>
!numbers = memref<?xi32>
!lengths = memref<?xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @edge_gradient(%gradient: !field, %scalar: !field, %left_cells: !numbers,
        %right_cells: !numbers, %wet_levels: !numbers, %distances: !lengths) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1_i32 = arith.constant 1 : i32
      %zero = arith.constant 0.0 : f64
      %level = gpu.global_id x
      %edge = gpu.global_id y
      %levels = memref.dim %gradient, %c0 : !field
      %edges = memref.dim %gradient, %c1 : !field
      %level_lt_levels = arith.cmpi slt, %level, %levels : index
      %edge_lt_edges = arith.cmpi slt, %edge, %edges : index
      %inside = arith.andi %level_lt_levels, %edge_lt_edges : i1
      scf.if %inside {
        %wet_levels_value = memref.load %wet_levels[%edge] : !numbers
        %0 = arith.index_cast %wet_levels_value : i32 to index
        %is_wet = arith.cmpi slt, %level, %0 : index
        scf.if %is_wet {
          %left_cells_value = memref.load %left_cells[%edge] : !numbers
          %left = arith.subi %left_cells_value, %c1_i32 : i32
          %right_cells_value = memref.load %right_cells[%edge] : !numbers
          %right = arith.subi %right_cells_value, %c1_i32 : i32
          %right_index = arith.index_cast %right : i32 to index
          %scalar_value = memref.load %scalar[%level, %right_index] : !field
          %left_index = arith.index_cast %left : i32 to index
          %scalar_value1 = memref.load %scalar[%level, %left_index] : !field
          %1 = arith.subf %scalar_value, %scalar_value1 : f64
          %distances_value = memref.load %distances[%edge] : !lengths
          %new_gradient = arith.divf %1, %distances_value : f64
          memref.store %new_gradient, %gradient[%level, %edge] : !field
        } else {
          memref.store %zero, %gradient[%level, %edge] : !field
        }
      }
      gpu.return
    }
  }
}
