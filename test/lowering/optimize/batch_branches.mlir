// RUN: kopt %s %coordinates --unroll-long-loops --turns=2 --batch-branches | FileCheck %s

// DEFINE: %{launch} = %compare %s --grid=2 --block=32 --turns=4 --tile=1 --tile=2 random:64 random:45
// RUN: %{launch} --kernel=near --expect='np.allclose(a0, np.sqrt(np.maximum(old0[:, None] - a1, 0)).sum(1))' \
// RUN:   | FileCheck %s --check-prefix=NEAR
// NEAR: default: not coarsened: the grid is too small
// NEAR: --tile=1: 4 branches of this loop are tested together
// NEAR: --tile=2: 4 branches of this loop are tested together
// RUN: %{launch} --kernel=shrinking --expect='a0 == reduce(lambda r, v: np.where(v < r, np.sqrt(abs(v)), r), a1, old0)' \
// RUN:   | grep 'tested by itself: an earlier one may change its test'

// RUN: %{launch} --kernel=others --expect='np.allclose(a0, np.sqrt(abs(a1)).sum() - np.pad(np.sqrt(abs(a1)), (0, 19)))' \
// RUN:   | grep 'tile=1: 4 branches of this loop are tested together'

// RUN: kopt explain %s --arch=sm_90 --kernel=near --grid=4096 --block=256 zeros:1048576 zeros:4096 \
// RUN:   | grep 'not coarsened: a whole tile would take this branch'

// The copies that skip a branch must not send its roots down the slow path.
// RUN: kopt %s %coordinates --coarsen-threads --tile=2 | FileCheck %s --check-prefix=TAME

!m = memref<?xf32>
gpu.module @m {
  // CHECK-LABEL: @near__v1(
  // CHECK: scf.for
  // CHECK: %[[FIRST:.*]] = arith.cmpf olt
  // CHECK-NOT: scf.if
  // CHECK: %[[SECOND:.*]] = arith.cmpf olt
  // CHECK: %[[ANY:.*]] = arith.ori %[[FIRST]], %[[SECOND]]
  // CHECK: scf.if %[[ANY]]
  // CHECK: scf.if %[[FIRST]]
  // CHECK: scf.if %[[SECOND]]

  // TAME-LABEL: @near__v1(
  // TAME: scf.for
  // TAME: scf.if
  // TAME: %[[ONE:.*]] = arith.constant 1.0
  // TAME-NEXT: %[[TAME:.*]] = arith.select %{{.*}}, %{{.*}}, %[[ONE]]
  // TAME-NEXT: math.sqrt %[[TAME]]
  gpu.func @near(%reach: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %x = gpu.global_id x
    %n = memref.dim %a, %c0 : !m
    %limit = memref.load %reach[%x] : !m
    %sum = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
      %v = memref.load %a[%k] : !m
      %is_near = arith.cmpf olt, %v, %limit : f32
      %next = scf.if %is_near -> f32 {
        %gap = arith.subf %limit, %v : f32
        %root = math.sqrt %gap : f32
        %more = arith.addf %so_far, %root : f32
        scf.yield %more : f32
      } else {
        scf.yield %so_far : f32
      }
      scf.yield %next : f32
    }
    memref.store %sum, %reach[%x] : !m
    gpu.return
  }

  // Nearly every turn takes this branch, so the usual body has its work and no test.
  // CHECK-LABEL: @others__v1(
  // CHECK: scf.for
  // CHECK: arith.ori
  // CHECK-COUNT-3: scf.if
  // CHECK: math.sqrt
  // CHECK: } else {
  // CHECK-NOT: scf.if
  // CHECK: math.sqrt
  // CHECK-NOT: scf.if
  // CHECK: math.sqrt
  gpu.func @others(%sums: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %x = gpu.global_id x
    %n = memref.dim %a, %c0 : !m
    %sum = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
      %is_self = arith.cmpi eq, %k, %x : index
      %next = scf.if %is_self -> f32 {
        scf.yield %so_far : f32
      } else {
        %v = memref.load %a[%k] : !m
        %size = math.absf %v : f32
        %root = math.sqrt %size : f32
        %more = arith.addf %so_far, %root : f32
        scf.yield %more : f32
      }
      scf.yield %next : f32
    }
    memref.store %sum, %sums[%x] : !m
    gpu.return
  }

  // Each test reads what the last branch may have written.
  // CHECK-LABEL: @shrinking__v1(
  // CHECK: scf.for
  // CHECK-NOT: arith.ori
  // CHECK: gpu.return
  gpu.func @shrinking(%reach: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %n = memref.dim %a, %c0 : !m
    scf.for %k = %c0 to %n step %c1 {
      %limit = memref.load %reach[%x] : !m
      %v = memref.load %a[%k] : !m
      %is_near = arith.cmpf olt, %v, %limit : f32
      scf.if %is_near {
        %size = math.absf %v : f32
        %root = math.sqrt %size : f32
        memref.store %root, %reach[%x] : !m
      }
    }
    gpu.return
  }
}
