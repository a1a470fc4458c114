// A remainder is no larger than its type allows, though its divisor may be cut from a wider size.
// RUN: %compare %s --grid=4 --block=32 --tile=4 random:128 1000 \
// RUN:   --expect='a0 == (old0 & 0xffffff) %% 1000 // 3'

gpu.module @m {
  gpu.func @k(%a: memref<?xi32>, %size: index) kernel {
    %c3 = arith.constant 3 : i32
    %mask = arith.constant 0xffffff : i32
    %x = gpu.global_id x
    %v = memref.load %a[%x] : memref<?xi32>
    %key = arith.andi %v, %mask : i32
    %narrow = arith.index_cast %size : index to i32
    %rest = arith.remui %key, %narrow : i32
    %third = arith.divui %rest, %c3 : i32
    memref.store %third, %a[%x] : memref<?xi32>
    gpu.return
  }
}
