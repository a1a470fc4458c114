// A variant writes no byte that no thread writes, and loads nothing outside an array.

// One wide store would cover the third channel too.
// RUN: %compare %s --kernel=gap --grid=3 --block=32 random:96x4 --tile=1 --tile=4 \
// RUN:   --expect='a0 == np.where([1, 1, 0, 1], 7, old0)'

// The threads that fail the test have an index of 2^46, where a load would fault.
// RUN: %compare %s --kernel=tested --grid=3 --block=32 zeros:96 random:96 --tile=2 --tile=4 \
// RUN:   --expect='a0 == np.where(a1 & 1, 0, a1[0])'

// At an odd size, the last pixel may have no fourth channel. An aligned load of it would not fault,
// so the PTX must show that neither kopt nor LLVM made one.
// RUN: kopt %s --emit=ptx --tile=1 | FileCheck %s
// CHECK-LABEL: .entry three__v2(
// CHECK-NOT: ld.global{{.*}}.v4
// CHECK: ld.global{{.*}}.v2
// CHECK-NOT: ld.global{{.*}}.v4
// CHECK: ret;

!m = memref<?xi32>
!pixels = memref<?x4xi32>
gpu.module @m {
  gpu.func @gap(%y: !pixels) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %seven = arith.constant 7 : i32
    %x = gpu.global_id x
    memref.store %seven, %y[%x, %c0] : !pixels
    memref.store %seven, %y[%x, %c1] : !pixels
    memref.store %seven, %y[%x, %c3] : !pixels
    gpu.return
  }

  gpu.func @tested(%y: !m, %a: memref<?xi32> {kernel.index_type = i64}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c46 = arith.constant 46 : index
    %x = gpu.global_id x
    %v = memref.load %a[%x] : !m
    %bits = arith.index_cast %v : i32 to index
    %is_odd = arith.andi %bits, %c1 : index
    %i = arith.shli %is_odd, %c46 : index
    %n = memref.dim %a, %c0 : !m
    %inside = arith.cmpi slt, %i, %n : index
    scf.if %inside {
      %w = memref.load %a[%i] : !m
      memref.store %w, %y[%x] : !m
    }
    gpu.return
  }

  gpu.func @three(%y: !m, %a: !m) kernel {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %x = gpu.global_id x
    %i = arith.muli %x, %c4 : index
    %j = arith.addi %i, %c1 : index
    %k = arith.addi %j, %c1 : index
    %red = memref.load %a[%i] : !m
    %green = memref.load %a[%j] : !m
    %blue = memref.load %a[%k] : !m
    %yellow = arith.addi %red, %green : i32
    %white = arith.addi %yellow, %blue : i32
    memref.store %white, %y[%x] : !m
    gpu.return
  }
}
