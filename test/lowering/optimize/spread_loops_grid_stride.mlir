// A grid-stride loop lengthens its axis, whose id is then split as if there were no loop.
// DEFINE: %{threads} = 96
// DEFINE: %{launch} = %compare %s --kernel=places --block=32 --tile=4 zeros:3000 --expect='a0 == np.arange(3000) // 30 * 1000 + np.arange(3000) %% 30 + np.arange(3000) %% %{threads}' 30
// RUN: %{launch} --grid=3 | FileCheck %s
// REDEFINE: %{threads} = 3200
// RUN: %{launch} --grid=100 | FileCheck %s
// CHECK: --tile=4: each turn of this loop is a thread of its own
// CHECK: --tile=4: no division here

// A loop of one turn needs no proof that its turns are independent. With more, this one stays.
// DEFINE: %{own} = %compare %s --kernel=own --block=32 --tile=4 zeros:64
// RUN: %{own} --grid=2 64 --expect='a0 == 1' | grep 'a thread of its own'
// RUN: %{own} --grid=2 150 --expect='a0 == 2 + (np.arange(64) < 22)' | grep 'stays in one thread'

!m = memref<?xindex>
gpu.module @m {
  gpu.func @places(%a: !m, %width: index) kernel {
    %c0 = arith.constant 0 : index
    %c1000 = arith.constant 1000 : index
    %x = gpu.global_id x
    %blocks = gpu.grid_dim x
    %threads = gpu.block_dim x
    %step = arith.muli %blocks, %threads : index
    %n = memref.dim %a, %c0 : !m
    scf.for %i = %x to %n step %step {
      %row = arith.divsi %i, %width : index
      %column = arith.remsi %i, %width : index
      %far = arith.muli %row, %c1000 : index
      %place = arith.addi %far, %column : index
      %with_thread = arith.addi %place, %x : index
      memref.store %with_thread, %a[%i] : !m
    }
    gpu.return
  }

  gpu.func @own(%counts: !m, %n: index) kernel {
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %blocks = gpu.grid_dim x
    %threads = gpu.block_dim x
    %step = arith.muli %blocks, %threads : index
    scf.for %i = %x to %n step %step {
      %count = memref.load %counts[%x] : !m
      %more = arith.addi %count, %c1 : index
      memref.store %more, %counts[%x] : !m
    }
    gpu.return
  }
}
