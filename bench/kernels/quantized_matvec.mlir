// c = w v for u8 weights around 128, with an f16 scale for each 64 of a row.
!vector = memref<?xf32>
!bytes = memref<?x?xi8>
!halves = memref<?x?xf16>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @quantized_matvec(%c: !vector, %w: !bytes, %scales: !halves, %v: !vector) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      %c128_i32 = arith.constant 128 : i32
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %rows = memref.dim %w, %c0 : !bytes
      %columns = memref.dim %w, %c1 : !bytes
      %i_lt_rows = arith.cmpi slt, %i, %rows : index
      scf.if %i_lt_rows {
        %sum = scf.for %k = %c0 to %columns step %c1 iter_args(%sum_so_far = %zero) -> (f32) {
          %0 = memref.load %w[%i, %k] : !bytes
          %1 = arith.extui %0 : i8 to i32
          %2 = arith.subi %1, %c128_i32 : i32
          %3 = arith.sitofp %2 : i32 to f32
          %4 = arith.divsi %k, %c64 : index
          %5 = memref.load %scales[%i, %4] : !halves
          %6 = arith.extf %5 : f16 to f32
          %weight = arith.mulf %3, %6 : f32
          %7 = memref.load %v[%k] : !vector
          %8 = arith.mulf %weight, %7 : f32
          %sum1 = arith.addf %sum_so_far, %8 : f32
          scf.yield %sum1 : f32
        }
        memref.store %sum, %c[%i] : !vector
      }
      gpu.return
    }
  }
}
