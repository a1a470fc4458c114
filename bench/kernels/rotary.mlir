// Rotary position embedding over a linear index. All heads of a token share its angles.
!tensor = memref<?x?x?xf16>
!table = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @rotary(%c: !tensor, %a: !tensor, %cosines: !table, %sines: !table) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %zero = arith.constant 0.0 : f32
      %i = gpu.global_id x
      %tokens = memref.dim %a, %c0 : !tensor
      %heads = memref.dim %a, %c1 : !tensor
      %width = memref.dim %a, %c2 : !tensor
      %pairs = memref.dim %cosines, %c1 : !table
      %0 = arith.muli %tokens, %heads : index
      %1 = arith.muli %0, %width : index
      %2 = arith.cmpi slt, %i, %1 : index
      scf.if %2 {
        %d = arith.remsi %i, %width : index
        %3 = arith.divsi %i, %width : index
        %head = arith.remsi %3, %heads : index
        %token = arith.divsi %3, %heads : index
        %d_lt_pairs = arith.cmpi slt, %d, %pairs : index
        %partner = scf.if %d_lt_pairs -> (f32) {
          %d_plus_pairs = arith.addi %d, %pairs : index
          %4 = memref.load %a[%token, %head, %d_plus_pairs] : !tensor
          %5 = arith.extf %4 : f16 to f32
          %partner1 = arith.negf %5 : f32
          scf.yield %partner1 : f32
        } else {
          %d_minus_pairs = arith.subi %d, %pairs : index
          %6 = memref.load %a[%token, %head, %d_minus_pairs] : !tensor
          %partner2 = arith.extf %6 : f16 to f32
          scf.yield %partner2 : f32
        }
        %pair = arith.remsi %d, %pairs : index
        %7 = memref.load %a[%token, %head, %d] : !tensor
        %8 = arith.extf %7 : f16 to f32
        %9 = memref.load %cosines[%token, %pair] : !table
        %10 = arith.mulf %8, %9 : f32
        %11 = memref.load %sines[%token, %pair] : !table
        %12 = arith.mulf %partner, %11 : f32
        %13 = arith.addf %10, %12 : f32
        %14 = arith.truncf %13 : f32 to f16
        memref.store %14, %c[%token, %head, %d] : !tensor
      }
      gpu.return
    }
  }
}
