// A histogram of the power of Fourier modes by their wavenumber, by one atomic per thread.
!shells = memref<?xf64>
!modes = memref<?x?x2xf64>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @radial_spectrum(%power: !shells, %modes: !modes) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %half = arith.constant 0.5 : f64
      %x = gpu.global_id x
      %y = gpu.global_id y
      %ny = memref.dim %modes, %c0 : !modes
      %nx = memref.dim %modes, %c1 : !modes
      %shells = memref.dim %power, %c0 : !shells
      %x_lt_nx = arith.cmpi slt, %x, %nx : index
      %y_lt_ny = arith.cmpi slt, %y, %ny : index
      %inside = arith.andi %x_lt_nx, %y_lt_ny : i1
      scf.if %inside {
        %nx_over_2 = arith.divsi %nx, %c2 : index
        %x_le_nx_over_2 = arith.cmpi sle, %x, %nx_over_2 : index
        %x_minus_nx = arith.subi %x, %nx : index
        %0 = arith.select %x_le_nx_over_2, %x, %x_minus_nx : index
        %kx = arith.index_cast %0 : index to i32
        %ny_over_2 = arith.divsi %ny, %c2 : index
        %y_le_ny_over_2 = arith.cmpi sle, %y, %ny_over_2 : index
        %y_minus_ny = arith.subi %y, %ny : index
        %1 = arith.select %y_le_ny_over_2, %y, %y_minus_ny : index
        %ky = arith.index_cast %1 : index to i32
        %kx_times_kx = arith.muli %kx, %kx : i32
        %ky_times_ky = arith.muli %ky, %ky : i32
        %2 = arith.addi %kx_times_kx, %ky_times_ky : i32
        // In f32, the last bits of the root would decide the shell of some modes.
        %3 = arith.sitofp %2 : i32 to f64
        %wavenumber = math.sqrt %3 : f64
        %4 = arith.addf %wavenumber, %half : f64
        %5 = arith.fptosi %4 : f64 to i32
        %shell = arith.index_cast %5 : i32 to index
        %shell_lt_shells = arith.cmpi slt, %shell, %shells : index
        scf.if %shell_lt_shells {
          %real = memref.load %modes[%y, %x, %c0] : !modes
          %imaginary = memref.load %modes[%y, %x, %c1] : !modes
          %real_times_real = arith.mulf %real, %real : f64
          %6 = arith.mulf %imaginary, %imaginary : f64
          %7 = arith.addf %real_times_real, %6 : f64
          %old_power = memref.atomic_rmw addf %7, %power[%shell] : (f64, !shells) -> f64
        }
      }
      gpu.return
    }
  }
}
