// Blocks are merged, and then their threads are tiled, so that shared memory is read wide too. Only
// the last merged block has tests, and it runs the original ones in turn.
// RUN: kopt %s --emit=gpu --grid=4096 --block=256 zeros:1048576 zeros:1048580 | FileCheck %s
// RUN: %compare %s --grid=1101 --block=256 --tile=2 zeros:281801 random:281805 \
// RUN:   --expect='a0 == a1[:-4] + a1[4:]' | FileCheck %s --check-prefix=BOTH
// BOTH: default: each block does the work of 2x1x1
// BOTH: default: each thread does the work of 4x1x1, in blocks of 64x1x1

!m = memref<?xi32>
!buffer = memref<260xi32, #gpu.address_space<workgroup>>
gpu.module @m {
  // CHECK-LABEL: @k__v1(
  // CHECK: llvm.store {{.*}} vector<4xi32>, !llvm.ptr<3>
  // CHECK: gpu.barrier
  // CHECK-COUNT-4: llvm.load {{.*}} !llvm.ptr<3> -> vector<4xi32>
  gpu.func @k(%sums: !m, %a: !m) workgroup(%window: !buffer) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c256 = arith.constant 256 : index
    %x = gpu.global_id x
    %t = gpu.thread_id x
    %given = memref.dim %a, %c0 : !m
    %has_own = arith.cmpi slt, %x, %given : index
    scf.if %has_own {
      %v = memref.load %a[%x] : !m
      memref.store %v, %window[%t] : !buffer
    }
    %far = arith.addi %x, %c256 : index
    %is_first = arith.cmpi slt, %t, %c4 : index
    %exists = arith.cmpi slt, %far, %given : index
    %has_halo = arith.andi %is_first, %exists : i1
    scf.if %has_halo {
      %v = memref.load %a[%far] : !m
      %place = arith.addi %t, %c256 : index
      memref.store %v, %window[%place] : !buffer
    }
    gpu.barrier
    %n = memref.dim %sums, %c0 : !m
    %inside = arith.cmpi slt, %x, %n : index
    scf.if %inside {
      %next = arith.addi %t, %c4 : index
      %p = memref.load %window[%t] : !buffer
      %q = memref.load %window[%next] : !buffer
      %sum = arith.addi %p, %q : i32
      memref.store %sum, %sums[%x] : !m
    }
    gpu.return
  }
}
