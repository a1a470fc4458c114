// The low bits of a float, stored as a narrower integer. ptxas would convert the float's value.
// RUN: kopt %s -O0 --emit=ptx | FileCheck %s
// RUN: %compare %s --grid=4 --block=32 --tile=4 zeros:128 zeros:128 zeros:128 random:128 random:128 \
// RUN:   --expect='(a0 == (2 * a3).view("i4")[::2]) & (a1 == (a4 * a4).view("i1")[::4]) & (a2 == a1)'

gpu.module @m {
  // CHECK-LABEL: .entry k(
  // CHECK: add.rn.f64 [[DOUBLE:%rd[0-9]+]],
  // CHECK: mov.b64 [[DOUBLE]], [[DOUBLE]];
  // CHECK-NEXT: st.global.b32 {{.*}}, [[DOUBLE]];
  // CHECK: mul.rn.f32 [[SINGLE:%r[0-9]+]],
  // CHECK: mov.b32 [[SINGLE]], [[SINGLE]];
  // CHECK-NEXT: st.global.b8 {{.*}}, [[SINGLE]];
  gpu.func @k(%words: memref<?xi32>, %bytes: memref<?xi8>, %hinted: memref<?xi8> {kernel.cache = "stream"},
              %doubles: memref<?xf64>, %singles: memref<?xf32>) kernel {
    %x = gpu.global_id x
    %double = memref.load %doubles[%x] : memref<?xf64>
    %twice = arith.addf %double, %double : f64
    %long = arith.bitcast %twice : f64 to i64
    %word = arith.trunci %long : i64 to i32
    memref.store %word, %words[%x] : memref<?xi32>
    %single = memref.load %singles[%x] : memref<?xf32>
    %square = arith.mulf %single, %single : f32
    %bits = arith.bitcast %square : f32 to i32
    %byte = arith.trunci %bits : i32 to i8
    memref.store %byte, %bytes[%x] : memref<?xi8>
    memref.store %byte, %hinted[%x] : memref<?xi8>
    gpu.return
  }
}
