// RUN: kopt %s --emit=gpu --kernel=scan --grid=1024 --block=256 zeros:262140x256 zeros:262140x256 \
// RUN:   | FileCheck %s
// RUN: kopt %s --emit=gpu --kernel=some --grid=1024 --block=256 zeros:262144 zeros:262144x256 \
// RUN:   | FileCheck %s --check-prefix=SOME

// Loads and stores are both staged. The last warp is partly outside, and runs the original body.
// DEFINE: %{scan} = %compare %s --kernel=scan --grid=9 --block=256 --expect='a0 == a1.cumsum(1)'
// RUN: %{scan} zeros:2100x256 random:2100x256 | FileCheck %s --check-prefix=STAGED
// RUN: %{scan} zeros:2100x203 random:2100x203 | FileCheck %s --check-prefix=STAGED
// STAGED: default: a warp moves its 32 rows together

!m = memref<?x?xf32>
gpu.module @m {
  // CHECK-LABEL: @scan__v3(
  // CHECK-SAME: workgroup(
  // CHECK: %[[WHOLE:.*]] = gpu.subgroup_reduce and
  // CHECK: scf.if %[[WHOLE]]
  // CHECK-COUNT-8: llvm.load {{.*}} !llvm.ptr<1> -> vector<4xf32>
  // CHECK-COUNT-8: llvm.store {{.*}} !llvm.ptr<3>
  // CHECK: nvvm.bar.warp.sync
  // CHECK-COUNT-8: llvm.load {{.*}} !llvm.ptr<3> -> vector<4xf32>
  gpu.func @scan(%sums: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %y = gpu.global_id x
    %rows = memref.dim %a, %c0 : !m
    %n = memref.dim %a, %c1 : !m
    %inside = arith.cmpi slt, %y, %rows : index
    scf.if %inside {
      %last = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
        %v = memref.load %a[%y, %k] : !m
        %next = arith.addf %so_far, %v : f32
        memref.store %next, %sums[%y, %k] : !m
        scf.yield %next : f32
      }
    }
    gpu.return
  }

  // The data decides which lanes get to the loop, so none can count on the others.
  // SOME-LABEL: @some__v1(
  // SOME-NOT: nvvm.bar.warp.sync
  gpu.func @some(%sums: memref<?xf32>, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %y = gpu.global_id x
    %n = memref.dim %a, %c1 : !m
    %first = memref.load %a[%y, %c0] : !m
    %wanted = arith.cmpf ogt, %first, %zero : f32
    scf.if %wanted {
      %sum = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f32 {
        %v = memref.load %a[%y, %k] : !m
        %next = arith.addf %so_far, %v : f32
        scf.yield %next : f32
      }
      memref.store %sum, %sums[%y] : memref<?xf32>
    }
    gpu.return
  }
}
