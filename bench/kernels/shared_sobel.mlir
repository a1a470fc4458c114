// The Sobel edge strength of an 8-bit image. A block of 16 by 16 stages its tile and halo in shared
// memory.
!image = memref<?x?xi8>
!tile = memref<18x18xi8, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @shared_sobel(%edges: !image, %a: !image) workgroup(%tile: !tile) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c16 = arith.constant 16 : index
      %c18 = arith.constant 18 : index
      %c256 = arith.constant 256 : index
      %c324 = arith.constant 324 : index
      %c2_i32 = arith.constant 2 : i32
      %c255_i32 = arith.constant 255 : i32
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %block_id_x = gpu.block_id x
      %left = arith.muli %block_id_x, %c16 : index
      %block_id_y = gpu.block_id y
      %top = arith.muli %block_id_y, %c16 : index
      %ny = memref.dim %a, %c0 : !image
      %nx = memref.dim %a, %c1 : !image
      %ty_times_16 = arith.muli %ty, %c16 : index
      %0 = arith.addi %ty_times_16, %tx : index
      scf.for %slot = %0 to %c324 step %c256 {
        %row = arith.divsi %slot, %c18 : index
        %column = arith.remsi %slot, %c18 : index
        %top_plus_row = arith.addi %top, %row : index
        %1 = arith.subi %top_plus_row, %c1 : index
        %2 = arith.maxsi %1, %c0 : index
        %ny_minus_1 = arith.subi %ny, %c1 : index
        %from_y = arith.minsi %2, %ny_minus_1 : index
        %left_plus_column = arith.addi %left, %column : index
        %3 = arith.subi %left_plus_column, %c1 : index
        %4 = arith.maxsi %3, %c0 : index
        %nx_minus_1 = arith.subi %nx, %c1 : index
        %from_x = arith.minsi %4, %nx_minus_1 : index
        %5 = memref.load %a[%from_y, %from_x] : !image
        memref.store %5, %tile[%row, %column] : !tile
      }
      gpu.barrier
      %x = arith.addi %left, %tx : index
      %y = arith.addi %top, %ty : index
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %6 = memref.load %tile[%ty, %tx] : !tile
        %north_west = arith.extui %6 : i8 to i32
        %tx_plus_1 = arith.addi %tx, %c1 : index
        %7 = memref.load %tile[%ty, %tx_plus_1] : !tile
        %north = arith.extui %7 : i8 to i32
        %tx_plus_2 = arith.addi %tx, %c2 : index
        %8 = memref.load %tile[%ty, %tx_plus_2] : !tile
        %north_east = arith.extui %8 : i8 to i32
        %ty_plus_1 = arith.addi %ty, %c1 : index
        %9 = memref.load %tile[%ty_plus_1, %tx] : !tile
        %west = arith.extui %9 : i8 to i32
        %10 = memref.load %tile[%ty_plus_1, %tx_plus_2] : !tile
        %east = arith.extui %10 : i8 to i32
        %ty_plus_2 = arith.addi %ty, %c2 : index
        %11 = memref.load %tile[%ty_plus_2, %tx] : !tile
        %south_west = arith.extui %11 : i8 to i32
        %12 = memref.load %tile[%ty_plus_2, %tx_plus_1] : !tile
        %south = arith.extui %12 : i8 to i32
        %13 = memref.load %tile[%ty_plus_2, %tx_plus_2] : !tile
        %south_east = arith.extui %13 : i8 to i32
        %14 = arith.muli %c2_i32, %east : i32
        %15 = arith.addi %north_east, %14 : i32
        %16 = arith.addi %15, %south_east : i32
        %17 = arith.muli %c2_i32, %west : i32
        %18 = arith.addi %north_west, %17 : i32
        %19 = arith.addi %18, %south_west : i32
        %across = arith.subi %16, %19 : i32
        %20 = arith.muli %c2_i32, %south : i32
        %21 = arith.addi %south_west, %20 : i32
        %22 = arith.addi %21, %south_east : i32
        %23 = arith.muli %c2_i32, %north : i32
        %24 = arith.addi %north_west, %23 : i32
        %25 = arith.addi %24, %north_east : i32
        %down = arith.subi %22, %25 : i32
        %26 = math.absi %across : i32
        %27 = math.absi %down : i32
        %28 = arith.addi %26, %27 : i32
        %strength = arith.minsi %28, %c255_i32 : i32
        %strength_i8 = arith.trunci %strength : i32 to i8
        memref.store %strength_i8, %edges[%y, %x] : !image
      }
      gpu.return
    }
  }
}
