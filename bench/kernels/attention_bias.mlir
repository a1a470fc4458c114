// Scales flat attention scores, adds each head's penalty for distance, and masks future and padded
// keys. The linear index has 32 bits.
!scores = memref<?xf16>
!slopes = memref<?xf32>
!flags = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @attention_bias(%biased: !scores, %scores: !scores, %slopes: !slopes,
        %is_token: !flags, %scale: f32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c0_i8 = arith.constant 0 : i8
      %masked = arith.constant -10000.0 : f32
      %global_id_x = gpu.global_id x
      %i = arith.index_cast %global_id_x : index to i32
      %0 = memref.dim %scores, %c0 : !scores
      %n = arith.index_cast %0 : index to i32
      %1 = memref.dim %slopes, %c0 : !slopes
      %heads = arith.index_cast %1 : index to i32
      %2 = memref.dim %is_token, %c1 : !flags
      %length = arith.index_cast %2 : index to i32
      %i_lt_n = arith.cmpi slt, %i, %n : i32
      scf.if %i_lt_n {
        %key = arith.remsi %i, %length : i32
        %i_over_length = arith.divsi %i, %length : i32
        %query = arith.remsi %i_over_length, %length : i32
        %length_times_length = arith.muli %length, %length : i32
        %3 = arith.divsi %i, %length_times_length : i32
        %head = arith.remsi %3, %heads : i32
        %4 = arith.muli %length_times_length, %heads : i32
        %sequence = arith.divsi %i, %4 : i32
        %i_index = arith.index_cast %i : i32 to index
        %5 = memref.load %scores[%i_index] : !scores
        %6 = arith.extf %5 : f16 to f32
        %7 = arith.mulf %6, %scale : f32
        %head_index = arith.index_cast %head : i32 to index
        %8 = memref.load %slopes[%head_index] : !slopes
        %key_minus_query = arith.subi %key, %query : i32
        %9 = arith.sitofp %key_minus_query : i32 to f32
        %10 = arith.mulf %8, %9 : f32
        %score = arith.addf %7, %10 : f32
        %key_le_query = arith.cmpi sle, %key, %query : i32
        %sequence_index = arith.index_cast %sequence : i32 to index
        %key_index = arith.index_cast %key : i32 to index
        %11 = memref.load %is_token[%sequence_index, %key_index] : !flags
        %12 = arith.cmpi ne, %11, %c0_i8 : i8
        %is_visible = arith.andi %key_le_query, %12 : i1
        %13 = arith.select %is_visible, %score, %masked : f32
        %14 = arith.truncf %13 : f32 to f16
        memref.store %14, %biased[%i_index] : !scores
      }
      gpu.return
    }
  }
}
