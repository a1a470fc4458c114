// What the cost model must not miss, at sizes that only `explain` can afford.
// DEFINE: %{explain} = kopt explain %s --arch=sm_90 --block=32,8

// On odd rows, sums of rows are still combined.
// RUN: %{explain} --kernel=row_sums --grid=33,1001 zeros:8003 zeros:8003x1027 | grep 'first combined in registers'

// a[k, x] and a[k, y] are different elements, which a tile shares.
// RUN: %{explain} --kernel=gram --grid=63,251 zeros:2003x2003 zeros:999x2003 | grep 'does the work of [2-9]x[2-9]'

// The terms of many sums wait for each batch of divisions, and would spill from 64 registers.
// RUN: kopt explain %s --arch=sm_90 --kernel=pull --grid=640 --block=256 zeros:163840x3 zeros:4096x3 \
// RUN:   | FileCheck %s --check-prefix=PULL
// PULL: this loop takes 4 turns at a time
// PULL: up to 128 registers

!m = memref<?x?xf64>
gpu.module @m {
  gpu.func @row_sums(%sums: memref<?xf64>, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %ny = memref.dim %a, %c0 : !m
    %nx = memref.dim %a, %c1 : !m
    %in_x = arith.cmpi slt, %x, %nx : index
    %in_y = arith.cmpi slt, %y, %ny : index
    %inside = arith.andi %in_x, %in_y : i1
    scf.if %inside {
      %v = memref.load %a[%y, %x] : !m
      %old = memref.atomic_rmw addf %v, %sums[%y] : (f64, memref<?xf64>) -> f64
    }
    gpu.return
  }

  gpu.func @gram(%products: !m, %a: !m) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f64
    %x = gpu.global_id x
    %y = gpu.global_id y
    %samples = memref.dim %a, %c0 : !m
    %n = memref.dim %a, %c1 : !m
    %last = arith.maxsi %x, %y : index
    %inside = arith.cmpi slt, %last, %n : index
    scf.if %inside {
      %sum = scf.for %k = %c0 to %samples step %c1 iter_args(%so_far = %zero) -> f64 {
        %p = memref.load %a[%k, %x] : !m
        %q = memref.load %a[%k, %y] : !m
        %next = math.fma %p, %q, %so_far : f64
        scf.yield %next : f64
      }
      memref.store %sum, %products[%y, %x] : !m
    }
    gpu.return
  }

  gpu.func @pull(%forces: memref<?x3xf32>, %places: memref<?x3xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %x = gpu.global_id x
    %n = memref.dim %places, %c0 : memref<?x3xf32>
    %own = memref.load %forces[%x, %c0] : memref<?x3xf32>
    %sums:3 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %own, %b = %own, %c = %own) -> (f32, f32, f32) {
      %p = memref.load %places[%k, %c0] : memref<?x3xf32>
      %q = memref.load %places[%k, %c1] : memref<?x3xf32>
      %r = memref.load %places[%k, %c2] : memref<?x3xf32>
      %gap = arith.subf %p, %own : f32
      %root = math.sqrt %gap : f32
      %weight = arith.divf %q, %root : f32
      %next_a = math.fma %p, %weight, %a : f32
      %next_b = math.fma %q, %weight, %b : f32
      %next_c = math.fma %r, %weight, %c : f32
      scf.yield %next_a, %next_b, %next_c : f32, f32, f32
    }
    memref.store %sums#0, %forces[%x, %c0] : memref<?x3xf32>
    memref.store %sums#1, %forces[%x, %c1] : memref<?x3xf32>
    memref.store %sums#2, %forces[%x, %c2] : memref<?x3xf32>
    gpu.return
  }
}
