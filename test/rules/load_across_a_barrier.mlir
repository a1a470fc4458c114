// No load is reused across a barrier. A thread's own store cannot touch the element that it loads,
// but its neighbour's does.
// RUN: %compare %s --grid=1 --block=64 zeros:64 random:65 --tile=2 --tile=4 \
// RUN:   --expect='a0 == old1[:64] + np.r_[old1[0], old1[:63]]'

!m = memref<?xi32>
gpu.module @m {
  gpu.func @k(%y: !m, %a: !m) kernel {
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %next = arith.addi %x, %c1 : index
    %v = memref.load %a[%x] : !m
    gpu.barrier
    memref.store %v, %a[%next] : !m
    gpu.barrier
    %w = memref.load %a[%x] : !m
    %sum = arith.addi %v, %w : i32
    memref.store %sum, %y[%x] : !m
    gpu.return
  }
}
