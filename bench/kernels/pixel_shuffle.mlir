// Spreads each r * r channels over r by r pixels, by a linear index into flat arrays.
!vector = memref<?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @pixel_shuffle(%c: !vector, %a: !vector, %factor: i32, %rows: i32,
        %columns: i32) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.global_id x
      %n = memref.dim %c, %c0 : !vector
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %r = arith.index_cast %factor : i32 to index
        %ny = arith.index_cast %rows : i32 to index
        %nx = arith.index_cast %columns : i32 to index
        %0 = arith.muli %nx, %r : index
        %x = arith.remsi %i, %0 : index
        %1 = arith.divsi %i, %0 : index
        %2 = arith.muli %ny, %r : index
        %y = arith.remsi %1, %2 : index
        %channel = arith.divsi %1, %2 : index
        %3 = arith.muli %channel, %r : index
        %4 = arith.remsi %y, %r : index
        %5 = arith.addi %3, %4 : index
        %6 = arith.muli %5, %r : index
        %7 = arith.remsi %x, %r : index
        %z = arith.addi %6, %7 : index
        %8 = arith.muli %z, %ny : index
        %9 = arith.divsi %y, %r : index
        %10 = arith.addi %8, %9 : index
        %11 = arith.muli %10, %nx : index
        %12 = arith.divsi %x, %r : index
        %13 = arith.addi %11, %12 : index
        %14 = memref.load %a[%13] : !vector
        memref.store %14, %c[%i] : !vector
      }
      gpu.return
    }
  }
}
