// Sorts each 256 keys by a bitonic network in shared memory.
!keys = memref<?xi32>
!stage = memref<256xi32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @block_sort(%sorted: !keys, %keys: !keys) workgroup(%stage: !stage) kernel {
      %c0 = arith.constant 0 : index
      %c0_i32 = arith.constant 0 : i32
      %c2_i32 = arith.constant 2 : i32
      %c256_i32 = arith.constant 256 : i32
      %padding = arith.constant 2147483647 : i32
      %i = gpu.global_id x
      %thread_id_x = gpu.thread_id x
      %t = arith.index_cast %thread_id_x : index to i32
      %n = memref.dim %keys, %c0 : !keys
      %inside = arith.cmpi slt, %i, %n : index
      // The padding sorts last, so it is never stored.
      %key = scf.if %inside -> (i32) {
        %key1 = memref.load %keys[%i] : !keys
        scf.yield %key1 : i32
      } else {
        scf.yield %padding : i32
      }
      %t_index = arith.index_cast %t : i32 to index
      memref.store %key, %stage[%t_index] : !stage
      gpu.barrier
      %last_run = scf.while (%run = %c2_i32) : (i32) -> i32 {
        %run_le_256 = arith.cmpi sle, %run, %c256_i32 : i32
        scf.condition(%run_le_256) %run : i32
      } do {
      ^body(%run1: i32):
        %reach = arith.divsi %run1, %c2_i32 : i32
        %last_reach = scf.while (%reach1 = %reach) : (i32) -> i32 {
          %reach_gt_0 = arith.cmpi sgt, %reach1, %c0_i32 : i32
          scf.condition(%reach_gt_0) %reach1 : i32
        } do {
        ^body(%reach2: i32):
          %partner = arith.xori %t, %reach2 : i32
          %partner_gt_t = arith.cmpi sgt, %partner, %t : i32
          scf.if %partner_gt_t {
            %mine = memref.load %stage[%t_index] : !stage
            %partner_index = arith.index_cast %partner : i32 to index
            %theirs = memref.load %stage[%partner_index] : !stage
            %t_and_run = arith.andi %t, %run1 : i32
            %ascends = arith.cmpi eq, %t_and_run, %c0_i32 : i32
            %mine_gt_theirs = arith.cmpi sgt, %mine, %theirs : i32
            %swaps = arith.cmpi eq, %mine_gt_theirs, %ascends : i1
            scf.if %swaps {
              memref.store %theirs, %stage[%t_index] : !stage
              memref.store %mine, %stage[%partner_index] : !stage
            }
          }
          gpu.barrier
          %reach3 = arith.divsi %reach2, %c2_i32 : i32
          scf.yield %reach3 : i32
        }
        %run2 = arith.muli %run1, %c2_i32 : i32
        scf.yield %run2 : i32
      }
      scf.if %inside {
        %new_sorted = memref.load %stage[%t_index] : !stage
        memref.store %new_sorted, %sorted[%i] : !keys
      }
      gpu.return
    }
  }
}
