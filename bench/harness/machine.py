"""Where the contenders run: a GPU, or for checking alone, the host."""

import ctypes
import statistics
import struct
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_double, c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path

from . import build
from .build import BenchError, Binary
from .case import BENCH, ELEMENTS, Array, Dim3, Job, Packed, Scalar, pack

Start = Callable[[], str | None]  # starts one launch; kopt's says which entry ran
DATA_SOURCE = BENCH / "harness" / "data.cu"


class Machine(ABC):
    name: str
    arch: str | None = None
    data_kernels: Path
    data_blocks: int

    @abstractmethod
    def allocate(self, size: int) -> int: ...

    @abstractmethod
    def release(self, pointer: int) -> None: ...

    @abstractmethod
    def copy(self, to: int, source: int, size: int) -> None: ...

    @abstractmethod
    def synchronize(self) -> None: ...

    @abstractmethod
    def peer(self, code: Binary, grid: Dim3, block: Dim3, values: Sequence[Packed]) -> Start: ...

    @abstractmethod
    def kopt(self, code: Binary, job: Job, pointers: dict[int, int], variant: str | None) -> Start:
        """The job's launch, of the entry `variant` or else the one that the launcher picks."""

    @abstractmethod
    def milliseconds(self, start: Start) -> float | None: ...

    def visit(self, entry: str, array: Array, pointer: int, *rest: Packed) -> None:
        values = [("i", list(ELEMENTS).index(array.element)), ("P", pointer), ("q", array.count)]
        code = Binary(self.data_kernels, entry)
        self.peer(code, (self.data_blocks, 1, 1), (256, 1, 1), [*values, *rest])()

    def fill(self, array: Array, pointer: int, seed: int) -> None:
        spread = [("d", array.low), ("d", array.high), ("d", array.slope)]
        whole = array.whole or array.element in ("u8", "i32")
        self.visit("fill", array, pointer, ("q", seed), *spread, ("?", whole))

    def differences(self, array: Array, got: int, want: int, tolerance: float, counter: int) -> int:
        wrong = c_int64(0)
        self.copy(counter, ctypes.addressof(wrong), 8)
        self.visit("compare", array, got, ("P", want), ("d", tolerance), ("P", counter))
        self.copy(ctypes.addressof(wrong), counter, 8)
        self.synchronize()
        return wrong.value


class Gpu(Machine):
    data_blocks = 4096

    def __init__(self) -> None:
        self.shim = ctypes.CDLL(str(build.SHIM))
        self.functions: dict[tuple[Path, str], c_void_p] = {}
        self.kept: list[bytes] = []  # what the runtime points into
        name, arch = c_char_p(), c_char_p()
        self.call("open", byref(name), byref(arch))
        self.name, self.arch = (name.value or b"").decode(), (arch.value or b"").decode()
        self.data_kernels = build.compile_cuda(DATA_SOURCE, [], self.arch)

    def call(self, name: str, *arguments: object) -> None:
        function = getattr(self.shim, f"bench_{name}")
        function.restype = c_char_p
        if message := function(*arguments):
            raise BenchError(message.decode())

    def read(self, path: Path) -> tuple[bytes, c_size_t]:
        self.kept.append(path.read_bytes())
        return self.kept[-1], c_size_t(len(self.kept[-1]))

    def allocate(self, size: int) -> int:
        pointer = c_void_p()
        self.call("allocate", c_size_t(size), byref(pointer))
        return pointer.value or 0

    def release(self, pointer: int) -> None:
        self.call("release", c_void_p(pointer))

    def copy(self, to: int, source: int, size: int) -> None:
        self.call("copy", c_void_p(to), c_void_p(source), c_size_t(size))

    def synchronize(self) -> None:
        self.call("synchronize")

    def peer(self, code: Binary, grid: Dim3, block: Dim3, values: Sequence[Packed]) -> Start:
        key = code.path, code.entry
        if key not in self.functions:
            function = c_void_p()
            self.call("load_peer", *self.read(code.path), code.entry.encode(), byref(function))
            self.functions[key] = function
        packed = pack(values)
        launch = self.functions[key], (c_uint32 * 6)(*grid, *block), packed, c_size_t(len(packed))
        return lambda: self.call("launch_peer", *launch)

    def kopt(self, code: Binary, job: Job, pointers: dict[int, int], variant: str | None) -> Start:
        values = [extent for shape in job.geometry for extent in shape]
        for position, argument in enumerate(job.launch.arguments):
            if isinstance(argument, Array):
                values.append(pointers[position])
                values += [] if job.from_cuda else [*argument.shape, *argument.strides]
            elif isinstance(argument, Scalar):
                signed = argument.element in ("i32", "f64")
                values.append(
                    int.from_bytes(struct.pack(*argument.packed), "little", signed=signed)
                )
            else:
                self.kept.append(argument.packed[1])
                values.append(ctypes.cast(c_char_p(self.kept[-1]), c_void_p).value or 0)
        values += job.sizes if job.from_cuda else []
        manifest, _ = self.read(code.path.with_suffix(".json"))
        kernel, slots, ran = c_void_p(), c_void_p(), c_char_p()
        launch = code.entry.encode(), (c_int64 * len(values))(*values), byref(kernel), byref(slots)
        self.call("load_kopt", manifest, *self.read(code.path), *launch)
        forced = variant.encode() if variant else None

        def start() -> str:
            self.call("launch_kopt", kernel, slots, forced, byref(ran))
            return (ran.value or b"").decode()

        return start

    def batch(self, start: Start, count: int, host_seconds: float) -> tuple[float, float]:
        """The device's ms and the host's seconds for each of `count` launches, back to back."""
        cycles = int((1.5 * count * host_seconds + 1e-4) * 2e9)
        self.peer(Binary(self.data_kernels, "stall"), (1, 1, 1), (1, 1, 1), [("q", cycles)])()
        self.call("start_timer")
        began = time.perf_counter()
        for _ in range(count):
            start()
        host_seconds = time.perf_counter() - began
        elapsed = c_double()
        self.call("stop_timer", byref(elapsed))
        return elapsed.value / count, host_seconds / count

    def milliseconds(self, start: Start) -> float:
        estimate, host_seconds = self.batch(start, 1, 1e-4)
        if estimate > 10:
            return min(estimate, self.batch(start, 1, host_seconds)[0])
        count = max(1, min(100, round(2 / estimate)))
        samples = []
        for _ in range(5):
            sample, host_seconds = self.batch(start, count, min(host_seconds, 2e-4))
            samples.append(sample)
        return statistics.median(samples)


