// RUN: kopt %s %variants --simplify-indices | FileCheck %s
// RUN: %compare %s --kernel=rejoined --grid=9 --block=11 zeros:99 25 --tile=4 --expect='a0 == range(99)'
// RUN: %compare %s --kernel=crossed --grid=9 --block=11 zeros:99 25 7 --tile=4 --expect='a0 == [i // 25 * 7 + i %% 25 for i in range(99)]'
// RUN: %compare %s --kernel=settled --grid=29 --block=11 zeros:319 --tile=4 --expect='a0 == [i * (i %% 256 < 128) for i in range(319)]'
// RUN: %compare %s --kernel=long_sum --grid=9 --block=11 zeros:99 random:160 --tile=4 \
// RUN:   --expect='a0 == [i // 3 + a1[i : i + 60].sum(dtype="i4") for i in range(99)]'

!m = memref<?xindex>
gpu.module @m {
  // CHECK-LABEL: @rejoined(
  // CHECK: arith.divui
  // CHECK-LABEL: @rejoined__v1(
  // CHECK-NOT: {{arith.(div|rem|mul)}}
  // CHECK: gpu.return
  gpu.func @rejoined(%y: !m, %n: index) kernel {
    %i = gpu.global_id x
    %row = arith.divui %i, %n : index
    %column = arith.remui %i, %n : index
    %start = arith.muli %row, %n : index
    %j = arith.addi %start, %column : index
    memref.store %i, %y[%j] : !m
    gpu.return
  }

  // CHECK-LABEL: @crossed__v1(
  // CHECK: arith.divui
  // CHECK: arith.remui
  // CHECK: gpu.return
  gpu.func @crossed(%y: !m, %n: index, %pitch: index) kernel {
    %i = gpu.global_id x
    %row = arith.divui %i, %n : index
    %column = arith.remui %i, %n : index
    %start = arith.muli %row, %pitch : index
    %j = arith.addi %start, %column : index
    memref.store %j, %y[%i] : !m
    gpu.return
  }

  // An id is never negative, but its low byte can be.
  // CHECK-LABEL: @settled__v1(
  // CHECK-NOT: scf.if
  // CHECK: arith.cmpi sge, {{.*}} : i8
  // CHECK-NEXT: scf.if
  // CHECK-LABEL: @settled__v2(
  gpu.func @settled(%y: !m) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i8
    %i = gpu.global_id x
    %always = arith.cmpi sge, %i, %c0 : index
    scf.if %always {
      %byte = arith.index_cast %i : index to i8
      %sometimes = arith.cmpi sge, %byte, %zero : i8
      scf.if %sometimes {
        memref.store %i, %y[%i] : !m
      }
    }
    gpu.return
  }

  // Written out, this sum has more terms than the analysis follows. That is no cancelled quotient.
  gpu.func @long_sum(%y: memref<?xi32>, %x: memref<?xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c60 = arith.constant 60 : index
    %i = gpu.global_id x
    %quotient = arith.divui %i, %c3 : index
    %third = arith.index_cast %quotient : index to i32
    %total = scf.for %k = %c0 to %c60 step %c2 iter_args(%sum = %third) -> i32 {
      %at = arith.addi %i, %k : index
      %next = arith.addi %at, %c1 : index
      %first = memref.load %x[%at] : memref<?xi32>
      %second = memref.load %x[%next] : memref<?xi32>
      %part = arith.addi %sum, %first : i32
      %whole = arith.addi %part, %second : i32
      scf.yield %whole : i32
    }
    memref.store %total, %y[%i] : memref<?xi32>
    gpu.return
  }
}
