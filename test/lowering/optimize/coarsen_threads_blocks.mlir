// Threads that work together.
// RUN: kopt %s %coordinates --coarsen-threads --tile=2 | FileCheck %s

// A tile that divides the block lies within it. Any other merges blocks, of which one is left over.
// RUN: %compare %s --kernel=reverse --grid=7 --block=64 random:7x64 --tile=2 --tile=3 \
// RUN:   --expect='a0 == old0[:, ::-1]' | FileCheck %s --check-prefix=REVERSE
// REVERSE: --tile=2: each thread does the work of 2x1x1, in blocks of 32x1x1
// REVERSE: --tile=3: each block does the work of 3x1x1
// RUN: %compare %s --kernel=shuffle --grid=7 --block=32 random:224 --tile=2 --expect='a0 == old0[np.arange(224) ^ 1]'
// RUN: %compare %s --kernel=dynamic --grid=7 --block=64 --shared-bytes=256 random:7x64 --tile=2 --tile=3 \
// RUN:   --expect='a0 == old0[:, ::-1]' | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: --tile=3: not coarsened: merged blocks could not each have this shared memory
// RUN: %compare %s --kernel=allocated --grid=7 --block=64 random:7x64 --tile=2 --expect='a0 == old0[:, ::-1]'

// Blocks merge only as far as their buffers fit, so that no tuning fails to compile.
// RUN: sed 's/memref<64xi32, /memref<32768xi32, /' %s > %t.mlir
// RUN: %compare %t.mlir --kernel=reverse --grid=7 --block=64 random:7x64 --tile=3 \
// RUN:   --expect='a0 == old0[:, ::-1]' | FileCheck %s --check-prefix=LARGE
// LARGE: --tile=3: not coarsened: merged blocks would need too much shared memory

// RUN: %compare %s --kernel=reverse --grid=7 --block=64 random:7x64 --tile=1 --repeats=2 \
// RUN:   --expect='a0 == old0[:, ::-1]' | FileCheck %s --check-prefix=REPEATS
// REPEATS: --tile=1: each block does the work of 2x1x1

!m = memref<?x64xi32>
!buffer = memref<64xi32, #gpu.address_space<workgroup>>
gpu.module @m {
  // The block stays whole, and its threads meet the barrier once, under no test.
  // CHECK-LABEL: @reverse__v1(
  // CHECK-SAME: kernel.block = ["32", "1", "1"], kernel.grid = ["grid.x",
  // CHECK-NOT: scf.if
  // CHECK-COUNT-2: llvm.store {{.*}} !llvm.ptr<3>
  // CHECK-NEXT: gpu.barrier
  // CHECK-NOT: gpu.barrier
  // CHECK-COUNT-2: llvm.load {{.*}} !llvm.ptr<3>
  // CHECK-LABEL: @reverse__v2(
  gpu.func @reverse(%a: !m) workgroup(%buffer: !buffer) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c63 = arith.constant 63 : index
    %b = gpu.block_id x
    %t = gpu.thread_id x
    %v = memref.load %a[%b, %t] : !m
    memref.store %v, %buffer[%t] : !buffer
    gpu.barrier
    %mirror = arith.subi %c63, %t : index
    %w = memref.load %buffer[%mirror] : !buffer
    memref.store %w, %a[%b, %t] : !m
    gpu.return
  }

  // A warp that shuffles keeps its lanes, so only blocks merge.
  // CHECK-LABEL: @shuffle__v1(
  // CHECK-SAME: kernel.block = ["256", "1", "1"], kernel.grid = ["ceildiv(grid.x, 2)",
  // CHECK-COUNT-2: gpu.shuffle
  // CHECK-LABEL: @shuffle__v2(
  gpu.func @shuffle(%a: memref<?xi32>) kernel {
    %c1 = arith.constant 1 : i32
    %c32 = arith.constant 32 : i32
    %x = gpu.global_id x
    %v = memref.load %a[%x] : memref<?xi32>
    %w, %valid = gpu.shuffle xor %v, %c1, %c32 : i32
    memref.store %w, %a[%x] : memref<?xi32>
    gpu.return
  }

  gpu.func @dynamic(%a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c63 = arith.constant 63 : index
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %buffer = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to !buffer
    %b = gpu.block_id x
    %t = gpu.thread_id x
    %v = memref.load %a[%b, %t] : !m
    memref.store %v, %buffer[%t] : !buffer
    gpu.barrier
    %mirror = arith.subi %c63, %t : index
    %w = memref.load %buffer[%mirror] : !buffer
    memref.store %w, %a[%b, %t] : !m
    gpu.return
  }

  // Workgroup memory is the block's, even where an alloca gives it.
  gpu.func @allocated(%a: !m) kernel {
    %buffer = memref.alloca() : !buffer
    %c63 = arith.constant 63 : index
    %b = gpu.block_id x
    %t = gpu.thread_id x
    %v = memref.load %a[%b, %t] : !m
    memref.store %v, %buffer[%t] : !buffer
    gpu.barrier
    %mirror = arith.subi %c63, %t : index
    %w = memref.load %buffer[%mirror] : !buffer
    memref.store %w, %a[%b, %t] : !m
    gpu.return
  }
}
