// No barrier goes under a test for the edge of the data. Here the data ends within a block, and
// within a tile, so its threads would part ways and miss each other.
// RUN: %compare %s --grid=2 --block=64 zeros:128 random:101 --tile=2 --tile=4 --tile=3 \
// RUN:   --expect='a0 == np.r_[a1, [0] * 27].reshape(2, 64)[:, ::-1].ravel()' | FileCheck %s
// CHECK: --tile=4: each thread does the work of 4x1x1

!m = memref<?xi32>
!buffer = memref<64xi32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @k(%y: !m, %a: !m) workgroup(%buffer: !buffer) kernel {
    %c0 = arith.constant 0 : index
    %c63 = arith.constant 63 : index
    %zero = arith.constant 0 : i32
    %x = gpu.global_id x
    %t = gpu.thread_id x
    %n = memref.dim %a, %c0 : !m
    %inside = arith.cmpi slt, %x, %n : index
    %v = scf.if %inside -> i32 {
      %loaded = memref.load %a[%x] : !m
      scf.yield %loaded : i32
    } else {
      scf.yield %zero : i32
    }
    memref.store %v, %buffer[%t] : !buffer
    gpu.barrier
    %mirror = arith.subi %c63, %t : index
    %w = memref.load %buffer[%mirror] : !buffer
    memref.store %w, %y[%x] : !m
    gpu.return
  }
}
