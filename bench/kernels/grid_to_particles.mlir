// Interpolates a field bilinearly at the positions of particles.
!vector = memref<?xf32>
!grid = memref<?x?xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @grid_to_particles(%c: !vector, %px: !vector, %py: !vector, %field: !grid) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2_i32 = arith.constant 2 : i32
      %one = arith.constant 1.0 : f32
      %i = gpu.global_id x
      %n = memref.dim %c, %c0 : !vector
      %ny = memref.dim %field, %c0 : !grid
      %nx = memref.dim %field, %c1 : !grid
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %sx = memref.load %px[%i] : !vector
        %sy = memref.load %py[%i] : !vector
        %0 = arith.fptosi %sx : f32 to i32
        %1 = arith.index_cast %nx : index to i32
        %2 = arith.subi %1, %c2_i32 : i32
        %column = arith.minsi %0, %2 : i32
        %3 = arith.fptosi %sy : f32 to i32
        %4 = arith.index_cast %ny : index to i32
        %5 = arith.subi %4, %c2_i32 : i32
        %row = arith.minsi %3, %5 : i32
        %6 = arith.sitofp %column : i32 to f32
        %fx = arith.subf %sx, %6 : f32
        %7 = arith.sitofp %row : i32 to f32
        %fy = arith.subf %sy, %7 : f32
        %x = arith.index_cast %column : i32 to index
        %y = arith.index_cast %row : i32 to index
        %8 = arith.subf %one, %fx : f32
        %9 = memref.load %field[%y, %x] : !grid
        %10 = arith.mulf %8, %9 : f32
        %x_plus_1 = arith.addi %x, %c1 : index
        %11 = memref.load %field[%y, %x_plus_1] : !grid
        %12 = arith.mulf %fx, %11 : f32
        %south = arith.addf %10, %12 : f32
        %y_plus_1 = arith.addi %y, %c1 : index
        %13 = memref.load %field[%y_plus_1, %x] : !grid
        %14 = arith.mulf %8, %13 : f32
        %15 = memref.load %field[%y_plus_1, %x_plus_1] : !grid
        %16 = arith.mulf %fx, %15 : f32
        %north = arith.addf %14, %16 : f32
        %17 = arith.subf %one, %fy : f32
        %18 = arith.mulf %17, %south : f32
        %19 = arith.mulf %fy, %north : f32
        %20 = arith.addf %18, %19 : f32
        memref.store %20, %c[%i] : !vector
      }
      gpu.return
    }
  }
}
