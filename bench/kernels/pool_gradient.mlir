// The backward pass of max pooling, 3 by 3 at a step of 2: each input sums the gradients of the
// windows that it won. The linear index has 32 bits.
!planes = memref<?x?x?xf32>
!places = memref<?x?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @pool_gradient(%below: !planes, %above: !planes, %winners: !places) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c0_i32 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c2_i32 = arith.constant 2 : i32
      %c3_i32 = arith.constant 3 : i32
      %zero = arith.constant 0.0 : f32
      %global_id_x = gpu.global_id x
      %i = arith.index_cast %global_id_x : index to i32
      %0 = memref.dim %below, %c0 : !planes
      %planes = arith.index_cast %0 : index to i32
      %1 = memref.dim %below, %c1 : !planes
      %ny = arith.index_cast %1 : index to i32
      %2 = memref.dim %below, %c2 : !planes
      %nx = arith.index_cast %2 : index to i32
      %3 = memref.dim %above, %c1 : !planes
      %rows = arith.index_cast %3 : index to i32
      %4 = memref.dim %above, %c2 : !planes
      %columns = arith.index_cast %4 : index to i32
      %planes_times_ny = arith.muli %planes, %ny : i32
      %n = arith.muli %planes_times_ny, %nx : i32
      %i_lt_n = arith.cmpi slt, %i, %n : i32
      scf.if %i_lt_n {
        %x = arith.remsi %i, %nx : i32
        %i_over_nx = arith.divsi %i, %nx : i32
        %y = arith.remsi %i_over_nx, %ny : i32
        %plane = arith.divsi %i_over_nx, %ny : i32
        %y_lt_3 = arith.cmpi slt, %y, %c3_i32 : i32
        %y_minus_3 = arith.subi %y, %c3_i32 : i32
        %5 = arith.divsi %y_minus_3, %c2_i32 : i32
        %6 = arith.addi %5, %c1_i32 : i32
        %top = arith.select %y_lt_3, %c0_i32, %6 : i32
        %y_over_2 = arith.divsi %y, %c2_i32 : i32
        %7 = arith.addi %y_over_2, %c1_i32 : i32
        %bottom = arith.minsi %7, %rows : i32
        %x_lt_3 = arith.cmpi slt, %x, %c3_i32 : i32
        %x_minus_3 = arith.subi %x, %c3_i32 : i32
        %8 = arith.divsi %x_minus_3, %c2_i32 : i32
        %9 = arith.addi %8, %c1_i32 : i32
        %left = arith.select %x_lt_3, %c0_i32, %9 : i32
        %x_over_2 = arith.divsi %x, %c2_i32 : i32
        %10 = arith.addi %x_over_2, %c1_i32 : i32
        %right = arith.minsi %10, %columns : i32
        %sum = scf.for %row = %top to %bottom step %c1_i32
            iter_args(%sum_so_far = %zero) -> (f32) : i32 {
          %sum1 = scf.for %column = %left to %right step %c1_i32
              iter_args(%sum_so_far1 = %sum_so_far) -> (f32) : i32 {
            %11 = arith.muli %c2_i32, %row : i32
            %12 = arith.subi %y, %11 : i32
            %13 = arith.muli %12, %c3_i32 : i32
            %14 = arith.muli %c2_i32, %column : i32
            %15 = arith.subi %x, %14 : i32
            %place = arith.addi %13, %15 : i32
            %plane_index = arith.index_cast %plane : i32 to index
            %row_index = arith.index_cast %row : i32 to index
            %column_index = arith.index_cast %column : i32 to index
            %16 = memref.load %winners[%plane_index, %row_index, %column_index] : !places
            %17 = arith.extui %16 : i8 to i32
            %has_won = arith.cmpi eq, %17, %place : i32
            %sum2 = scf.if %has_won -> (f32) {
              %18 = memref.load %above[%plane_index, %row_index, %column_index] : !planes
              %sum3 = arith.addf %sum_so_far1, %18 : f32
              scf.yield %sum3 : f32
            } else {
              scf.yield %sum_so_far1 : f32
            }
            scf.yield %sum2 : f32
          }
          scf.yield %sum1 : f32
        }
        %plane_index1 = arith.index_cast %plane : i32 to index
        %y_index = arith.index_cast %y : i32 to index
        %x_index = arith.index_cast %x : i32 to index
        memref.store %sum, %below[%plane_index1, %y_index, %x_index] : !planes
      }
      gpu.return
    }
  }
}
