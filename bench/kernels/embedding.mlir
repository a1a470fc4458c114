// Gathers whole rows of a table.
!matrix = memref<?x?xf32>
!integers = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @embedding(%c: !matrix, %table: !matrix, %keys: !integers) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %c, %c0 : !matrix
      %nx = memref.dim %c, %c1 : !matrix
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %0 = memref.load %keys[%y] : !integers
        %key = arith.index_cast %0 : i32 to index
        %1 = memref.load %table[%key, %x] : !matrix
        memref.store %1, %c[%y, %x] : !matrix
      }
      gpu.return
    }
  }
}
