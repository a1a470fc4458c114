// The normal and area of each triangle of a mesh, from its three gathered vertices.
!vectors = memref<?x3xf32>
!areas = memref<?xf32>
!corners = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @face_normals(%normals: !vectors, %areas: !areas, %vertices: !vectors,
        %first: !corners, %second: !corners, %third: !corners) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %half = arith.constant 0.5 : f32
      %i = gpu.global_id x
      %n = memref.dim %areas, %c0 : !areas
      %i_lt_n = arith.cmpi slt, %i, %n : index
      scf.if %i_lt_n {
        %0 = memref.load %first[%i] : !corners
        %a = arith.index_cast %0 : i32 to index
        %1 = memref.load %second[%i] : !corners
        %b = arith.index_cast %1 : i32 to index
        %2 = memref.load %third[%i] : !corners
        %c = arith.index_cast %2 : i32 to index
        %ax = memref.load %vertices[%a, %c0] : !vectors
        %ay = memref.load %vertices[%a, %c1] : !vectors
        %az = memref.load %vertices[%a, %c2] : !vectors
        %3 = memref.load %vertices[%b, %c0] : !vectors
        %ux = arith.subf %3, %ax : f32
        %4 = memref.load %vertices[%b, %c1] : !vectors
        %uy = arith.subf %4, %ay : f32
        %5 = memref.load %vertices[%b, %c2] : !vectors
        %uz = arith.subf %5, %az : f32
        %6 = memref.load %vertices[%c, %c0] : !vectors
        %vx = arith.subf %6, %ax : f32
        %7 = memref.load %vertices[%c, %c1] : !vectors
        %vy = arith.subf %7, %ay : f32
        %8 = memref.load %vertices[%c, %c2] : !vectors
        %vz = arith.subf %8, %az : f32
        %uy_times_vz = arith.mulf %uy, %vz : f32
        %uz_times_vy = arith.mulf %uz, %vy : f32
        %cross_x = arith.subf %uy_times_vz, %uz_times_vy : f32
        %uz_times_vx = arith.mulf %uz, %vx : f32
        %ux_times_vz = arith.mulf %ux, %vz : f32
        %cross_y = arith.subf %uz_times_vx, %ux_times_vz : f32
        %ux_times_vy = arith.mulf %ux, %vy : f32
        %uy_times_vx = arith.mulf %uy, %vx : f32
        %cross_z = arith.subf %ux_times_vy, %uy_times_vx : f32
        // A normal is as long as its face is large, so that sums at vertices come out weighted.
        %9 = arith.mulf %half, %cross_x : f32
        memref.store %9, %normals[%i, %c0] : !vectors
        %10 = arith.mulf %half, %cross_y : f32
        memref.store %10, %normals[%i, %c1] : !vectors
        %11 = arith.mulf %half, %cross_z : f32
        memref.store %11, %normals[%i, %c2] : !vectors
        %cross_x_times_cross_x = arith.mulf %cross_x, %cross_x : f32
        %cross_y_times_cross_y = arith.mulf %cross_y, %cross_y : f32
        %12 = arith.addf %cross_x_times_cross_x, %cross_y_times_cross_y : f32
        %cross_z_times_cross_z = arith.mulf %cross_z, %cross_z : f32
        %13 = arith.addf %12, %cross_z_times_cross_z : f32
        %14 = math.sqrt %13 : f32
        %15 = arith.mulf %half, %14 : f32
        memref.store %15, %areas[%i] : !areas
      }
      gpu.return
    }
  }
}
