// A step of the Game of Life on a torus.
!board = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @life(%next: !board, %a: !board) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c0_i8 = arith.constant 0 : i8
      %c2_i8 = arith.constant 2 : i8
      %c3_i8 = arith.constant 3 : i8
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %a, %c0 : !board
      %nx = memref.dim %a, %c1 : !board
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %x_eq_0 = arith.cmpi eq, %x, %c0 : index
        %nx_minus_1 = arith.subi %nx, %c1 : index
        %x_minus_1 = arith.subi %x, %c1 : index
        %w = arith.select %x_eq_0, %nx_minus_1, %x_minus_1 : index
        %x_plus_1 = arith.addi %x, %c1 : index
        %0 = arith.cmpi eq, %x_plus_1, %nx : index
        %e = arith.select %0, %c0, %x_plus_1 : index
        %y_eq_0 = arith.cmpi eq, %y, %c0 : index
        %ny_minus_1 = arith.subi %ny, %c1 : index
        %y_minus_1 = arith.subi %y, %c1 : index
        %s = arith.select %y_eq_0, %ny_minus_1, %y_minus_1 : index
        %y_plus_1 = arith.addi %y, %c1 : index
        %1 = arith.cmpi eq, %y_plus_1, %ny : index
        %n = arith.select %1, %c0, %y_plus_1 : index
        %2 = memref.load %a[%s, %w] : !board
        %3 = memref.load %a[%s, %x] : !board
        %4 = arith.addi %2, %3 : i8
        %5 = memref.load %a[%s, %e] : !board
        %6 = arith.addi %4, %5 : i8
        %7 = memref.load %a[%y, %w] : !board
        %8 = arith.addi %6, %7 : i8
        %9 = memref.load %a[%y, %e] : !board
        %10 = arith.addi %8, %9 : i8
        %11 = memref.load %a[%n, %w] : !board
        %12 = arith.addi %10, %11 : i8
        %13 = memref.load %a[%n, %x] : !board
        %14 = arith.addi %12, %13 : i8
        %15 = memref.load %a[%n, %e] : !board
        %count = arith.addi %14, %15 : i8
        %count_eq_2 = arith.cmpi eq, %count, %c2_i8 : i8
        %alive = scf.if %count_eq_2 -> (i8) {
          %alive1 = memref.load %a[%y, %x] : !board
          scf.yield %alive1 : i8
        } else {
          %count_eq_3 = arith.cmpi eq, %count, %c3_i8 : i8
          %alive1 = arith.extui %count_eq_3 : i1 to i8
          scf.yield %alive1 : i8
        }
        memref.store %alive, %next[%y, %x] : !board
      }
      gpu.return
    }
  }
}
