// RUN: kopt %s --emit=gpu --kernel=k --grid=4096 --block=256 zeros:1048576x3 zeros:1048576 | FileCheck %s

// The last warp is partly outside, and stores its records lane by lane.
// DEFINE: %{records} = --expect='a0 == a1[:, None] + np.arange(3, dtype="i4")'
// RUN: %compare %s --kernel=k --grid=9 --block=256 --tile=4 --tile=8 zeros:2101x3 random:2101 %{records} \
// RUN:   | FileCheck %s --check-prefix=DONE
// DONE: --tile=4: a warp stores its records together

// A record with a gap must keep what lies in it.
// RUN: %compare %s --kernel=gap --grid=8 --block=256 --tile=4 random:2048x3 \
// RUN:   --expect='a0 == old0 * [0, 1, 0]' | not grep 'records together'

!records = memref<?x3xi32>
gpu.module @m {
  // CHECK-LABEL: @k__v1(
  // CHECK-SAME: workgroup(
  // CHECK-COUNT-3: llvm.store {{.*}} vector<4xi32>, !llvm.ptr<3>
  // CHECK: nvvm.bar.warp.sync
  // CHECK-COUNT-3: llvm.store {{.*}} vector<4xi32>, !llvm.ptr<1>
  gpu.func @k(%records: !records, %a: memref<?xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %x = gpu.global_id x
    %n = memref.dim %a, %c0 : memref<?xi32>
    %inside = arith.cmpi slt, %x, %n : index
    scf.if %inside {
      %v = memref.load %a[%x] : memref<?xi32>
      scf.for %k = %c0 to %c3 step %c1 {
        %step = arith.index_cast %k : index to i32
        %field = arith.addi %v, %step : i32
        memref.store %field, %records[%x, %k] : !records
      }
    }
    gpu.return
  }

  gpu.func @gap(%records: !records) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0 : i32
    %x = gpu.global_id x
    memref.store %zero, %records[%x, %c0] : !records
    memref.store %zero, %records[%x, %c2] : !records
    gpu.return
  }
}
