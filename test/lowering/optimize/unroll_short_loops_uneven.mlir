// Windows whose bounds are quotients, so that their lengths differ from thread to thread.
// DEFINE: %{pool} = %compare %s --kernel=pool --grid=2 --block=32 --tile=4 zeros:37
// DEFINE: %{sums} = 'a0 == [a1[x * len(a1) // 37 : -(-(x + 1) * len(a1) // 37)].sum(dtype="i4") for x in range(37)]'
// RUN: %{pool} random:101 --expect=%{sums} | FileCheck %s --check-prefix=POOL
// POOL: --tile=4: the 4 turns of this loop are written out
// RUN: %{pool} random:1001 --expect=%{sums} | not grep 'written out'

// DEFINE: %{back} = %compare %s --kernel=back --grid=3 --block=32 --tile=4 --tile=3 zeros:96 random:96
// RUN: %{back} 5 --expect='a0 == [a1[max(0, (x - 5) // 2 + 1) : x // 2 + 1].sum(dtype="i4") for x in range(96)]' \
// RUN:   | FileCheck %s --check-prefix=BACK
// BACK: --tile=4: the 3 turns of this loop are written out

// A launch with longer windows must not meet this variant.
// RUN: kopt %s --emit=gpu --tile=1 --kernel=pool --grid=2 --block=32 zeros:37 zeros:101 | FileCheck %s

!m = memref<?xi32>
gpu.module @m {
  func.func @sum(%a: !m, %first: index, %end: index) -> i32 {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %sum = scf.for %k = %first to %end step %c1 iter_args(%so_far = %zero) -> i32 {
      %v = memref.load %a[%k] : !m
      %next = arith.addi %so_far, %v : i32
      scf.yield %next : i32
    }
    return %sum : i32
  }

  // CHECK: gpu.func @pool__v{{.*}}kernel.guards = {{.*}}arg1.size0{{[^"]*}} / {{[^"]*}} == 4"
  // CHECK-NOT: scf.for
  // CHECK: gpu.return
  gpu.func @pool(%sums: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %x = gpu.global_id x
    %n = memref.dim %sums, %c0 : !m
    %length = memref.dim %a, %c0 : !m
    %inside = arith.cmpi slt, %x, %n : index
    scf.if %inside {
      %start = arith.muli %x, %length : index
      %past = arith.addi %start, %length : index
      %first = arith.divsi %start, %n : index
      %end = arith.ceildivsi %past, %n : index
      %sum = func.call @sum(%a, %first, %end) : (!m, index, index) -> i32
      memref.store %sum, %sums[%x] : !m
    }
    gpu.return
  }

  // The windows that hold x, when they have this width and start at every second element.
  gpu.func @back(%sums: !m, %a: !m, %width: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %x = gpu.global_id x
    %is_early = arith.cmpi slt, %x, %width : index
    %before = arith.subi %x, %width : index
    %missed = arith.divsi %before, %c2 : index
    %later = arith.addi %missed, %c1 : index
    %first = arith.select %is_early, %c0, %later : index
    %last = arith.divsi %x, %c2 : index
    %end = arith.addi %last, %c1 : index
    %sum = func.call @sum(%a, %first, %end) : (!m, index, index) -> i32
    memref.store %sum, %sums[%x] : !m
    gpu.return
  }
}
