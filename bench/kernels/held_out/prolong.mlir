// Adds the trilinear interpolation of a coarse multigrid correction to the fine grid. The arrays
// are column-major, and indices have 32 bits.
!field = memref<?x?x?xf64, strided<[1, ?, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @prolong(%fine: !field, %coarse: !field) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c1_i32 = arith.constant 1 : i32
      %c2_i32 = arith.constant 2 : i32
      %eighth = arith.constant 0.125 : f64
      %global_id_x = gpu.global_id x
      %x = arith.index_cast %global_id_x : index to i32
      %global_id_y = gpu.global_id y
      %y = arith.index_cast %global_id_y : index to i32
      %global_id_z = gpu.global_id z
      %z = arith.index_cast %global_id_z : index to i32
      %fine_size = memref.dim %fine, %c0 : !field
      %nx = arith.index_cast %fine_size : index to i32
      %fine_size1 = memref.dim %fine, %c1 : !field
      %ny = arith.index_cast %fine_size1 : index to i32
      %fine_size2 = memref.dim %fine, %c2 : !field
      %nz = arith.index_cast %fine_size2 : index to i32
      %x_lt_nx = arith.cmpi slt, %x, %nx : i32
      %y_lt_ny = arith.cmpi slt, %y, %ny : i32
      %z_lt_nz = arith.cmpi slt, %z, %nz : i32
      %0 = arith.andi %x_lt_nx, %y_lt_ny : i1
      %inside = arith.andi %0, %z_lt_nz : i1
      scf.if %inside {
        // Along an axis where the point lies on the coarse grid, both neighbours are the same.
        %west = arith.divsi %x, %c2_i32 : i32
        %x_plus_1 = arith.addi %x, %c1_i32 : i32
        %east = arith.divsi %x_plus_1, %c2_i32 : i32
        %south = arith.divsi %y, %c2_i32 : i32
        %y_plus_1 = arith.addi %y, %c1_i32 : i32
        %north = arith.divsi %y_plus_1, %c2_i32 : i32
        %down = arith.divsi %z, %c2_i32 : i32
        %z_plus_1 = arith.addi %z, %c1_i32 : i32
        %up = arith.divsi %z_plus_1, %c2_i32 : i32
        %west_index = arith.index_cast %west : i32 to index
        %south_index = arith.index_cast %south : i32 to index
        %down_index = arith.index_cast %down : i32 to index
        %coarse_value = memref.load %coarse[%west_index, %south_index, %down_index] : !field
        %east_index = arith.index_cast %east : i32 to index
        %coarse_value1 = memref.load %coarse[%east_index, %south_index, %down_index] : !field
        %1 = arith.addf %coarse_value, %coarse_value1 : f64
        %north_index = arith.index_cast %north : i32 to index
        %coarse_value2 = memref.load %coarse[%west_index, %north_index, %down_index] : !field
        %2 = arith.addf %1, %coarse_value2 : f64
        %coarse_value3 = memref.load %coarse[%east_index, %north_index, %down_index] : !field
        %below = arith.addf %2, %coarse_value3 : f64
        %up_index = arith.index_cast %up : i32 to index
        %coarse_value4 = memref.load %coarse[%west_index, %south_index, %up_index] : !field
        %coarse_value5 = memref.load %coarse[%east_index, %south_index, %up_index] : !field
        %3 = arith.addf %coarse_value4, %coarse_value5 : f64
        %coarse_value6 = memref.load %coarse[%west_index, %north_index, %up_index] : !field
        %4 = arith.addf %3, %coarse_value6 : f64
        %coarse_value7 = memref.load %coarse[%east_index, %north_index, %up_index] : !field
        %above = arith.addf %4, %coarse_value7 : f64
        %x_index = arith.index_cast %x : i32 to index
        %y_index = arith.index_cast %y : i32 to index
        %z_index = arith.index_cast %z : i32 to index
        %fine_value = memref.load %fine[%x_index, %y_index, %z_index] : !field
        %below_plus_above = arith.addf %below, %above : f64
        %5 = arith.mulf %eighth, %below_plus_above : f64
        %new_fine = arith.addf %fine_value, %5 : f64
        memref.store %new_fine, %fine[%x_index, %y_index, %z_index] : !field
      }
      gpu.return
    }
  }
}
