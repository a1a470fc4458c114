// c[z, y, x] = a[y, z, x] in f16, over a linear index.
!field = memref<?x?x?xf16>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @swap_heads(%c: !field, %a: !field) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %i = gpu.global_id x
      %nz = memref.dim %c, %c0 : !field
      %ny = memref.dim %c, %c1 : !field
      %nx = memref.dim %c, %c2 : !field
      %plane = arith.muli %ny, %nx : index
      %nz_times_plane = arith.muli %nz, %plane : index
      %0 = arith.cmpi slt, %i, %nz_times_plane : index
      scf.if %0 {
        %z = arith.divsi %i, %plane : index
        %rest = arith.remsi %i, %plane : index
        %y = arith.divsi %rest, %nx : index
        %x = arith.remsi %rest, %nx : index
        %1 = memref.load %a[%y, %z, %x] : !field
        memref.store %1, %c[%z, %y, %x] : !field
      }
      gpu.return
    }
  }
}
