"""The text of a program whose `@main` makes some launches, and prints a digest of each buffer."""

from pathlib import Path

from arrays import POINTER, kernel_op
from builder import Builder, declarations, indent, names, types
from values import I64, INDEX

HELPERS = Path(__file__).with_name("host.mlir.in").read_text().splitlines()
BYTES = "memref<?xi8>"


class Host(Builder):
    def emit(self, text, type):
        return self.machine_op(text, type, None)

    def invoke(self, name, operands, result=None):
        text = f"call @{name}({names(operands)}) : ({types(operands)}) -> {result or '()'}"
        return self.emit(text, result) if result else self.effect([text])

    def function(self, name, parameters=()):
        body = indent([*self.prologue.lines, *self.block.lines, "return"])
        return [f"func.func @{name}({declarations(parameters)}) {{", *body, "}"]


class Launcher(Host):
    """A function that makes one launch. Its text is the same for all launches of the kernel."""

    def __init__(self, launch):
        super().__init__("launch")
        self.arguments = {}  # for each parameter, this launch's number or buffer
        kernel = launch.kernel
        given = {x: self.parameter(launch.scalars[x], x.type) for x in launch.scalars}
        for array in kernel.arrays:
            given[array.parameter] = self.array(array, launch.placements[array.parameter])
        operands = [given[x] for x in kernel.parameters()]
        type, fields = kernel.bundle
        operands += [self.bundle(type, [given[x] for x in fields])] if fields else []
        grid, block = (names(map(self.parameter, sizes)) for sizes in (launch.grid, launch.block))
        arguments = ", ".join(f"{x} : {x.type}" for x in operands)
        geometry = f"blocks in ({grid}) threads in ({block})"
        self.effect([f"gpu.launch_func @kernels::@{kernel.name} {geometry} args({arguments})"])

    def parameter(self, argument, type=INDEX):
        value = self.new(type, "p")
        self.arguments[value] = argument
        return value

    def array(self, array, placement):
        def mixed(numbers, static):
            pairs = zip(numbers, static, strict=True)
            return names(self.parameter(x) if fixed == "?" else x for x, fixed in pairs)

        memory = self.parameter(placement.buffer, BYTES)
        size, type = array.element.bytes, f"memref<?x{array.element}>"
        skipped = placement.offset if array.layout == "identity" else 0
        start, count = map(
            self.parameter, [skipped * size, placement.buffer.bytes // size - skipped]
        )
        flat = self.emit(f"memref.view {memory}[{start}][{count}] : {BYTES} to {type}", type)
        offset = 0 if array.layout == "identity" else self.parameter(placement.offset)
        view = self.emit(
            f"memref.reinterpret_cast {flat} to offset: [{offset}], "
            f"sizes: [{mixed(placement.sizes, array.static_sizes())}], "
            f"strides: [{mixed(placement.strides, array.static_strides())}] "
            f": {type} to {array.memref()}",
            array.memref(),
        )
        if array.is_raw:
            text = f"memref.extract_aligned_pointer_as_index {view} : {view.type} -> index"
            address = self.resize(self.emit(text, INDEX), I64)
            return self.emit(f"llvm.inttoptr {address} : i64 to {POINTER}", POINTER)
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


def trial(launch, launcher):
    """Host code that fills the buffers, calls the launcher, and prints their digests."""
    host = Host("trial")

    def rows(buffer):
        numbers = buffer.lead, buffer.pitch, buffer.rows, buffer.row_bytes // 8
        return [host.constant(number, INDEX) for number in numbers]

    memories = {}
    for buffer in launch.buffers:
        words = [host.constant(word, I64) for word in (buffer.seed, buffer.keep, buffer.set)]
        operands = [host.constant(buffer.bytes, INDEX), *rows(buffer), *words]
        memories[buffer] = host.invoke("make", operands, BYTES)
    operands = [memories.get(x) or host.constant(x, p.type) for p, x in launcher.arguments.items()]
    host.invoke(f"launch_{launch.kernel.name}", operands)
    for buffer, memory in memories.items():
        host.invoke("digest", [memory, *rows(buffer)])
    return host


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
    main, launchers = Host("main"), {}
    for number, launch in enumerate(launches):
        launcher = launchers[launch.kernel] = Launcher(launch)
        lines += [*summary(launch), *trial(launch, launcher).function(f"trial{number}")]
        main.invoke(f"trial{number}", [])
    for kernel, launcher in launchers.items():
        lines += launcher.function(f"launch_{kernel.name}", launcher.arguments)
    lines += [*main.function("main"), *HELPERS]
    return "\n".join(["module attributes {gpu.container_module} {", *indent(lines), "}", ""])
