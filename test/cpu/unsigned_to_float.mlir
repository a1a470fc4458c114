// A small negative number, taken as unsigned, keeps all 64 bits where neighbours are computed together.
// RUN: %compare %s --grid=8 --block=8 --tile=4 zeros:64 random:64 \
// RUN:   --expect='a0 == ((a1.view("u1").astype("i8") + 3) // 3 * -1).astype("u8").astype("f4")'

gpu.module @m {
  gpu.func @k(%y: memref<?xf32>, %x: memref<?xi8>) kernel {
    %three = arith.constant 3 : i64
    %minus_three = arith.constant -3 : i64
    %i = gpu.global_id x
    %byte = memref.load %x[%i] : memref<?xi8>
    %wide = arith.extui %byte : i8 to i64
    %negative = arith.subi %minus_three, %wide : i64
    %third = arith.divsi %negative, %three : i64
    %huge = arith.uitofp %third : i64 to f32
    memref.store %huge, %y[%i] : memref<?xf32>
    gpu.return
  }
}
