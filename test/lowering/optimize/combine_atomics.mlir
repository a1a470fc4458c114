// RUN: kopt %s %coordinates --coarsen-threads --tile=1 --combine-atomics | FileCheck %s

// DEFINE: %{launch} = %compare %s --grid=131 --block=33 --tile=4
// RUN: %{launch} --kernel=sum random: random:4323 --expect='a0 == np.append(a1, old0).sum(dtype="i4")' | FileCheck %s --check-prefix=SUM
// SUM: default: atomics on argument 0 ('sum') are first combined in registers
// RUN: %{launch} --kernel=count zeros:251 random:4323 --expect='a0 == np.bincount(a1.view("u4") %% 251)' | FileCheck %s --check-prefix=TABLE
// TABLE: default: atomics not combined: {{.*}} or for so few threads
// TABLE: --tile=4: atomics on argument 0 ('bins') are first combined in a table in shared memory
// RUN: %compare %s --grid=263 --block=33 --kernel=count zeros:251 random:8679 --expect='a0 == np.bincount(a1.view("u4") %% 251)' | FileCheck %s --check-prefix=MANY
// MANY: default: atomics on argument 0 ('bins') are first combined in a table in shared memory
// RUN: %{launch} --kernel=count zeros:99999 random:4323 --expect='a0.sum() == 4323' | FileCheck %s --check-prefix=LARGE
// LARGE: default: atomics not combined: argument 0 ('bins') is too large for shared memory
// RUN: %{launch} --kernel=tickets zeros: zeros:4323 --expect='a1 == 1' | FileCheck %s --check-prefix=USED
// USED: default: atomics not combined: this one's result is used
// RUN: sed 's/memref<1024xi32/memref<12288xi32/' %s > %t.mlir
// RUN: %compare %t.mlir --grid=131 --block=33 --tile=4 --kernel=slots zeros: random:4323 1 \
// RUN:   --expect='a0 == a1.sum(dtype="i4")' | FileCheck %s --check-prefix=FULL
// FULL: default: atomics not combined: the kernel may use nearly all shared memory itself
// RUN: kopt %s --emit=gpu --kernel=scopes --grid=512 --block=256 4096 1 | FileCheck %s --check-prefix=SCOPES

!m = memref<?xi32>
!ring = memref<1024xi32, #gpu.address_space<workgroup>>
gpu.module @m {
  // CHECK-LABEL: @sum__v1(
  // CHECK-SAME: "disjoint(arg1, arg0)"
  // CHECK-NOT: llvm.atomicrmw
  // CHECK: %[[TOTAL:.*]] = gpu.all_reduce add
  // CHECK: scf.if
  // CHECK-NEXT: llvm.atomicrmw add %{{.*}}, %[[TOTAL]]
  // CHECK-NOT: llvm.atomicrmw
  // CHECK: gpu.return
  gpu.func @sum(%sum: memref<i32>, %a: !m) kernel {
    %x = gpu.global_id x
    %v = memref.load %a[%x] : !m
    %old = memref.atomic_rmw addi %v, %sum[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  gpu.func @count(%bins: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %x = gpu.global_id x
    %n = memref.dim %bins, %c0 : !m
    %v = memref.load %a[%x] : !m
    %wide = arith.index_castui %v : i32 to index
    %bin = arith.remui %wide, %n : index
    %old = memref.atomic_rmw addi %one, %bins[%bin] : (i32, !m) -> i32
    gpu.return
  }

  // A thread's slot is another thread's in the next block, whose work must wait for it.
  // CHECK-LABEL: @slots__v1(
  // CHECK: scf.for
  // CHECK: llvm.load {{.*}} !llvm.ptr<3>
  // CHECK-NOT: gpu.all_reduce
  // CHECK: gpu.barrier
  // CHECK-NEXT: }
  // CHECK: gpu.all_reduce
  memref.global "private" @ring : !ring
  gpu.func @slots(%sum: memref<i32>, %a: !m, %stride: index) kernel {
    %c1024 = arith.constant 1024 : index
    %ring = memref.get_global @ring : !ring
    %x = gpu.global_id x
    %t = gpu.thread_id x
    %b = gpu.block_id x
    %turned = arith.addi %t, %b : index
    %own = arith.remui %turned, %c1024 : index
    %v = memref.load %a[%x] : !m
    memref.store %v, %ring[%own] : !ring
    %at = arith.muli %own, %stride : index
    %kept = memref.load %ring[%at] : !ring
    %old = memref.atomic_rmw addi %kept, %sum[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  // The total must not reach other blocks with the scope of a block's own slot.
  // SCOPES-LABEL: @scopes__v1(
  // SCOPES-DAG: llvm.atomicrmw add {{.*}} syncscope("block")
  // SCOPES-DAG: llvm.atomicrmw add {{.*}} syncscope("device")
  // SCOPES: gpu.return
  gpu.func @scopes(%sums: !llvm.ptr {llvm.noalias}, %v: i32) kernel {
    %one = arith.constant 1 : i64
    %b = gpu.block_id x
    %block = arith.index_cast %b : index to i64
    %slot = arith.addi %block, %one : i64
    %own = llvm.getelementptr %sums[%slot] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %0 = llvm.atomicrmw add %own, %v syncscope("block") monotonic : !llvm.ptr, i32
    %1 = llvm.atomicrmw add %sums, %v syncscope("device") monotonic : !llvm.ptr, i32
    gpu.return
  }

  // CHECK-LABEL: @tickets__v1(
  // CHECK-NOT: gpu.all_reduce
  // CHECK: gpu.return
  gpu.func @tickets(%next: memref<i64>, %taken: !m) kernel {
    %c1 = arith.constant 1 : i64
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %c1, %next[] : (i64, memref<i64>) -> i64
    %ticket = arith.index_cast %old : i64 to index
    memref.store %one, %taken[%ticket] : !m
    gpu.return
  }
}
