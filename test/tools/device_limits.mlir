// What a real device cannot do is an error with its cause and its remedy.
// DEFINE: %{fails} = %exits 1 %run %s --grid=1
gpu.module @kernels {
  // RUN: %{fails} --kernel=nothing --block=32,33 | FileCheck %s --check-prefix=THREADS
  // THREADS: a block of 32 x 33 x 1 threads is past the limits of 1024 threads
  // RUN: %if gpu %{ %{fails} --kernel=nothing --block=1 --shared-bytes=1000000 | FileCheck %s --check-prefix=SHARED %}
  // RUN: env LD_LIBRARY_PATH=%stand_in %{fails} --device=cuda --kernel=nothing --block=1 --shared-bytes=1000000 | FileCheck %s --check-prefix=SHARED
  // SHARED: too much shared memory: a block needs {{.*}} use smaller tiles
  // RUN: %if gpu %{ env CUDA_VISIBLE_DEVICES= %{fails} --kernel=nothing --block=1 | FileCheck %s --check-prefix=NO-DEVICE %}
  // NO-DEVICE: check nvidia-smi and CUDA_VISIBLE_DEVICES
  gpu.func @nothing() kernel {
    gpu.return
  }

  // RUN: %{fails} --kernel=trap --block=1 | FileCheck %s --check-prefix=TRAP
  // TRAP: error: {{.*}}trap
  gpu.func @trap() kernel {
    llvm.intr.trap
    gpu.return
  }
}

// RUN: rm -rf %t && mkdir %t && touch %t/libcuda.so.1
// RUN: env LD_LIBRARY_PATH=%t %{fails} --device=cuda --kernel=nothing --block=1 | FileCheck %s --check-prefix=NO-DRIVER
// NO-DRIVER: there is no NVIDIA driver ({{.*}}): install one, or use the CPU device
// RUN: env LD_LIBRARY_PATH=%stand_in STAND_IN_VERSION=11080 %{fails} --device=cuda --kernel=nothing --block=1 | FileCheck %s --check-prefix=OLD
// OLD: the NVIDIA driver is too old{{.*}} install one for CUDA 12.0
