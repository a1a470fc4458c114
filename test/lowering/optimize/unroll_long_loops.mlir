// RUN: kopt %s %coordinates --coarsen-threads --tile=2 --unroll-long-loops | FileCheck %s

// The turns keep their order, whatever the start and the length of the row.
// DEFINE: %{rows} = %compare %s --kernel=rows --grid=3 --block=7 --tile=2 zeros:21 \
// DEFINE:   --expect='a0 == a1.cumsum(1)[:, -1]'
// RUN: %{rows} random:21x256 | FileCheck %s --check-prefix=EVEN
// EVEN: default: this loop takes {{[0-9]+}} turns at a time{{$}}
// RUN: %{rows} random:21x203 | FileCheck %s --check-prefix=ODD
// ODD: default: this loop takes {{[0-9]+}} turns at a time, from an aligned element on
// RUN: %{rows} random:21x11

// The short stride divides the row, but not what the long one leaves of it.
// RUN: %{rows} random:21x100 --turns=18

!m = memref<?x?xf32>
gpu.module @m {
  // CHECK-LABEL: @rows__v1(
  // CHECK-SAME: "arg1.size1 % {{[0-9]+}} == 0"
  // CHECK: scf.for {{.*}} step %c{{(4|8|16|32|64|128)[_ ]}}
  // CHECK-COUNT-4: llvm.load
  // CHECK-NOT: scf.for

  // One loop reaches an aligned start, and others take the turns that are left.
  // CHECK-LABEL: @rows__v2(
  // CHECK-COUNT-3: scf.for
  // CHECK-LABEL: @waits(
  gpu.func @rows(%sums: memref<?xf32>, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %y = gpu.global_id x
    %n = memref.dim %a, %c1 : !m
    %sum = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
      %v = memref.load %a[%y, %k] : !m
      %next = arith.addf %so_far, %v : f32
      scf.yield %next : f32
    }
    memref.store %sum, %sums[%y] : memref<?xf32>
    gpu.return
  }

  // Threads that started at different turns would meet at different barriers.
  // CHECK-LABEL: @waits__v2(
  // CHECK: gpu.barrier
  // CHECK-NOT: gpu.barrier
  // CHECK: gpu.return
  gpu.func @waits(%sums: memref<?xf32>, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %y = gpu.global_id x
    %n = memref.dim %a, %c1 : !m
    scf.for %k = %c0 to %n step %c1 {
      %v = memref.load %a[%y, %k] : !m
      memref.store %v, %sums[%y] : memref<?xf32>
      gpu.barrier
    }
    gpu.return
  }
}
