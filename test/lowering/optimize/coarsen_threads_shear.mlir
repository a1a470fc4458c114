// On rows that are not aligned, each row of a tile is shifted by a constant against its first.
// DEFINE: %{cross} = %compare %s --grid=3,3 --block=32,8 --tile=4,2 --tile=4,4 \
// DEFINE:   --expect='a0 == a1[:-2, 1:-1] ^ a1[2:, 1:-1] ^ a1[1:-1, :-2] ^ a1[1:-1, 2:] ^ a1[1:-1, 1:-1]'
// RUN: %{cross} zeros:19x61 random:21x63 | FileCheck %s --check-prefix=SHEARED
// RUN: %{cross} zeros:19x62 random:21x64 | FileCheck %s --check-prefix=SHEARED
// RUN: %{cross} zeros:19x63 random:21x65 | FileCheck %s --check-prefix=SHEARED
// SHEARED: --tile=4,4: each thread does the work of 4x4x1, {{.*}}; each row of a tile is shifted to aligned addresses
// RUN: %{cross} zeros:19x64 random:21x66 | not grep shifted

// The cost model chooses it too. Every store of an interior tile is then wide, and the blocks on the
// far edge run first.
// RUN: kopt %s --emit=gpu --grid=251,512 --block=32,8 zeros:4095x8003 zeros:4097x8005 | FileCheck %s
// CHECK-LABEL: gpu.func @cross__v{{[1-9]}}(
// CHECK: %[[ROW:.*]] = gpu.block_id y
// CHECK: %[[IS_FIRST:.*]] = arith.cmpi eq
// CHECK: arith.select %[[IS_FIRST]]
// CHECK-COUNT-2: llvm.store {{.*}} : vector<4xi32>

!m = memref<?x?xi32>
gpu.module @m {
  gpu.func @cross(%out: !m, %in: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %west = gpu.global_id x
    %south = gpu.global_id y
    %ny = memref.dim %out, %c0 : !m
    %nx = memref.dim %out, %c1 : !m
    %in_x = arith.cmpi slt, %west, %nx : index
    %in_y = arith.cmpi slt, %south, %ny : index
    %inside = arith.andi %in_x, %in_y : i1
    scf.if %inside {
      %x = arith.addi %west, %c1 : index
      %y = arith.addi %south, %c1 : index
      %east = arith.addi %west, %c2 : index
      %north = arith.addi %south, %c2 : index
      %a = memref.load %in[%y, %x] : !m
      %b = memref.load %in[%y, %west] : !m
      %c = memref.load %in[%y, %east] : !m
      %d = memref.load %in[%south, %x] : !m
      %e = memref.load %in[%north, %x] : !m
      %ab = arith.xori %a, %b : i32
      %cd = arith.xori %c, %d : i32
      %abcd = arith.xori %ab, %cd : i32
      %all = arith.xori %abcd, %e : i32
      memref.store %all, %out[%south, %west] : !m
    }
    gpu.return
  }
}
