!tuple = tuple<memref<?xf32>, tuple<i32, memref<?x?xi8>>, f16>
!struct = !llvm.struct<(i8, array<2 x struct<(f64, i1)>>, vector<3xi1>, ptr)>
gpu.module @kernels {
  gpu.func @integers(%a: i1, %b: i7, %c: index, %d: i128, %e: i200) kernel { gpu.return }
  gpu.func @floats(%a: f16, %b: bf16, %c: f32, %d: f64, %e: f8E4M3FN) kernel { gpu.return }
  gpu.func @rows(%a: memref<?x?xf32>) kernel { gpu.return }
  gpu.func @strided(%a: memref<?x?x?xi16, strided<[?, -3, ?], offset: 5>>) kernel { gpu.return }
  gpu.func @columns(%a: memref<?x?xcomplex<f32>, strided<[1, ?]>>) kernel { gpu.return }
  gpu.func @lanes(%a: memref<?xvector<3xf32>>, %b: memref<bf16>) kernel { gpu.return }
  gpu.func @pointer(%a: !llvm.ptr) kernel { gpu.return }
  gpu.func @struct(%a: !struct) kernel { gpu.return }
  gpu.func @tuple(%a: !tuple) kernel { gpu.return }
}
