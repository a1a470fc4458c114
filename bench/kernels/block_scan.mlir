// The running sums within each block of 256, by doubling steps in shared memory.
!integers = memref<?xi32>
!tile = memref<256xi32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @block_scan(%c: !integers, %a: !integers) workgroup(%running : !tile) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c256 = arith.constant 256 : index
      %c0_i32 = arith.constant 0 : i32
      %i = gpu.global_id x
      %t = gpu.thread_id x
      %n = memref.dim %a, %c0 : !integers
      %i_lt_n = arith.cmpi slt, %i, %n : index
      %mine = scf.if %i_lt_n -> (i32) {
        %mine1 = memref.load %a[%i] : !integers
        scf.yield %mine1 : i32
      } else {
        scf.yield %c0_i32 : i32
      }
      memref.store %mine, %running[%t] : !tile
      gpu.barrier
      %last = scf.while (%reach = %c1) : (index) -> index {
        %more = arith.cmpi slt, %reach, %c256 : index
        scf.condition(%more) %reach : index
      } do {
      ^body(%reach1: index):
        %t_ge_reach = arith.cmpi sge, %t, %reach1 : index
        %before = scf.if %t_ge_reach -> (i32) {
          %t_minus_reach = arith.subi %t, %reach1 : index
          %before1 = memref.load %running[%t_minus_reach] : !tile
          scf.yield %before1 : i32
        } else {
          scf.yield %c0_i32 : i32
        }
        gpu.barrier
        %0 = memref.load %running[%t] : !tile
        %1 = arith.addi %0, %before : i32
        memref.store %1, %running[%t] : !tile
        gpu.barrier
        %reach2 = arith.muli %reach1, %c2 : index
        scf.yield %reach2 : index
      }
      scf.if %i_lt_n {
        %2 = memref.load %running[%t] : !tile
        memref.store %2, %c[%i] : !integers
      }
      gpu.return
    }
  }
}
