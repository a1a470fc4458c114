// Normalises each row of f16 activations with one block of 256, which sums in shared memory.
!rows = memref<?x?xf16>
!vector = memref<?xf32>
!partial = memref<256xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @block_total(%partial: !partial, %mine: f32) -> f32 {
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %c128 = arith.constant 128 : index
      %t = gpu.thread_id x
      memref.store %mine, %partial[%t] : !partial
      gpu.barrier
      %last_reach = scf.while (%reach = %c128) : (index) -> index {
        %goes_on = arith.cmpi sgt, %reach, %c0 : index
        scf.condition(%goes_on) %reach : index
      } do {
      ^body(%reach1: index):
        %t_lt_reach = arith.cmpi slt, %t, %reach1 : index
        scf.if %t_lt_reach {
          %0 = memref.load %partial[%t] : !partial
          %t_plus_reach = arith.addi %t, %reach1 : index
          %1 = memref.load %partial[%t_plus_reach] : !partial
          %2 = arith.addf %0, %1 : f32
          memref.store %2, %partial[%t] : !partial
        }
        gpu.barrier
        %reach2 = arith.divsi %reach1, %c2 : index
        scf.yield %reach2 : index
      }
      %total = memref.load %partial[%c0] : !partial
      // The next call overwrites the total.
      gpu.barrier
      return %total : f32
    }

    gpu.func @layer_norm(%normed: !rows, %a: !rows, %gain: !vector, %bias: !vector)
        workgroup(%partial: !partial) kernel {
      %c1 = arith.constant 1 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %epsilon = arith.constant 1.0e-05 : f32
      %one = arith.constant 1.0 : f32
      %row = gpu.block_id x
      %t = gpu.thread_id x
      %width = memref.dim %a, %c1 : !rows
      %width_i32 = arith.index_cast %width : index to i32
      %count = arith.sitofp %width_i32 : i32 to f32
      %sum = scf.for %x = %t to %width step %c256 iter_args(%sum_so_far = %zero) -> (f32) {
        %0 = memref.load %a[%row, %x] : !rows
        %1 = arith.extf %0 : f16 to f32
        %sum1 = arith.addf %sum_so_far, %1 : f32
        scf.yield %sum1 : f32
      }
      %2 = func.call @block_total(%partial, %sum) : (!partial, f32) -> f32
      %mean = arith.divf %2, %count : f32
      %squares = scf.for %x1 = %t to %width step %c256 iter_args(%squares_so_far = %zero) -> (f32) {
        %3 = memref.load %a[%row, %x1] : !rows
        %4 = arith.extf %3 : f16 to f32
        %gap = arith.subf %4, %mean : f32
        %gap_times_gap = arith.mulf %gap, %gap : f32
        %squares1 = arith.addf %squares_so_far, %gap_times_gap : f32
        scf.yield %squares1 : f32
      }
      %5 = func.call @block_total(%partial, %squares) : (!partial, f32) -> f32
      %variance = arith.divf %5, %count : f32
      %variance_plus_epsilon = arith.addf %variance, %epsilon : f32
      %6 = math.sqrt %variance_plus_epsilon : f32
      %scale = arith.divf %one, %6 : f32
      scf.for %x2 = %t to %width step %c256 {
        %7 = memref.load %a[%row, %x2] : !rows
        %8 = arith.extf %7 : f16 to f32
        %9 = arith.subf %8, %mean : f32
        %10 = arith.mulf %9, %scale : f32
        %11 = memref.load %gain[%x2] : !vector
        %12 = arith.mulf %10, %11 : f32
        %13 = memref.load %bias[%x2] : !vector
        %14 = arith.addf %12, %13 : f32
        %15 = arith.truncf %14 : f32 to f16
        memref.store %15, %normed[%row, %x2] : !rows
      }
      gpu.return
    }
  }
}
