// One instruction on a GPU, as in CUDA.
// RUN: kopt %s --emit=ptx -O0 | FileCheck %s --implicit-check-not=sqrt.rn
// CHECK-DAG: rsqrt.approx.f32
// CHECK-DAG: rsqrt.approx.f64
// RUN: %compare %s --grid=4 --block=32 --tile=4 zeros:128 zeros:128 \
// RUN:   --expect='np.isinf(a0[0]) & np.allclose(a0[1:], np.arange(1, 128) ** -0.5, 3e-7, 0) & np.allclose(a1[1:], np.arange(1, 128) ** -0.5, 5e-16, 0)'

gpu.module @m {
  gpu.func @k(%singles: memref<?xf32>, %doubles: memref<?xf64>) kernel {
    %x = gpu.global_id x
    %i = arith.index_cast %x : index to i32
    %single = arith.sitofp %i : i32 to f32
    %double = arith.sitofp %i : i32 to f64
    %p = math.rsqrt %single : f32
    %q = math.rsqrt %double : f64
    memref.store %p, %singles[%x] : memref<?xf32>
    memref.store %q, %doubles[%x] : memref<?xf64>
    gpu.return
  }
}
