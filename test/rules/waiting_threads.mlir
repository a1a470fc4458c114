// Threads that may wait for each other, or that run code which kopt cannot see into, keep the
// launch's geometry.
// DEFINE: %{launch} = %compare %s --grid=1 --block=8 --tile=2 --tile=4

// Each thread waits for the next. In lockstep, the first of a tile would wait for ever.
// RUN: %{launch} --kernel=volatile zeros:9 --expect='a0 == [8, 7, 6, 5, 4, 3, 2, 1, 0]'
// RUN: %{launch} --kernel=acquire zeros:9 --expect='a0 == [8, 7, 6, 5, 4, 3, 2, 1, 0]'

// All threads of a tile would read one register.
// RUN: %{launch} --kernel=opaque zeros:8 --expect='a0 == 1 << np.arange(8)'

!m = memref<?xi32>
gpu.module @m {
  func.func private @address(%a: !m, %i: index) -> !llvm.ptr {
    %start = memref.extract_aligned_pointer_as_index %a : !m -> index
    %bits = arith.index_cast %start : index to i64
    %first = llvm.inttoptr %bits : i64 to !llvm.ptr
    %at = arith.index_cast %i : index to i64
    %p = llvm.getelementptr %first[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    return %p : !llvm.ptr
  }

  gpu.func @volatile(%a: !m) kernel {
    %c7 = arith.constant 7 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %x = gpu.global_id x
    %own = func.call @address(%a, %x) : (!m, index) -> !llvm.ptr
    %next = llvm.getelementptr %own[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %has_next = arith.cmpi slt, %x, %c7 : index
    %seen = scf.while : () -> i32 {
      %v = llvm.load volatile %next : !llvm.ptr -> i32
      %is_unset = arith.cmpi eq, %v, %zero : i32
      %again = arith.andi %is_unset, %has_next : i1
      scf.condition(%again) %v : i32
    } do {
    ^turn(%v: i32):
      scf.yield
    }
    %more = arith.addi %seen, %one : i32
    llvm.store volatile %more, %own : i32, !llvm.ptr
    gpu.return
  }

  gpu.func @acquire(%a: !m) kernel {
    %c7 = arith.constant 7 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %x = gpu.global_id x
    %own = func.call @address(%a, %x) : (!m, index) -> !llvm.ptr
    %next = llvm.getelementptr %own[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %has_next = arith.cmpi slt, %x, %c7 : index
    %seen = scf.while : () -> i32 {
      %v = llvm.load %next atomic acquire {alignment = 4} : !llvm.ptr -> i32
      %is_unset = arith.cmpi eq, %v, %zero : i32
      %again = arith.andi %is_unset, %has_next : i1
      scf.condition(%again) %v : i32
    } do {
    ^turn(%v: i32):
      scf.yield
    }
    %more = arith.addi %seen, %one : i32
    llvm.store %more, %own atomic release {alignment = 4} : i32, !llvm.ptr
    gpu.return
  }

  gpu.func @opaque(%a: !m) kernel {
    %x = gpu.global_id x
    %lane = nvvm.read.ptx.sreg.lanemask.eq : i32
    memref.store %lane, %a[%x] : !m
    gpu.return
  }
}
