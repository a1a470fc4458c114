"""Builds the contenders of one job, checks their results and times them."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from . import build
from .build import BenchError, Binary
from .case import TOLERANCES, Array, Job, Packed
from .machine import Machine, Start

# nvcc plain gives the expected result, and the entry NAME the expected bits.
PLAIN, ANNOTATED, STOCK, TORCH, NAMED, TUNED = (
    "plain",
    "annotated",
    "stock",
    "torch",
    "NAME",
    "kopt",
)
CLANG = "clang"  # kopt again, on the annotated CUDA source
PEERS = (ANNOTATED, STOCK, TORCH, CLANG)


@dataclass
class Result:
    ms: float | None = None
    detail: str = ""  # the entry that ran, or the best block
    resources: tuple[int, int] | None = None  # registers and bytes of stack
    problem: str = ""


@dataclass
class Row:
    job: Job
    binaries: dict[str, Binary] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)

    def ms(self, contender: str) -> float | None:
        """A wrong result has no time."""
        result = self.results.get(contender)
        return result.ms if result and not result.problem else None


def build_contender(
    label: str, job: Job, kopt: Path, arch: str | None, folder: Path
) -> Binary | None:
    """`label` is a peer, or "kopt" and its flags. There is no `arch` on the host."""
    if label.startswith(TUNED):
        flags = shlex.split(label)[1:]
        if not arch:
            return Binary(folder, flags=flags)
        return build.compile_kopt(kopt, job, flags, arch, folder)
    source, flags = build.cuda_source(job.case)
    if not arch:
        return Binary(build.compile_for_host(source, flags, ["kernel"])) if label == PLAIN else None
    if label == CLANG:
        return build.compile_kopt(kopt, replace(job, from_cuda=True), [], arch, folder)
    if label == STOCK:
        ptx = build.compile_stock(job.case, arch)
        return build.assemble(label, ptx, arch, folder, job.kernel) if ptx else None
    flags += ["-DANNOTATED"] if label == ANNOTATED else []
    return build.assemble(label, build.compile_cuda(source, flags, arch), arch, folder)


def build_row(job: Job, labels: Sequence[str], kopt: Path, arch: str | None, work: Path) -> Row:
    row = Row(job)
    folder = work / f"{job.case.name}-{job.size_class}"
    folder.mkdir(parents=True, exist_ok=True)
    for label in labels:
        try:
            if label != TORCH and (binary := build_contender(label, job, kopt, arch, folder)):
                row.binaries[label] = binary
        except BenchError as error:
            row.results[label] = Result(problem=str(error))
    return row


class Trial:
    """One job's buffers, which all its contenders share."""

    def __init__(self, machine: Machine, job: Job) -> None:
        self.machine, self.job, self.launch = machine, job, job.launch
        self.outputs = {i: a for i, a in self.launch.arrays.items() if a.role != "in"}
        self.pointers = {i: machine.allocate(a.bytes) for i, a in self.launch.arrays.items()}
        self.counter = machine.allocate(8)
        self.saved: dict[str, dict[int, int]] = {}
        self.fill(self.launch.arrays)

    def close(self) -> None:
        for pointers in ({0: self.counter}, self.pointers, *self.saved.values()):
            for pointer in pointers.values():
                self.machine.release(pointer)

    def fill(self, arrays: dict[int, Array]) -> None:
        for position, array in arrays.items():
            self.machine.fill(array, self.pointers[position], seed=position + 1)

    def save(self, label: str) -> None:
        self.saved[label] = {i: self.machine.allocate(a.bytes) for i, a in self.outputs.items()}
        for i, array in self.outputs.items():
            self.machine.copy(self.saved[label][i], self.pointers[i], array.bytes)

    def check(self, label: str) -> str:
        if PLAIN not in self.saved:
            return "not checked: nvcc plain did not run"
        differences = partial(self.machine.differences, counter=self.counter)
        for i, array in self.outputs.items():
            got, tolerance = self.pointers[i], TOLERANCES[array.element]
            if wrong := differences(array, got, self.saved[PLAIN][i], tolerance):
                return (
                    f"WRONG: {wrong} of {array.count} elements of argument {i} differ from nvcc's"
                )
            bits = Array("u8", (array.bytes,))
            named = self.saved.get(NAMED) if label.startswith(TUNED) else None
            if named and (wrong := differences(bits, got, named[i], 0)):
                return f"WRONG: {wrong} bytes of argument {i} differ from the entry NAME's"
        return ""

    def measure(self, label: str, start: Start, once: Start | None = None) -> Result:
        """Checks one launch (by `once`, if `start` leaves its result elsewhere), then times it."""
        self.fill(self.outputs)
        entry = (once or start)()
        if label in (PLAIN, NAMED):
            self.save(label)
        problem = self.check(label)
        return Result(self.machine.milliseconds(start), entry or "", problem=problem)

    def peer_parameters(self, label: str) -> list[Packed]:
        values: list[Packed] = []
        for position, argument in enumerate(self.launch.arguments):
            if not isinstance(argument, Array):
                values.append(argument.packed)
                continue
            values.append(("P", self.pointers[position]))
            if label == STOCK:  # the rest of a memref's descriptor
                rest = self.pointers[position], 0, *argument.shape, *argument.strides
                values += [("q", value) for value in rest]
        if label != STOCK:
            values += [("i" if label == ANNOTATED else "q", size) for size in self.job.sizes]
        return values

    def measure_peer(self, label: str, code: Binary) -> Result:
        blocks = self.launch.blocks if label == ANNOTATED else self.launch.blocks[:1]
        results = []
        for block in blocks:
            grid = self.job.geometry[0] if label == STOCK else self.launch.grid(block)
            start = self.machine.peer(code, grid, block, self.peer_parameters(label))
            results.append(self.measure(label, start))
            results[-1].detail = "x".join(map(str, block[: len(self.launch.threads)]))
            results[-1].resources = code.resources.get(code.entry)
        return min(results, key=lambda result: (not result.problem, result.ms or 0))

    def measure_kopt(self, label: str, code: Binary) -> Result:
        variant = self.job.kernel if label == NAMED else None
        job = replace(self.job, from_cuda=label == CLANG)
        result = self.measure(label, self.machine.kopt(code, job, self.pointers, variant))
        result.resources = code.resources.get(result.detail)
        return result


def contenders(row: Row, with_torch: bool) -> list[str]:
    """In the order in which they run."""
    labels = list(row.binaries)
    if TUNED in labels:
        labels.insert(labels.index(TUNED), NAMED)
    return [*labels, TORCH] if with_torch else labels


def measure_row(machine: Machine, row: Row, labels: Sequence[str]) -> Iterator[Result | None]:
    trial = Trial(machine, row.job)
    for label in labels:
        if label == TORCH:
            from .torch_peer import measure_torch  # slow, and optional

            yield measure_torch(trial)
        elif label in (NAMED, CLANG) or label.startswith(TUNED):
            yield trial.measure_kopt(label, row.binaries[TUNED if label == NAMED else label])
        else:
            yield trial.measure_peer(label, row.binaries[label])
    trial.close()


def copy_bandwidth(machine: Machine) -> float | None:
    """In GB/s, counting the bytes read and the bytes written."""
    array = Array("f32", (1 << 28 if machine.arch else 1,))
    to, source = machine.allocate(array.bytes), machine.allocate(array.bytes)
    machine.fill(array, source, seed=1)
    for _ in range(5):  # the first rounds wake the clocks
        ms = machine.milliseconds(lambda: machine.copy(to, source, array.bytes))
    machine.release(to)
    machine.release(source)
    return 2 * array.bytes / ms / 1e6 if ms else None
