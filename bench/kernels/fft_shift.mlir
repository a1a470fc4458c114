// Rolls a 3-D spectrum of interleaved complex numbers by half along each axis, over a linear index.
!spectrum = memref<?x?x?x2xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fft_shift(%centred: !spectrum, %a: !spectrum) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %i = gpu.global_id x
      %nz = memref.dim %a, %c0 : !spectrum
      %ny = memref.dim %a, %c1 : !spectrum
      %nx = memref.dim %a, %c2 : !spectrum
      %nz_times_ny = arith.muli %nz, %ny : index
      %n = arith.muli %nz_times_ny, %nx : index
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %x = arith.remsi %i, %nx : index
        %i_over_nx = arith.divsi %i, %nx : index
        %y = arith.remsi %i_over_nx, %ny : index
        %nx_times_ny = arith.muli %nx, %ny : index
        %z = arith.divsi %i, %nx_times_ny : index
        %nx_over_2 = arith.divsi %nx, %c2 : index
        %0 = arith.addi %x, %nx_over_2 : index
        %to_x = arith.remsi %0, %nx : index
        %ny_over_2 = arith.divsi %ny, %c2 : index
        %1 = arith.addi %y, %ny_over_2 : index
        %to_y = arith.remsi %1, %ny : index
        %nz_over_2 = arith.divsi %nz, %c2 : index
        %2 = arith.addi %z, %nz_over_2 : index
        %to_z = arith.remsi %2, %nz : index
        %real = memref.load %a[%z, %y, %x, %c0] : !spectrum
        %imaginary = memref.load %a[%z, %y, %x, %c1] : !spectrum
        memref.store %real, %centred[%to_z, %to_y, %to_x, %c0] : !spectrum
        memref.store %imaginary, %centred[%to_z, %to_y, %to_x, %c1] : !spectrum
      }
      gpu.return
    }
  }
}
