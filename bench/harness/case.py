"""How a kernel of the suite and its launches are described."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent

# Each element type's letter for `struct` and NumPy, in the order of data.cu.
ELEMENTS = {"u8": "B", "i32": "i", "f16": "e", "f32": "f", "f64": "d"}
TOLERANCES = {"u8": 0.0, "i32": 0.0, "f16": 2e-3, "f32": 1e-4, "f64": 1e-11}
SIZE_CLASSES = ("large", "odd", "small", "tiny")

Dim3 = tuple[int, int, int]
Packed = tuple[str, int | float | bytes]  # a `struct` format and its value


def pack(parameters: Sequence[Packed]) -> bytes:
    """Lays parameters out as a kernel takes them: aligned, with no padding at the end."""
    return struct.pack("".join(code for code, _ in parameters), *(value for _, value in parameters))


@dataclass(frozen=True)
class Array:
    """Element i starts as `slope * i` plus a random number in [low, high)."""

    element: str
    shape: tuple[int, ...]
    role: Literal["in", "out", "inout"] = "in"
    low: float = 0
    high: float = 1
    slope: int = 0
    whole: bool = False  # whole numbers, so that a float sum is exact in any order
    column_major: bool = False

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def bytes(self) -> int:
        return self.count * struct.calcsize(ELEMENTS[self.element])

    @property
    def strides(self) -> tuple[int, ...]:
        axes = range(len(self.shape))
        if self.column_major:
            return tuple(math.prod(self.shape[:axis]) for axis in axes)
        return tuple(math.prod(self.shape[axis + 1 :]) for axis in axes)


@dataclass(frozen=True)
class Scalar:
    element: str
    value: float

    @property
    def packed(self) -> Packed:
        return ELEMENTS[self.element], self.value


@dataclass(frozen=True)
class Table:
    """A struct that holds one array of f32, passed by value."""

    values: tuple[float, ...]

    @property
    def packed(self) -> tuple[str, bytes]:
        data = struct.pack(f"{len(self.values)}f", *self.values)
        return f"{len(data)}s", data


Argument = Array | Scalar | Table

MAX_GRID_YZ = 65535

# The block that a user would write, then those that nvcc's annotated build also tries.
BLOCKS: dict[int, tuple[Dim3, ...]] = {
    1: ((256, 1, 1), (128, 1, 1), (512, 1, 1), (1024, 1, 1)),
    2: ((32, 8, 1), (128, 2, 1), (64, 4, 1), (16, 16, 1), (8, 32, 1)),
    3: ((32, 8, 1), (128, 2, 1), (128, 1, 1), (64, 2, 2), (32, 4, 4)),
}


@dataclass(frozen=True)
class Launch:
    threads: tuple[int, ...]  # along x, y, z
    arguments: Sequence[Argument]
    fixed_block: Dim3 | None = None  # for a kernel that is written for one block shape

    @property
    def blocks(self) -> tuple[Dim3, ...]:
        blocks = (self.fixed_block,) if self.fixed_block else BLOCKS[len(self.threads)]
        return tuple(block for block in blocks if max(self.grid(block)[1:]) <= MAX_GRID_YZ)

    @property
    def arrays(self) -> dict[int, Array]:
        return {i: a for i, a in enumerate(self.arguments) if isinstance(a, Array)}

    @property
    def bytes_moved(self) -> int:
        return sum(a.bytes * (1 + (a.role == "inout")) for a in self.arrays.values())

    def grid(self, block: Dim3) -> Dim3:
        x, y, z = (-(-n // b) for n, b in zip((*self.threads, 1, 1), block, strict=False))
        return x, y, z


@dataclass(frozen=True)
class Case:
    name: str
    launch: Callable[..., Launch]  # from the sizes, which the CUDA kernel takes too
    sizes: Sequence[tuple[int, ...]]  # one for each of SIZE_CLASSES
    # "headline" kernels have a mean of their own; only they and "plain" ones count in the suite's.
    group: Literal["headline", "plain", "annotated", "atomic", "struct", "untidy"] = "plain"
    folder: Path = BENCH / "kernels"
    mlir: Path | None = None  # if not FOLDER/NAME.mlir, which holds the kernel NAME
    kernel: str | None = None
    cuda: str | None = None  # if not NAME
    tidy: str | None = None  # the case of which this is the untidy form
    single: bool = False  # built from the f64 sources, with f32 in its place
    flat_grid: bool = False  # the MLIR kernel splits a linear block id itself

    @property
    def held_out(self) -> bool:
        return self.folder.name == "held_out"


@dataclass(frozen=True)
class Job:
    """One case at one size."""

    case: Case
    size_class: str
    from_cuda: bool = False  # kopt gets the annotated CUDA source, through clang

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.case.sizes[SIZE_CLASSES.index(self.size_class)]

    @property
    def launch(self) -> Launch:
        return self.case.launch(*self.sizes)

    @property
    def kernel(self) -> str:
        return "kernel" if self.from_cuda else self.case.kernel or self.case.name

    @property
    def geometry(self) -> tuple[Dim3, Dim3]:
        """The grid and block of the MLIR kernel."""
        block = self.launch.blocks[0]
        grid = self.launch.grid(block)
        is_flat = self.case.flat_grid and not self.from_cuda
        return (math.prod(grid), 1, 1) if is_flat else grid, block
