// Forms beams from the signals of antennas: a product of matrices of interleaved complex numbers,
// with the weights conjugated.
!complex = memref<?x?x2xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @beamform(%beams: !complex, %weights: !complex, %signals: !complex) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %sample = gpu.global_id x
      %beam = gpu.global_id y
      %ny = memref.dim %beams, %c0 : !complex
      %nx = memref.dim %beams, %c1 : !complex
      %antennas = memref.dim %signals, %c0 : !complex
      %sample_lt_nx = arith.cmpi slt, %sample, %nx : index
      %beam_lt_ny = arith.cmpi slt, %beam, %ny : index
      %inside = arith.andi %sample_lt_nx, %beam_lt_ny : i1
      scf.if %inside {
        %real, %imaginary = scf.for %k = %c0 to %antennas step %c1
            iter_args(%real_so_far = %zero, %imaginary_so_far = %zero) -> (f32, f32) {
          %weight_re = memref.load %weights[%beam, %k, %c0] : !complex
          %weight_im = memref.load %weights[%beam, %k, %c1] : !complex
          %signal_re = memref.load %signals[%k, %sample, %c0] : !complex
          %signal_im = memref.load %signals[%k, %sample, %c1] : !complex
          %weight_re_times_signal_re = arith.mulf %weight_re, %signal_re : f32
          %weight_im_times_signal_im = arith.mulf %weight_im, %signal_im : f32
          %0 = arith.addf %weight_re_times_signal_re, %weight_im_times_signal_im : f32
          %real1 = arith.addf %real_so_far, %0 : f32
          %weight_re_times_signal_im = arith.mulf %weight_re, %signal_im : f32
          %weight_im_times_signal_re = arith.mulf %weight_im, %signal_re : f32
          %1 = arith.subf %weight_re_times_signal_im, %weight_im_times_signal_re : f32
          %imaginary1 = arith.addf %imaginary_so_far, %1 : f32
          scf.yield %real1, %imaginary1 : f32, f32
        }
        memref.store %real, %beams[%beam, %sample, %c0] : !complex
        memref.store %imaginary, %beams[%beam, %sample, %c1] : !complex
      }
      gpu.return
    }
  }
}
