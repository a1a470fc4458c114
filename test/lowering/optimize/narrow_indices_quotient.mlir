// The bound on a signed quotient is a sum, all of which counts in the bound on its product.
// RUN: %compare %s --grid=1024 --block=256 --tile=4 zeros:262144 5 100000 \
// RUN:   --expect='a0 == np.fix((np.arange(262144) - 5) / 3) * 100000'

gpu.module @m {
  gpu.func @k(%products: memref<?xf64>, %shift: index, %factor: index) kernel {
    %c3 = arith.constant 3 : index
    %x = gpu.global_id x
    %shifted = arith.subi %x, %shift : index
    %third = arith.divsi %shifted, %c3 : index
    %product = arith.muli %third, %factor : index
    %wide = arith.index_cast %product : index to i64
    %number = arith.sitofp %wide : i64 to f64
    memref.store %number, %products[%x] : memref<?xf64>
    gpu.return
  }
}
