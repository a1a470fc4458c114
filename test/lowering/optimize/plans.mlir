// What the cost model must not miss, at sizes that only `explain` can afford.
// DEFINE: %{explain} = kopt explain %s --arch=sm_90 --block=32,8

// On odd rows, sums of rows are still combined.
// RUN: %{explain} --kernel=row_sums --grid=33,1001 zeros:8003 zeros:8003x1027 | grep 'first combined in registers'

// a[k, x] and a[k, y] are different elements, which a tile shares.
// RUN: %{explain} --kernel=gram --grid=63,251 zeros:2003x2003 zeros:999x2003 | grep 'does the work of [2-9]x[2-9]'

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
}
