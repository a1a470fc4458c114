// A table of 1 KB is passed by value, and indexed at run time in a function that is not inlined.
// No thread copies it: `kopt explain examples/arguments/table.mlir` shows 0 bytes of stack.
//
//   kopt run examples/arguments/table.mlir
!vector = memref<?xf32>
!model = !llvm.struct<(array<256 x f32>)>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // As a front end writes `float growth(Model model, long species, float x)`.
    func.func private @growth(%model: !model, %species: i64, %x: f32) -> f32 attributes {no_inline} {
      %one = arith.constant 1 : i32
      %copy = llvm.alloca %one x !model : (i32) -> !llvm.ptr
      llvm.store %model, %copy : !model, !llvm.ptr
      %address = llvm.getelementptr %copy[0, 0, %species] : (!llvm.ptr, i64) -> !llvm.ptr, !model
      %rate = llvm.load %address : !llvm.ptr -> f32
      %grown = arith.mulf %rate, %x : f32
      return %grown : f32
    }

    gpu.func @grow(%next: !vector, %now: !vector, %model: !model) kernel {
      %c0 = arith.constant 0 : index
      %c12 = arith.constant 12 : index
      %c255 = arith.constant 255 : index
      %i = gpu.global_id x
      %n = memref.dim %next, %c0 : !vector
      %inside = arith.cmpi slt, %i, %n : index
      scf.if %inside {
        %group = arith.shrsi %i, %c12 : index
        %wrapped = arith.andi %group, %c255 : index
        %species = arith.index_cast %wrapped : index to i64
        %x = memref.load %now[%i] : !vector
        %y = func.call @growth(%model, %species, %x) : (!model, i64, f32) -> f32
        memref.store %y, %next[%i] : !vector
      }
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %blocks = arith.constant 32 : index
    %threads = arith.constant 256 : index
    %n = arith.constant 8000 : index
    %last = arith.constant 7999 : index
    %ten = arith.constant 10.0 : f32
    %slow = arith.constant 1.5 : f32
    %fast = arith.constant 4.0 : f32
    %zero = llvm.mlir.zero : !model
    %first = llvm.insertvalue %slow, %zero[0, 0] : !model
    %model = llvm.insertvalue %fast, %first[0, 1] : !model
    %now = memref.alloc(%n) : !vector
    %next = memref.alloc(%n) : !vector
    scf.for %i = %c0 to %n step %c1 {
      memref.store %ten, %now[%i] : !vector
    }
    gpu.launch_func @kernels::@grow blocks in (%blocks, %c1, %c1) threads in (%threads, %c1, %c1)
        args(%next : !vector, %now : !vector, %model : !model)
    %a = memref.load %next[%c0] : !vector
    %b = memref.load %next[%last] : !vector
    vector.print %a : f32
    vector.print %b : f32
    %want_a = arith.mulf %ten, %slow : f32
    %want_b = arith.mulf %ten, %fast : f32
    %a_is_right = arith.cmpf oeq, %a, %want_a : f32
    %b_is_right = arith.cmpf oeq, %b, %want_b : f32
    %right = arith.andi %a_is_right, %b_is_right : i1
    cf.assert %right, "a species grew at the wrong rate"
    memref.dealloc %now : !vector
    memref.dealloc %next : !vector
    return
  }
}
