// The edges cut this window off, so each of its turns keeps a test.
// DEFINE: %{window} = %compare %s --grid=4 --block=32 --tile=4 zeros:101 random:101
// RUN: %{window} 1 --expect='a0 == np.convolve(a1, np.ones(3, "i4"), "same")' | FileCheck %s
// CHECK: --tile=4: the 3 turns of this loop are written out
// RUN: %{window} 20 --expect='a0 == np.convolve(a1, np.ones(41, "i4"), "same")' | not grep 'written out'

!m = memref<?xi32>
gpu.module @m {
  gpu.func @k(%sums: !m, %a: !m, %radius: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %x = gpu.global_id x
    %n = memref.dim %a, %c0 : !m
    %inside = arith.cmpi slt, %x, %n : index
    scf.if %inside {
      %left = arith.subi %x, %radius : index
      %right = arith.addi %x, %radius : index
      %past = arith.addi %right, %c1 : index
      %first = arith.maxsi %left, %c0 : index
      %end = arith.minsi %past, %n : index
      %sum = scf.for %k = %first to %end step %c1 iter_args(%so_far = %zero) -> i32 {
        %v = memref.load %a[%k] : !m
        %next = arith.addi %so_far, %v : i32
        scf.yield %next : i32
      }
      memref.store %sum, %sums[%x] : !m
    }
    gpu.return
  }
}
