// Cuts planar f16 images into square patches, each a row of the output with its channels last. The
// linear index has 32 bits.
!flat = memref<?xf16>
!images = memref<?x?x?x?xf16>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @patchify(%patches: !flat, %images: !images, %side: i32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %block_id_x = gpu.block_id x
      %0 = arith.index_cast %block_id_x : index to i32
      %block_dim_x = gpu.block_dim x
      %1 = arith.index_cast %block_dim_x : index to i32
      %2 = arith.muli %0, %1 : i32
      %thread_id_x = gpu.thread_id x
      %3 = arith.index_cast %thread_id_x : index to i32
      %i = arith.addi %2, %3 : i32
      %patches_size = memref.dim %patches, %c0 : !flat
      %n = arith.index_cast %patches_size : index to i32
      %i_lt_n = arith.cmpi slt, %i, %n : i32
      scf.if %i_lt_n {
        %images_size = memref.dim %images, %c1 : !images
        %channels = arith.index_cast %images_size : index to i32
        %images_size1 = memref.dim %images, %c2 : !images
        %4 = arith.index_cast %images_size1 : index to i32
        %down = arith.divsi %4, %side : i32
        %images_size2 = memref.dim %images, %c3 : !images
        %5 = arith.index_cast %images_size2 : index to i32
        %across = arith.divsi %5, %side : i32
        %channel = arith.remsi %i, %channels : i32
        %pixel = arith.divsi %i, %channels : i32
        %side_times_side = arith.muli %side, %side : i32
        %patch = arith.divsi %pixel, %side_times_side : i32
        %patch_mod_across = arith.remsi %patch, %across : i32
        %6 = arith.muli %patch_mod_across, %side : i32
        %pixel_mod_side = arith.remsi %pixel, %side : i32
        %x = arith.addi %6, %pixel_mod_side : i32
        %patch_over_across = arith.divsi %patch, %across : i32
        %7 = arith.remsi %patch_over_across, %down : i32
        %8 = arith.muli %7, %side : i32
        %pixel_over_side = arith.divsi %pixel, %side : i32
        %9 = arith.remsi %pixel_over_side, %side : i32
        %y = arith.addi %8, %9 : i32
        %across_times_down = arith.muli %across, %down : i32
        %image = arith.divsi %patch, %across_times_down : i32
        %image_index = arith.index_cast %image : i32 to index
        %channel_index = arith.index_cast %channel : i32 to index
        %y_index = arith.index_cast %y : i32 to index
        %x_index = arith.index_cast %x : i32 to index
        %new_patches = memref.load %images[%image_index, %channel_index, %y_index,
            %x_index] : !images
        %i_index = arith.index_cast %i : i32 to index
        memref.store %new_patches, %patches[%i_index] : !flat
      }
      gpu.return
    }
  }
}