class Host(Machine):
    """Runs the CUDA sources as C++, and kopt's CPU back end through its command line."""

    name = "CPU"
    data_blocks = 1

    def __init__(self, kopt: Path) -> None:
        self.driver = kopt
        self.buffers: dict[int, ctypes.Array[ctypes.c_char]] = {}
        self.data_kernels = build.compile_for_host(DATA_SOURCE, [], ["fill", "compare"])

    def allocate(self, size: int) -> int:
        buffer = ctypes.create_string_buffer(size)
        self.buffers[ctypes.addressof(buffer)] = buffer
        return ctypes.addressof(buffer)

    def release(self, pointer: int) -> None:
        del self.buffers[pointer]

    def copy(self, to: int, source: int, size: int) -> None:
        ctypes.memmove(to, source, size)

    def synchronize(self) -> None:
        pass

    def peer(self, code: Binary, grid: Dim3, block: Dim3, values: Sequence[Packed]) -> Start:
        launcher = ctypes.CDLL(str(code.path))[f"launch_{code.entry}"]
        launcher.restype = None
        return lambda: launcher((c_uint32 * 6)(*grid, *block), pack(values))

    def kopt(self, code: Binary, job: Job, pointers: dict[int, int], variant: str | None) -> Start:
        import numpy  # a run on a GPU does without it
        from numpy.typing import NDArray

        def view(position: int) -> NDArray[numpy.generic]:
            array = job.launch.arrays[position]
            memory = (ctypes.c_char * array.bytes).from_address(pointers[position])
            flat = numpy.frombuffer(memoryview(memory), ELEMENTS[array.element])
            return flat.reshape(array.shape, order="F" if array.column_major else "C")

        def save(position: int, _: Array) -> str:
            numpy.save(code.path / f"{position}.npy", view(position))
            return str(code.path / f"{position}.npy")

        def start() -> None:
            written = [i for i, array in job.launch.arrays.items() if array.role != "in"]
            outputs = {i: code.path / f"{i}.out.npy" for i in written}
            options = [*build.launch_options(job, code.path, save), *code.flags]
            options += [f"--output={i}:{path}" for i, path in outputs.items()]
            options += [f"--variant={variant}"] if variant else []
            build.run(self.driver, "run", build.mlir_source(job.case), "--device=cpu", *options)
            for position, path in outputs.items():
                view(position)[...] = numpy.load(path)

        return start

    def milliseconds(self, start: Start) -> None:
        return None
