// A quotient that a row's threads share picks the row, under a test that the first of them fail.
// RUN: %compare %s --kernel=gather --grid=2,6 --block=32,1 zeros:6x64 random:4x64 \
// RUN:   --expect='a0 == a1[np.arange(6) % 4] * (np.arange(64) >= 3)'
// RUN: %compare %s --kernel=scatter --grid=2,3 --block=32,1 zeros:3x64 random:6x64 2 \
// RUN:   --expect='a0 == a1[:3] * (np.arange(64) >= 3)'

!rows = memref<?x?xi32>
gpu.module @m {
  gpu.func @gather(%to: !rows, %from: !rows) kernel {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %is_inside = arith.cmpi uge, %x, %c3 : index
    scf.if %is_inside {
      %rows = memref.dim %from, %c0 : !rows
      %row = arith.remui %y, %rows : index
      %value = memref.load %from[%row, %x] : !rows
      memref.store %value, %to[%y, %x] : !rows
    }
    gpu.return
  }

  gpu.func @scatter(%to: !rows, %from: !rows, %step: index) kernel {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %is_inside = arith.cmpi uge, %x, %c3 : index
    scf.if %is_inside {
      %twice = arith.muli %y, %c2 : index
      %row = arith.divui %twice, %step : index
      %value = memref.load %from[%y, %x] : !rows
      memref.store %value, %to[%row, %x] : !rows
    }
    gpu.return
  }
}
