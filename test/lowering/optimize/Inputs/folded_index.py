"""Prints a kernel whose index is folded many times, each time from two uses of the last."""

STEPS = 64
print("gpu.module @m { gpu.func @k(%a: memref<?xindex>) kernel {")
print("%c3 = arith.constant 3 : index\n%c7 = arith.constant 7 : index\n%v0 = gpu.global_id x")
for i in range(STEPS):
    print(f"%up{i} = arith.addi %v{i}, %c3 : index\n%down{i} = arith.subi %c7, %v{i} : index")
    print(f"%v{i + 1} = arith.minsi %up{i}, %down{i} : index")
print(f"%is_low = arith.cmpi slt, %v{STEPS}, %c3 : index")
print(f"%chosen = arith.select %is_low, %v{STEPS}, %c3 : index")
print("memref.store %chosen, %a[%v0] : memref<?xindex>\ngpu.return } }")
