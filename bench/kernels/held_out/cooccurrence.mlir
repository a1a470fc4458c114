// Counts the pairs of grey levels at a given offset in an 8-bit image, by one atomic per thread.
!table = memref<256x256xi32>
!image = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @cooccurrence(%counts: !table, %image: !image, %dy: i32, %dx: i32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1_i32 = arith.constant 1 : i32
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %image, %c0 : !image
      %nx = memref.dim %image, %c1 : !image
      %0 = arith.index_cast %dx : i32 to index
      %other_x = arith.addi %x, %0 : index
      %1 = arith.index_cast %dy : i32 to index
      %other_y = arith.addi %y, %1 : index
      %other_x_lt_nx = arith.cmpi slt, %other_x, %nx : index
      %other_y_lt_ny = arith.cmpi slt, %other_y, %ny : index
      %inside = arith.andi %other_x_lt_nx, %other_y_lt_ny : i1
      scf.if %inside {
        %image_value = memref.load %image[%y, %x] : !image
        %first = arith.extui %image_value : i8 to i32
        %image_value1 = memref.load %image[%other_y, %other_x] : !image
        %second = arith.extui %image_value1 : i8 to i32
        %first_index = arith.index_cast %first : i32 to index
        %second_index = arith.index_cast %second : i32 to index
        %old_counts = memref.atomic_rmw addi %c1_i32, %counts[%first_index, %second_index]
            : (i32, !table) -> i32
      }
      gpu.return
    }
  }
}
