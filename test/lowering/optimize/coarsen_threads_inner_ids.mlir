// `i / n * n + i % n` is rebuilt from a thread id that is read inside the inner loop. Each copy of a
// tile gets a loop of its own there, and must still see its own id.
// RUN: %compare %s --grid=3 --block=8 zeros:24 random:4x6 --tile=2 --tile=4 \
// RUN:   --expect='a0 == a1.ravel() * (6 - np.arange(24, dtype=np.int32) % 6)'

gpu.module @m {
  gpu.func @k(%y: memref<?xi32>, %a: memref<?x?xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %count = memref.dim %y, %c0 : memref<?xi32>
    %n = memref.dim %a, %c1 : memref<?x?xi32>
    %x = gpu.global_id x
    %blocks = gpu.grid_dim x
    %threads = gpu.block_dim x
    %step = arith.muli %blocks, %threads : index
    scf.for %i = %x to %count step %step {
      %row = arith.divsi %i, %n : index
      %column = arith.remsi %i, %n : index
      %sum = scf.for %j = %column to %n step %c1 iter_args(%before = %zero) -> i32 {
        %v = memref.load %a[%row, %column] : memref<?x?xi32>
        %after = arith.addi %before, %v : i32
        scf.yield %after : i32
      }
      memref.store %sum, %y[%i] : memref<?xi32>
    }
    gpu.return
  }
}
