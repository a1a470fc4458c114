// One function that is not inlined sums arrays in global, shared, constant and local memory. It is
// compiled once for each, so no load goes through a generic address.
//
//   kopt run examples/address-spaces/four_spaces.mlir
//   kopt explain examples/address-spaces/four_spaces.mlir
!any = memref<4xi32>
!tile = memref<4xi32, #gpu.address_space<workgroup>>
!constant = !kernel.array<memref<4xi32>, i32, #kernel.constant, #kernel.const>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" constant @weights : !any = dense<[1000, 2000, 3000, 4000]>

    func.func private @sum(%values: !any, %count: index) -> i32 attributes {no_inline} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0 : i32
      %sum = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %zero) -> i32 {
        %value = memref.load %values[%i] : !any
        %next = arith.addi %partial, %value : i32
        scf.yield %next : i32
      }
      return %sum : i32
    }

    // Thread t adds up the first t + 1 elements of all four.
    gpu.func @prefixes(%y: !any, %x: !any {kernel.const}) workgroup(%tile: !tile) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %ten = arith.constant 10 : i32
      %hundreds = arith.constant dense<[100, 200, 300, 400]> : vector<4xi32>
      %t = gpu.thread_id x
      %count = arith.addi %t, %c1 : index

      %own = memref.load %x[%t] : !any
      %tenfold = arith.muli %own, %ten : i32
      memref.store %tenfold, %tile[%t] : !tile
      gpu.barrier
      %shared = memref.memory_space_cast %tile : !tile to !any
      %local = memref.alloca() : !any
      vector.store %hundreds, %local[%c0] : !any, vector<4xi32>
      %weights = memref.get_global @weights : !any
      %declared = "kernel.from_memref"(%weights) : (!any) -> !constant
      %constant = "kernel.view"(%declared) : (!constant) -> !any

      %a = func.call @sum(%x, %count) : (!any, index) -> i32
      %b = func.call @sum(%shared, %count) : (!any, index) -> i32
      %c = func.call @sum(%local, %count) : (!any, index) -> i32
      %d = func.call @sum(%constant, %count) : (!any, index) -> i32
      %ab = arith.addi %a, %b : i32
      %cd = arith.addi %c, %d : i32
      %all = arith.addi %ab, %cd : i32
      memref.store %all, %y[%t] : !any
      gpu.return
    }
  }

  memref.global "private" constant @x : !any = dense<[1, 2, 3, 4]>

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %x = memref.get_global @x : !any
    %y = memref.alloca() : !any
    gpu.launch_func @kernels::@prefixes blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%y : !any, %x : !any)
    %all = vector.load %y[%c0] : !any, vector<4xi32>
    vector.print %all : vector<4xi32>
    %want = arith.constant dense<[1111, 3333, 6666, 11110]> : vector<4xi32>
    %same = arith.cmpi eq, %all, %want : vector<4xi32>
    %right = vector.reduction <and>, %same : vector<4xi1> into i1
    cf.assert %right, "the four prefix sums do not add up"
    return
  }
}
