// The backward pass of an LSTM cell, over a linear index. A row of the gates holds the input,
// forget, candidate and output gates, one after another.
!matrix = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @lstm_gradient(%d_gates: !matrix, %d_cell: !matrix, %gates: !matrix,
        %old_cell: !matrix, %cell: !matrix, %d_hidden: !matrix) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %one = arith.constant 1.0 : f32
      %i = gpu.global_id x
      %rows = memref.dim %cell, %c0 : !matrix
      %width = memref.dim %cell, %c1 : !matrix
      %rows_times_width = arith.muli %rows, %width : index
      %0 = arith.cmpi slt, %i, %rows_times_width : index
      scf.if %0 {
        %row = arith.divsi %i, %width : index
        %x = arith.remsi %i, %width : index
        %input = memref.load %gates[%row, %x] : !matrix
        %width_plus_x = arith.addi %width, %x : index
        %forget = memref.load %gates[%row, %width_plus_x] : !matrix
        %width_times_2 = arith.muli %c2, %width : index
        %1 = arith.addi %width_times_2, %x : index
        %candidate = memref.load %gates[%row, %1] : !matrix
        %width_times_3 = arith.muli %c3, %width : index
        %2 = arith.addi %width_times_3, %x : index
        %output = memref.load %gates[%row, %2] : !matrix
        %cell_value = memref.load %cell[%row, %x] : !matrix
        %squashed = math.tanh %cell_value : f32
        %from_above = memref.load %d_hidden[%row, %x] : !matrix
        %d_cell_value = memref.load %d_cell[%row, %x] : !matrix
        %from_above_times_output = arith.mulf %from_above, %output : f32
        %squashed_times_squashed = arith.mulf %squashed, %squashed : f32
        %3 = arith.subf %one, %squashed_times_squashed : f32
        %4 = arith.mulf %from_above_times_output, %3 : f32
        %total = arith.addf %d_cell_value, %4 : f32
        %total_times_candidate = arith.mulf %total, %candidate : f32
        %5 = arith.mulf %total_times_candidate, %input : f32
        %6 = arith.subf %one, %input : f32
        %new_d_gates = arith.mulf %5, %6 : f32
        memref.store %new_d_gates, %d_gates[%row, %x] : !matrix
        %old_cell_value = memref.load %old_cell[%row, %x] : !matrix
        %7 = arith.mulf %total, %old_cell_value : f32
        %8 = arith.mulf %7, %forget : f32
        %9 = arith.subf %one, %forget : f32
        %new_d_gates1 = arith.mulf %8, %9 : f32
        %width_plus_x1 = arith.addi %width, %x : index
        memref.store %new_d_gates1, %d_gates[%row, %width_plus_x1] : !matrix
        %total_times_input = arith.mulf %total, %input : f32
        %candidate_times_candidate = arith.mulf %candidate, %candidate : f32
        %10 = arith.subf %one, %candidate_times_candidate : f32
        %new_d_gates2 = arith.mulf %total_times_input, %10 : f32
        %width_times_2_1 = arith.muli %c2, %width : index
        %11 = arith.addi %width_times_2_1, %x : index
        memref.store %new_d_gates2, %d_gates[%row, %11] : !matrix
        %from_above_times_squashed = arith.mulf %from_above, %squashed : f32
        %12 = arith.mulf %from_above_times_squashed, %output : f32
        %13 = arith.subf %one, %output : f32
        %new_d_gates3 = arith.mulf %12, %13 : f32
        %width_times_3_1 = arith.muli %c3, %width : index
        %14 = arith.addi %width_times_3_1, %x : index
        memref.store %new_d_gates3, %d_gates[%row, %14] : !matrix
        %new_d_cell = arith.mulf %total, %forget : f32
        memref.store %new_d_cell, %d_cell[%row, %x] : !matrix
      }
      gpu.return
    }
  }
}
