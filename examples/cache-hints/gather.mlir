// y[i] = table[keys[i]]. The keys and the result pass through once, so they are streamed, while the
// table should stay in the cache. The lookup is not inlined, and still gets the table's hints.
//
//   kopt run examples/cache-hints/gather.mlir
//   kopt examples/cache-hints/gather.mlir --emit=ptx | grep -E '(ld|st)\.global'
!ints = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @look_up(%table: !ints, %key: i32) -> i32 attributes {no_inline} {
      %at = arith.index_cast %key : i32 to index
      %value = memref.load %table[%at] : !ints
      return %value : i32
    }

    gpu.func @gather(%y: !ints {kernel.cache = "stream"}, %keys: !ints {kernel.cache = "stream"},
                     %table: !ints) kernel {
      %const = "kernel.readonly"(%table) : (!ints) -> !ints
      %kept = "kernel.cache"(%const) {hint = #kernel.evict_last} : (!ints) -> !ints
      %i = gpu.global_id x
      %key = memref.load %keys[%i] : !ints
      %value = func.call @look_up(%kept, %key) : (!ints, i32) -> i32
      memref.store %value, %y[%i] : !ints
      gpu.return
    }
  }

  memref.global "private" constant @primes : memref<6xi32> = dense<[2, 3, 5, 7, 11, 13]>
  memref.global "private" constant @keys : memref<4xi32> = dense<[5, 0, 3, 3]>

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %primes = memref.get_global @primes : memref<6xi32>
    %four_keys = memref.get_global @keys : memref<4xi32>
    %table = memref.cast %primes : memref<6xi32> to !ints
    %keys = memref.cast %four_keys : memref<4xi32> to !ints
    %y = memref.alloca(%c4) : !ints
    gpu.launch_func @kernels::@gather blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%y : !ints, %keys : !ints, %table : !ints)
    %all = vector.load %y[%c0] : !ints, vector<4xi32>
    vector.print %all : vector<4xi32>
    %want = arith.constant dense<[13, 2, 7, 7]> : vector<4xi32>
    %same = arith.cmpi eq, %all, %want : vector<4xi32>
    %right = vector.reduction <and>, %same : vector<4xi1> into i1
    cf.assert %right, "a wrong value was looked up"
    return
  }
}
