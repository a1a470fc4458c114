// The inline PTX of cuda_fp16.h and cuda_bf16.h becomes ops. Any other stays.
// RUN: kopt %s --import-llvm | FileCheck %s
// RUN: sed '/^ *gpu.func @kept/,/^  }/d' %s > %t.mlir
// RUN: %compare %t.mlir --kernel=halves --grid=9 --block=32 --tile=8 zeros:288 random:288 random:288 \
// RUN:   --expect='a0 == ((a1.astype("f2") + a2.astype("f2")) * a1.astype("f2") - a2.astype("f2"))'
// RUN: %compare %t.mlir --kernel=brains --grid=9 --block=32 --tile=8 zeros:288 random:288 \
// RUN:   --expect='(abs(a0 - a1 * a1 - a1) < 0.02) & (a0.view("u4") %% 65536 == 0)'

!m = memref<?xf32>
gpu.module @m {
  // CHECK-LABEL: @halves(
  // CHECK-NOT: llvm.inline_asm
  // CHECK: arith.truncf {{.*}} to f16
  // CHECK-NOT: llvm.inline_asm
  gpu.func @halves(%out: !m, %a: !m, %b: !m) kernel {
    %i = gpu.global_id x
    %wide_x = memref.load %a[%i] : !m
    %wide_y = memref.load %b[%i] : !m
    %x = llvm.inline_asm "{  cvt.rn.f16.f32 $0, $1;}\0A", "=h,f" %wide_x : (f32) -> i16
    %y = llvm.inline_asm "{  cvt.rn.f16.f32 $0, $1;}\0A", "=h,f" %wide_y : (f32) -> i16
    %sum = llvm.inline_asm "{add.f16 $0,$1,$2;\0A}", "=h,h,h" %x, %y : (i16, i16) -> i16
    %product = llvm.inline_asm "{mul.rn.f16 $0,$1,$2;\0A}", "=h,h,h" %sum, %x : (i16, i16) -> i16
    %rest = llvm.inline_asm "{sub.f16 $0,$1,$2;\0A}", "=h,h,h" %product, %y : (i16, i16) -> i16
    %wide = llvm.inline_asm "{  cvt.f32.f16 $0, $1;}\0A", "=f,h" %rest : (i16) -> f32
    memref.store %wide, %out[%i] : !m
    gpu.return
  }

  // CHECK-LABEL: @brains(
  // CHECK: math.fma {{.*}} : bf16
  gpu.func @brains(%out: !m, %a: !m) kernel {
    %i = gpu.global_id x
    %wide_x = memref.load %a[%i] : !m
    %x = llvm.inline_asm "{  cvt.rn.bf16.f32 $0, $1;}\0A", "=h,f" %wide_x : (f32) -> i16
    %y = llvm.inline_asm "{fma.rn.bf16 $0,$1,$2,$3;\0A}", "=h,h,h,h" %x, %x, %x : (i16, i16, i16) -> i16
    %wide = llvm.inline_asm "{ cvt.f32.bf16 $0, $1;}\0A", "=f,h" %y : (i16) -> f32
    memref.store %wide, %out[%i] : !m
    gpu.return
  }

  // CHECK-LABEL: @kept(
  // CHECK-COUNT-3: llvm.inline_asm
  gpu.func @kept(%out: memref<i16>, %a: f32) kernel {
    %x = llvm.inline_asm "{  cvt.rz.f16.f32 $0, $1;}\0A", "=h,f" %a : (f32) -> i16
    %y = llvm.inline_asm has_side_effects "add.f16 $0,$1,$2;", "=h,h,h" %x, %x : (i16, i16) -> i16
    %z = llvm.inline_asm "sub.f16 $0,$2,$1;", "=h,h,h" %x, %y : (i16, i16) -> i16
    memref.store %z, %out[] : memref<i16>
    gpu.return
  }
}
