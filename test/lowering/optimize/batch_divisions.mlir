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
