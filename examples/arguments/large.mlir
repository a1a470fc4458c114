// Two tables of 24,000 bytes do not both fit parameter space. The one that the loop reads stays, and
// the other goes to a device buffer: see `kopt explain examples/arguments/large.mlir`.
//
//   kopt run examples/arguments/large.mlir
!table = !llvm.array<3000 x f64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @total(%sum: memref<f64>, %offsets: !table, %weights: !table, %scale: f64) kernel {
      %one = arith.constant 1 : i32
      %zero = arith.constant 0 : i32
      %count = arith.constant 3000 : i32
      %copy = llvm.alloca %one x !table : (i32) -> !llvm.ptr
      llvm.store %weights, %copy : !table, !llvm.ptr
      %start = llvm.extractvalue %offsets[2999] : !table
      %total = scf.for %i = %zero to %count step %one iter_args(%so_far = %start) -> f64 : i32 {
        %address = llvm.getelementptr %copy[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !table
        %weight = llvm.load %address : !llvm.ptr -> f64
        %term = arith.mulf %weight, %scale : f64
        %next = arith.addf %so_far, %term : f64
        scf.yield %next : f64
      }
      memref.store %total, %sum[] : memref<f64>
      gpu.return
    }
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %two = arith.constant 2.0 : f64
    %seven = arith.constant 7.0 : f64
    %hundred = arith.constant 100.0 : f64
    %zeros = llvm.mlir.zero : !table
    %offsets = llvm.insertvalue %hundred, %zeros[2999] : !table
    %first = llvm.insertvalue %two, %zeros[0] : !table
    %weights = llvm.insertvalue %seven, %first[2999] : !table
    %sum = memref.alloca() : memref<f64>
    gpu.launch_func @kernels::@total blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%sum : memref<f64>, %offsets : !table, %weights : !table, %two : f64)
    %total = memref.load %sum[] : memref<f64>
    vector.print %total : f64
    %want = arith.constant 118.0 : f64
    %right = arith.cmpf oeq, %total, %want : f64
    cf.assert %right, "the total is not 100 + 2 (2 + 7)"
    return
  }
}
