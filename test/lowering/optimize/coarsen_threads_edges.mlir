// What runs the tiles that are not inside.

// Rows of an odd length are turned round so that their tiles are aligned, and each ends in an edge.
// Pixels keep their channels together, and the stores of two rows do not hinder each other.
// DEFINE: %{swap} = %compare %s --kernel=swap --block=32,8 --tile=4,2 --expect='a0 == a1[:, :-4, ::-1]'
// RUN: %{swap} --grid=3,2 zeros:13x67x3 random:13x71x3 | FileCheck %s --check-prefix=SHARED
// RUN: %{swap} --grid=19,2 zeros:13x601x3 random:13x605x3 | FileCheck %s --check-prefix=SHARED
// SHARED: --tile=4,2: {{.*}} tiles are shifted to aligned addresses; a warp shares those on an edge
// SHARED: --tile=4,2: 54 loads and stores become 18

// A block that is not made of whole warps cannot share them.
// RUN: %{swap} --grid=3,2 --threads=12,3 zeros:13x67x3 random:13x71x3 | FileCheck %s --check-prefix=ALONE
// ALONE: --tile=4,2: {{.*}} those on an edge run one by one

// A large tile with a loop has a second body, with masks. Sizes that leave no edge need none.
// RUN: %compare %s --kernel=product --grid=5,9 --block=32,8 --tile=4,4 zeros:70x150 random:70x50 random:50x150 \
// RUN:   --expect='a0 == a1 @ a2'
// DEFINE: %{product} = kopt %s --emit=manifest --kernel=product --block=32,8 --tile=4,4 --threads=16,4
// RUN: %{product} --grid=4,8 zeros:64x128 zeros:64x64 zeros:64x128 | FileCheck %s --check-prefix=WHOLE
// WHOLE: "grid.x * block.x - 4 * ceildiv(grid.x * block.x, 64) * 16 >= 0"

!pixels = memref<?x?x3xi32>
!m = memref<?x?xi32>
gpu.module @m {
  gpu.func @swap(%to: !pixels, %from: !pixels) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %rows = memref.dim %to, %c0 : !pixels
    %columns = memref.dim %to, %c1 : !pixels
    %in_rows = arith.cmpi slt, %y, %rows : index
    %in_columns = arith.cmpi slt, %x, %columns : index
    %inside = arith.andi %in_rows, %in_columns : i1
    scf.if %inside {
      scf.for %k = %c0 to %c3 step %c1 {
        %other = arith.subi %c2, %k : index
        %v = memref.load %from[%y, %x, %other] : !pixels
        memref.store %v, %to[%y, %x, %k] : !pixels
      }
    }
    gpu.return
  }

  gpu.func @product(%c: !m, %a: !m, %b: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %x = gpu.global_id x
    %y = gpu.global_id y
    %rows = memref.dim %c, %c0 : !m
    %columns = memref.dim %c, %c1 : !m
    %terms = memref.dim %a, %c1 : !m
    %in_rows = arith.cmpi slt, %y, %rows : index
    %in_columns = arith.cmpi slt, %x, %columns : index
    %inside = arith.andi %in_rows, %in_columns : i1
    scf.if %inside {
      %sum = scf.for %k = %c0 to %terms step %c1 iter_args(%so_far = %zero) -> i32 {
        %p = memref.load %a[%y, %k] : !m
        %q = memref.load %b[%k, %x] : !m
        %term = arith.muli %p, %q : i32
        %next = arith.addi %so_far, %term : i32
        scf.yield %next : i32
      }
      memref.store %sum, %c[%y, %x] : !m
    }
    gpu.return
  }
}
