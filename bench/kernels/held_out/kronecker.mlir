// The Kronecker product of two column-major matrices, over a linear index.
!matrix = memref<?x?xf32, strided<[1, ?]>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @kronecker(%product: !matrix, %a: !matrix, %b: !matrix) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %i = gpu.global_id x
      %rows = memref.dim %product, %c0 : !matrix
      %columns = memref.dim %product, %c1 : !matrix
      %b_rows = memref.dim %b, %c0 : !matrix
      %b_columns = memref.dim %b, %c1 : !matrix
      %rows_times_columns = arith.muli %rows, %columns : index
      %0 = arith.cmpi slt, %i, %rows_times_columns : index
      scf.if %0 {
        %row = arith.remsi %i, %rows : index
        %column = arith.divsi %i, %rows : index
        %row_over_b_rows = arith.divsi %row, %b_rows : index
        %column_over_b_columns = arith.divsi %column, %b_columns : index
        %a_value = memref.load %a[%row_over_b_rows, %column_over_b_columns] : !matrix
        %row_mod_b_rows = arith.remsi %row, %b_rows : index
        %column_mod_b_columns = arith.remsi %column, %b_columns : index
        %b_value = memref.load %b[%row_mod_b_rows, %column_mod_b_columns] : !matrix
        %new_product = arith.mulf %a_value, %b_value : f32
        memref.store %new_product, %product[%row, %column] : !matrix
      }
      gpu.return
    }
  }
}
