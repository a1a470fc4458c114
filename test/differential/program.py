"""The text of a program whose `@main` makes some launches, and prints a digest of each buffer."""

from pathlib import Path

from arrays import kernel_op
from builder import Builder, indent, names, types
from values import I64, INDEX

HELPERS = Path(__file__).with_name("host.mlir.in").read_text().splitlines()
BYTES = "memref<?xi8>"


class Host(Builder):
    def emit(self, text, type):
        return self.machine_op(text, type, None)

    def indices(self, *numbers):
        return [self.constant(number, INDEX) for number in numbers]

    def rows(self, buffer):
        return self.indices(buffer.lead, buffer.pitch, buffer.rows, buffer.row_bytes // 8)

    def make(self, buffer):
        words = [self.constant(word, I64) for word in (buffer.seed, buffer.keep, buffer.set)]
        operands = [*self.indices(buffer.bytes), *self.rows(buffer), *words]
        return self.emit(f"call @make({names(operands)}) : ({types(operands)}) -> {BYTES}", BYTES)

    def digest(self, buffer, memory):
        operands = [memory, *self.rows(buffer)]
        self.effect([f"call @digest({names(operands)}) : ({types(operands)}) -> ()"])

    def array(self, array, placement, memory):
        def mixed(numbers, static):
            pairs = zip(numbers, static, strict=True)
            return names(self.constant(x, INDEX) if fixed == "?" else x for x, fixed in pairs)

        size, type = array.element.bytes, f"memref<?x{array.element}>"
        skipped = placement.offset if array.layout == "identity" else 0
        start, count = self.indices(skipped * size, placement.buffer.bytes // size - skipped)
        flat = self.emit(f"memref.view {memory}[{start}][{count}] : {BYTES} to {type}", type)
        offset = 0 if array.layout == "identity" else self.constant(placement.offset, INDEX)
        view = self.emit(
            f"memref.reinterpret_cast {flat} to offset: [{offset}], "
            f"sizes: [{mixed(placement.sizes, array.static_sizes())}], "
            f"strides: [{mixed(placement.strides, array.static_strides())}] "
            f": {type} to {array.memref()}",
            array.memref(),
        )
        if not array.in_dialect:
            return view
        return self.emit(kernel_op("from_memref", [view], array.type()), array.type())

    def bundle(self, type, fields):
        if type.startswith("tuple"):
            return self.emit(kernel_op("pack", fields, type), type)
        struct = self.emit(f"llvm.mlir.zero : {type}", type)
        for at, field in enumerate(fields):
            struct = self.emit(f"llvm.insertvalue {field}, {struct}[{at}] : {type}", type)
        return struct

    def launch(self, launch):
        kernel = launch.kernel
        memories = {buffer: self.make(buffer) for buffer in launch.buffers}
        given = {x: self.constant(number, x.type) for x, number in launch.scalars.items()}
        for array in kernel.arrays:
            placement = launch.placements[array.parameter]
            given[array.parameter] = self.array(array, placement, memories[placement.buffer])
        operands = [given[x] for x in kernel.parameters()]
        type, fields = kernel.bundle
        operands += [self.bundle(type, [given[x] for x in fields])] if fields else []
        grid, block = names(self.indices(*launch.grid)), names(self.indices(*launch.block))
        arguments = ", ".join(f"{x} : {x.type}" for x in operands)
        geometry = f"blocks in ({grid}) threads in ({block})"
        self.effect([f"gpu.launch_func @kernels::@{kernel.name} {geometry} args({arguments})"])
        for buffer in launch.buffers:
            self.digest(buffer, memories[buffer])


def summary(launch):
    scalars = [f"{x} = {number}" for x, number in launch.scalars.items()]
    lines = [
        f"// @{launch.kernel.name}, grid {launch.grid}, block {launch.block}, {names(scalars)}"
    ]
    for parameter, p in launch.placements.items():
        number = launch.buffers.index(p.buffer)
        lines.append(f"//   {parameter}: buffer {number} + {p.offset}, {p.sizes} by {p.strides}")
    return lines


def program_text(launches):
    kernels = dict.fromkeys(launch.kernel for launch in launches)
    device = [line for kernel in kernels for line in kernel.lines()]
    lines = ["gpu.module @kernels {", *indent(device), "}"]
    calls = []
    for number, launch in enumerate(launches):
        host = Host("main")
        host.launch(launch)
        lines += [*summary(launch), f"func.func @launch{number}() {{"]
        lines += [*indent([*host.prologue.lines, *host.block.lines, "return"]), "}"]
        calls.append(f"call @launch{number}() : () -> ()")
    lines += ["func.func @main() {", *indent([*calls, "return"]), "}", *HELPERS]
    return "\n".join(["module attributes {gpu.container_module} {", *indent(lines), "}", ""])
