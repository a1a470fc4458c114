// RUN: kopt %s %coordinates --coarsen-threads --tile=16 --widen-accesses --sum-bytes | FileCheck %s

// DEFINE: %{at} = lambda kind: [a1.view(kind)[:, k : k + a0.shape[1]].astype(int) for k in range(3)]
// DEFINE: %{sum} = (lambda u, s: u[0] + 200 * u[1] - 3 * u[2] + 300 * s[0] - 2 * s[1] + 1500)((%{at})("u1"), (%{at})("i1"))
// DEFINE: %{filter} = %compare %s --kernel=filter --grid=4,5 --block=32,1 --tile=16 --tile=4,2 --expect='a0 == %{sum}'
// RUN: %{filter} zeros:5x128 random:5x144 | FileCheck %s --check-prefix=DONE
// RUN: %compare %s --kernel=mean --grid=8 --block=64 --tile=16 zeros:512 zeros:512 random:512x3 \
// RUN:   --expect='(a0.view("u1") == a2.view("u1").sum(1) // 3) & (a1 == a2.view("u1")[:, 1])' \
// RUN:   | FileCheck %s --check-prefix=DONE
// DONE: {{[0-9]+}} sums and conversions take their bytes four at a time

!bytes = memref<?x?xi8>
gpu.module @m {
  // A weight of 300 fits no byte, and one dot product cannot have both 200 and -3.
  // CHECK-LABEL: @filter__v1(
  // CHECK-DAG: nvvm.dot.accumulate.4way %{{.*}} <unsigned>, %{{.*}} <unsigned>
  // CHECK-DAG: nvvm.dot.accumulate.4way %{{.*}} <unsigned>, %{{.*}} <signed>
  // CHECK-DAG: nvvm.dot.accumulate.4way %{{.*}} <signed>, %{{.*}} <signed>
  // CHECK-DAG: arith.muli %{{.*}}, %c300_i32
  gpu.func @filter(%sums: memref<?x?xi32>, %a: !bytes) kernel {
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %x1 = arith.addi %x, %c1 : index
    %x2 = arith.addi %x1, %c1 : index
    %b0 = memref.load %a[%y, %x] : !bytes
    %b1 = memref.load %a[%y, %x1] : !bytes
    %b2 = memref.load %a[%y, %x2] : !bytes
    %u0 = arith.extui %b0 : i8 to i32
    %u1 = arith.extui %b1 : i8 to i32
    %u2 = arith.extui %b2 : i8 to i32
    %s0 = arith.extsi %b0 : i8 to i32
    %s1 = arith.extsi %b1 : i8 to i32
    %w1 = arith.constant 200 : i32
    %w2 = arith.constant -3 : i32
    %w3 = arith.constant 300 : i32
    %bias = arith.constant 1500 : i32
    %t1 = arith.muli %u1, %w1 : i32
    %t2 = arith.muli %u2, %w2 : i32
    %t3 = arith.muli %s0, %w3 : i32
    %t4 = arith.addi %s1, %s1 : i32
    %p = arith.addi %u0, %t1 : i32
    %q = arith.addi %p, %t2 : i32
    %r = arith.addi %q, %t3 : i32
    %s = arith.subi %r, %t4 : i32
    %sum = arith.addi %s, %bias : i32
    memref.store %sum, %sums[%y, %x] : memref<?x?xi32>
    gpu.return
  }

  // CHECK-LABEL: @mean__v1(
  // CHECK: nvvm.dot.accumulate.4way
  // CHECK-NOT: arith.uitofp
  // CHECK-LABEL: @mean__v2(
  gpu.func @mean(%means: memref<?xi8>, %greens: memref<?xf32>, %a: memref<?x3xi8>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %three = arith.constant 3 : i32
    %x = gpu.global_id x
    %r = memref.load %a[%x, %c0] : memref<?x3xi8>
    %g = memref.load %a[%x, %c1] : memref<?x3xi8>
    %b = memref.load %a[%x, %c2] : memref<?x3xi8>
    %wide_r = arith.extui %r : i8 to i32
    %wide_g = arith.extui %g : i8 to i32
    %wide_b = arith.extui %b : i8 to i32
    %two = arith.addi %wide_r, %wide_g : i32
    %all = arith.addi %two, %wide_b : i32
    %mean = arith.divsi %all, %three : i32
    %narrow = arith.trunci %mean : i32 to i8
    %green = arith.uitofp %g : i8 to f32
    memref.store %narrow, %means[%x] : memref<?xi8>
    memref.store %green, %greens[%x] : memref<?xf32>
    gpu.return
  }

  // A product of two bytes is no weighted sum.
  // CHECK-LABEL: @product__v1(
  // CHECK-NOT: nvvm.dot
  gpu.func @product(%c: memref<?xi8>, %a: memref<?xi8>) kernel {
    %x = gpu.global_id x
    %p = memref.load %a[%x] : memref<?xi8>
    %q = memref.load %c[%x] : memref<?xi8>
    %both = arith.muli %p, %q : i8
    %sum = arith.addi %both, %p : i8
    memref.store %sum, %c[%x] : memref<?xi8>
    gpu.return
  }
}
