// RUN: kopt %s --emit=gpu --kernel=k --grid=1024 --block=256 zeros:262144 zeros:262144 zeros:262144 zeros:262144 \
// RUN:   | FileCheck %s

// DEFINE: %{right} = lambda got, want: (got == want) | np.isnan(got) & np.isnan(want)
// DEFINE: %{hard} = --kernel=k --grid=1024 --block=256 --tile=4 zeros:262144 zeros:262144 %t.a.npy %t.b.npy \
// DEFINE:   --expect='(%{right})(a0, a2 / a3) & (%{right})(a1, np.sqrt(a2))'
// RUN: %python %S/Inputs/hard_operands.py float32 %t.a.npy %t.b.npy
// RUN: %compare %s %{hard} | FileCheck %s --check-prefix=DONE
// RUN: sed 's/f32/f64/g' %s > %t.mlir
// RUN: %python %S/Inputs/hard_operands.py float64 %t.a.npy %t.b.npy
// RUN: %compare %t.mlir %{hard} | FileCheck %s --check-prefix=DONE
// RUN: %compare %s --kernel=chase --grid=2 --block=32 --tile=2 zeros:64 random:64x50 --expect='a0 == a1[:, 0]'
// DONE: --tile=4: 8 divisions and square roots share their tests for rare operands

!m = memref<?xf32>
gpu.module @m {
  // CHECK-LABEL: @k__v1(
  // CHECK-COUNT-4: "llvm.nvvm.rcp.approx.ftz.f"
  // CHECK-COUNT-4: "llvm.nvvm.rsqrt.approx.ftz.f"
  // CHECK: scf.if
  // CHECK-NEXT: scf.yield
  // CHECK-NEXT: else
  // CHECK-COUNT-4: arith.divf
  // CHECK-COUNT-4: math.sqrt
  gpu.func @k(%quotients: !m, %roots: !m, %a: !m, %b: !m) kernel {
    %x = gpu.global_id x
    %p = memref.load %a[%x] : !m
    %q = memref.load %b[%x] : !m
    %quotient = arith.divf %p, %q : f32
    %root = math.sqrt %p : f32
    memref.store %quotient, %quotients[%x] : !m
    memref.store %root, %roots[%x] : !m
    gpu.return
  }

  // A loop's loads move ahead of its divisions, but not one whose address needs a quotient.
  gpu.func @chase(%last: !m, %a: memref<?x?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %large = arith.constant 3.0e9 : f32
    %x = gpu.global_id x
    %n = memref.dim %a, %c1 : memref<?x?xf32>
    %found = scf.for %k = %c0 to %n step %c1 iter_args(%earlier = %large) -> f32 {
      %v = memref.load %a[%x, %k] : memref<?x?xf32>
      %tiny = arith.divf %v, %large : f32
      %zero = arith.fptosi %tiny : f32 to i32
      %place = arith.index_cast %zero : i32 to index
      %w = memref.load %a[%x, %place] : memref<?x?xf32>
      scf.yield %w : f32
    }
    memref.store %found, %last[%x] : !m
    gpu.return
  }

  // Neither of these has a branch to share.
  // CHECK-LABEL: @cheap__v1(
  // CHECK-NOT: approx
  gpu.func @cheap(%a: !m) kernel {
    %x = gpu.global_id x
    %eight = arith.constant 8.0 : f32
    %p = memref.load %a[%x] : !m
    %q = arith.divf %p, %eight : f32
    %r = arith.divf %q, %p fastmath<afn> : f32
    memref.store %r, %a[%x] : !m
    gpu.return
  }
}
