// A warp strides along each row. Only the last turn may be past its end, and only in some lanes.
// DEFINE: %{rows} = %compare %s --grid=8 --block=32 --tile=2 zeros:8x32
// DEFINE: %{sums} = --expect='a0 == np.pad(a1, ((0, 0), (0, -a1.shape[1] %% 32))).reshape(8, -1, 32).sum(1, dtype="i4")'
// RUN: %{rows} random:8x96 %{sums} | FileCheck %s
// RUN: %{rows} random:8x65 %{sums} | FileCheck %s
// CHECK: --tile=2: the 3 turns of this loop are written out

// Lanes of a wider block start past the first step, and so take fewer turns.
// RUN: %compare %s --grid=8 --block=64 --tile=2 zeros:8x64 random:8x96 \
// RUN:   --expect='a0[:, 32:] == a1[:, 32:64] + a1[:, 64:]' | not grep 'written out'

!m = memref<?x?xi32>
gpu.module @m {
  gpu.func @k(%sums: !m, %a: !m) kernel {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %zero = arith.constant 0 : i32
    %row = gpu.block_id x
    %lane = gpu.thread_id x
    %n = memref.dim %a, %c1 : !m
    %sum = scf.for %k = %lane to %n step %c32 iter_args(%so_far = %zero) -> i32 {
      %v = memref.load %a[%row, %k] : !m
      %next = arith.addi %so_far, %v : i32
      scf.yield %next : i32
    }
    memref.store %sum, %sums[%row, %lane] : !m
    gpu.return
  }
}
