// The residual b - a v for a sparse matrix of 3 by 3 blocks, one scalar row per thread.
!vector = memref<?xf64>
!integers = memref<?xi32>
!blocks = memref<?x3x3xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @block_rows(%residual: !vector, %b: !vector, %starts: !integers, %columns: !integers,
        %blocks: !blocks, %v: !vector) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %c1_i32 = arith.constant 1 : i32
      %i = gpu.global_id x
      %n = memref.dim %residual, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %node = arith.divsi %i, %c3 : index
        %row = arith.remsi %i, %c3 : index
        %rest = memref.load %b[%i] : !vector
        %start = memref.load %starts[%node] : !integers
        %node_plus_1 = arith.addi %node, %c1 : index
        %end = memref.load %starts[%node_plus_1] : !integers
        %rest1 = scf.for %entry = %start to %end step %c1_i32
            iter_args(%rest_so_far = %rest) -> (f64) : i32 {
          %entry_index = arith.index_cast %entry : i32 to index
          %0 = memref.load %columns[%entry_index] : !integers
          %1 = arith.index_cast %0 : i32 to index
          %first = arith.muli %c3, %1 : index
          %rest2 = scf.for %k = %c0 to %c3 step %c1
              iter_args(%rest_so_far1 = %rest_so_far) -> (f64) {
            %2 = memref.load %blocks[%entry_index, %row, %k] : !blocks
            %first_plus_k = arith.addi %first, %k : index
            %3 = memref.load %v[%first_plus_k] : !vector
            %4 = arith.mulf %2, %3 : f64
            %rest3 = arith.subf %rest_so_far1, %4 : f64
            scf.yield %rest3 : f64
          }
          scf.yield %rest2 : f64
        }
        memref.store %rest1, %residual[%i] : !vector
      }
      gpu.return
    }
  }
}
