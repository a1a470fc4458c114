// An element is loaded once, unless something may have changed it in between.
// RUN: kopt %s %coordinates --widen-accesses | FileCheck %s
// DEFINE: %{launch} = %compare %s --grid=3 --block=32 --tile=4
// RUN: %{launch} --kernel=repeat random:96 --expect='a0 == 2 * old0'
// RUN: %{launch} --kernel=store random:96 0 --expect='a0 == 3 * old0'
// RUN: %{launch} --kernel=atomic random:96 --expect='a0 == 3 * old0'
// RUN: %{launch} --kernel=sunk zeros:96 random:96x2 --expect='a0 == 7'
// RUN: %{launch} --kernel=barrier zeros:96 random:96 --expect='a0 == old1 + old1[np.arange(96) ^ 1]'

!m = memref<?xi32>
gpu.module @m {
  // CHECK-LABEL: @repeat__v1(
  // CHECK: %[[V:.*]] = llvm.load
  // CHECK-NEXT: arith.addi %[[V]], %[[V]]
  gpu.func @repeat(%a: !m) kernel {
    %x = gpu.global_id x
    %v = memref.load %a[%x] : !m
    %w = memref.load %a[%x] : !m
    %sum = arith.addi %v, %w : i32
    memref.store %sum, %a[%x] : !m
    gpu.return
  }

  // CHECK-LABEL: @store__v1(
  // CHECK: llvm.store
  // CHECK: llvm.load
  // CHECK-LABEL: @store__v2(
  gpu.func @store(%a: !m, %shift: index) kernel {
    %x = gpu.global_id x
    %other = arith.addi %x, %shift : index
    %v = memref.load %a[%x] : !m
    %twice = arith.addi %v, %v : i32
    memref.store %twice, %a[%other] : !m
    %w = memref.load %a[%x] : !m
    %sum = arith.addi %v, %w : i32
    memref.store %sum, %a[%x] : !m
    gpu.return
  }

  // CHECK-LABEL: @atomic__v1(
  // CHECK: llvm.atomicrmw
  // CHECK: llvm.load
  // CHECK-LABEL: @atomic__v2(
  gpu.func @atomic(%a: !m) kernel {
    %x = gpu.global_id x
    %v = memref.load %a[%x] : !m
    %old = memref.atomic_rmw addi %v, %a[%x] : (i32, !m) -> i32
    %w = memref.load %a[%x] : !m
    %sum = arith.addi %v, %w : i32
    memref.store %sum, %a[%x] : !m
    gpu.return
  }

  // The first store moves down to the second, past the first load, which the last cannot then join.
  // CHECK-LABEL: @sunk__v1(
  // CHECK: llvm.store {{.*}} vector<2xi32>
  // CHECK: llvm.load
  // CHECK-LABEL: @sunk__v2(
  gpu.func @sunk(%y: !m, %a: memref<?x2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    %x = gpu.global_id x
    memref.store %seven, %a[%x, %c1] : memref<?x2xi32>
    %v = memref.load %a[%x, %c0] : memref<?x2xi32>
    %twice = arith.addi %v, %v : i32
    memref.store %twice, %a[%x, %c0] : memref<?x2xi32>
    %w = memref.load %a[%x, %c1] : memref<?x2xi32>
    memref.store %w, %y[%x] : !m
    gpu.return
  }

  // Between the barriers, a thread's neighbour writes its element.
  // CHECK-LABEL: @barrier__v1(
  // CHECK-COUNT-2: gpu.barrier
  // CHECK: llvm.load
  // CHECK-LABEL: @barrier__v2(
  gpu.func @barrier(%y: !m, %a: !m) kernel {
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %neighbour = arith.xori %x, %c1 : index
    %v = memref.load %a[%x] : !m
    gpu.barrier
    memref.store %v, %a[%neighbour] : !m
    gpu.barrier
    %w = memref.load %a[%x] : !m
    %sum = arith.addi %v, %w : i32
    memref.store %sum, %y[%x] : !m
    gpu.return
  }
}
