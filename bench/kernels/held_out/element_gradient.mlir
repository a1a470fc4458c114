// The gradient within spectral elements of 8 by 8 by 8 nodes. A block stages one element and the
// matrix of derivatives in shared memory.
!nodes = memref<?x8x8x8xf64>
!matrix = memref<8x8xf64>
!shared_nodes = memref<8x8x8xf64, #gpu.address_space<workgroup>>
!shared_matrix = memref<8x8xf64, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @element_gradient(%along_x: !nodes, %along_y: !nodes, %along_z: !nodes, %u: !nodes,
        %derivatives: !matrix) workgroup(%local: !shared_nodes, %weights: !shared_matrix) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %zero = arith.constant 0.0 : f64
      %element = gpu.block_id x
      %x = gpu.thread_id x
      %y = gpu.thread_id y
      %z = gpu.thread_id z
      %new_local = memref.load %u[%element, %z, %y, %x] : !nodes
      memref.store %new_local, %local[%z, %y, %x] : !shared_nodes
      %z_eq_0 = arith.cmpi eq, %z, %c0 : index
      scf.if %z_eq_0 {
        %new_weights = memref.load %derivatives[%y, %x] : !matrix
        memref.store %new_weights, %weights[%y, %x] : !shared_matrix
      }
      gpu.barrier
      %dx, %dy, %dz = scf.for %k = %c0 to %c8 step %c1
          iter_args(%dx_so_far = %zero, %dy_so_far = %zero, %dz_so_far = %zero) -> (f64, f64, f64) {
        %weights_value = memref.load %weights[%x, %k] : !shared_matrix
        %local_value = memref.load %local[%z, %y, %k] : !shared_nodes
        %0 = arith.mulf %weights_value, %local_value : f64
        %dx1 = arith.addf %dx_so_far, %0 : f64
        %weights_value1 = memref.load %weights[%y, %k] : !shared_matrix
        %local_value1 = memref.load %local[%z, %k, %x] : !shared_nodes
        %1 = arith.mulf %weights_value1, %local_value1 : f64
        %dy1 = arith.addf %dy_so_far, %1 : f64
        %weights_value2 = memref.load %weights[%z, %k] : !shared_matrix
        %local_value2 = memref.load %local[%k, %y, %x] : !shared_nodes
        %2 = arith.mulf %weights_value2, %local_value2 : f64
        %dz1 = arith.addf %dz_so_far, %2 : f64
        scf.yield %dx1, %dy1, %dz1 : f64, f64, f64
      }
      memref.store %dx, %along_x[%element, %z, %y, %x] : !nodes
      memref.store %dy, %along_y[%element, %z, %y, %x] : !nodes
      memref.store %dz, %along_z[%element, %z, %y, %x] : !nodes
      gpu.return
    }
  }
}
