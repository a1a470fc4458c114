// Inline assembly cannot pass for the manifest that closes the PTX.
// RUN: kopt %s --emit=ptx -O0 -o %t.ptx
// RUN: kopt %t.ptx --emit=manifest | FileCheck %s
// CHECK: "name": "k"

gpu.module @m {
  gpu.func @k() kernel {
    llvm.inline_asm has_side_effects "\0A// kopt.manifest: {}\0A", "" : () -> ()
    gpu.return
  }
}
