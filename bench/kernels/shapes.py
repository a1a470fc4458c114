"""Sizes (large, odd, small, tiny; the slowest axis first) and arguments that many kernels share."""

from dataclasses import replace

from harness.case import Array, Scalar

LINE = [(1 << 28,), (250_000_013,), (1 << 15,), (1031,)]
SHORT_LINE = [(1 << 26,), (60_000_011,), (1 << 15,), (1031,)]
PARTICLES = [(1 << 24,), (16_000_057,), *SHORT_LINE[2:]]
PLANE = [(8192, 8192), (8191, 8003), (192, 192), (37, 71)]
SMALL_PLANE = [(4096, 4096), (4095, 4003), *PLANE[2:]]
IMAGE = [(16384, 16384), (16383, 16003), (192, 192), (37, 71)]
CUBE = [(512, 512, 512), (509, 511, 513), (32, 32, 32), (11, 13, 37)]
SMALL_CUBE = [(256, 256, 512), (255, 257, 509), (32, 32, 32), (11, 13, 37)]
LEVELS = [(64, 1024, 1024), (61, 1021, 1027), (8, 64, 64), (5, 13, 37)]


def given(element: str, *shape: int) -> Array:
    return Array(element, shape, high=256 if element == "u8" else 1)


def out(element: str, *shape: int) -> Array:
    return replace(given(element, *shape), role="out")


def updated(element: str, *shape: int) -> Array:
    return replace(given(element, *shape), role="inout")


def columns(*arrays: Array) -> list[Array]:
    """The same memory, with the fastest axis first."""
    return [replace(array, shape=array.shape[::-1], column_major=True) for array in arrays]


def scalars(element: str, *values: float) -> list[Scalar]:
    return [Scalar(element, value) for value in values]
