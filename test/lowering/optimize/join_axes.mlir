// RUN: kopt %s --emit=gpu --kernel=dense --grid=9,65 --block=32,8 zeros:513x257 zeros:513x257 | FileCheck %s

// DEFINE: %{dense} = %compare %s --kernel=dense --block=32,8 --tile=4
// RUN: %{dense} --grid=2,3 zeros:19x37 random:19x37 --expect='a0 == a1' | FileCheck %s --check-prefix=JOINED
// JOINED: --tile=4: 2 axes become one

// These rows do not follow each other: the source's are longer, or the grid leaves their ends out.
// RUN: %{dense} --grid=2,3 zeros:19x37 random:19x40 --expect='a0 == a1[:, :37]' | not grep 'become one'
// RUN: %{dense} --grid=1,3 zeros:19x37 random:19x37 --expect='a0 == a1 * (np.arange(37) < 32)' | not grep 'become one'

// Here the grid alone ends a row, and there a column is a value of its own.
// RUN: %compare %s --kernel=untested --grid=1,3 --block=32,8 --tile=4 zeros:24x37 \
// RUN:   --expect='a0 == (np.arange(37) < 32)' | not grep 'become one'
// RUN: %compare %s --kernel=column --grid=1,3 --block=32,8 --tile=4 zeros:24x32 \
// RUN:   --expect='a0 == np.arange(32)' | not grep 'become one'

!m = memref<?x?xi32>
gpu.module @m {
  // CHECK: kernel.grid = ["ceildiv(arg0.size1 * arg0.size0, {{[0-9]+}})", "1",
  // CHECK-NOT: {{arith.divui|arith.remui|arith.mului_extended|gpu.block_id +y}}
  // CHECK: gpu.return
  gpu.func @dense(%to: !m, %from: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %rows = memref.dim %to, %c0 : !m
    %columns = memref.dim %to, %c1 : !m
    %in_rows = arith.cmpi slt, %y, %rows : index
    %in_columns = arith.cmpi slt, %x, %columns : index
    %inside = arith.andi %in_rows, %in_columns : i1
    scf.if %inside {
      %v = memref.load %from[%y, %x] : !m
      memref.store %v, %to[%y, %x] : !m
    }
    gpu.return
  }

  gpu.func @untested(%to: !m) kernel {
    %one = arith.constant 1 : i32
    %x = gpu.global_id x
    %y = gpu.global_id y
    memref.store %one, %to[%y, %x] : !m
    gpu.return
  }

  gpu.func @column(%to: !m) kernel {
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %columns = memref.dim %to, %c1 : !m
    %inside = arith.cmpi slt, %x, %columns : index
    scf.if %inside {
      %v = arith.index_cast %x : index to i32
      memref.store %v, %to[%y, %x] : !m
    }
    gpu.return
  }
}
