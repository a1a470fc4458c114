"""The launches of the products and all-pairs kernels."""

import math

from harness.case import Array, Case, Launch

from .shapes import columns, given, out, scalars, updated


def matvec(rows: int, length: int) -> Launch:
    return Launch((rows,), [out("f32", rows), given("f32", rows, length), given("f32", length)])


def vecmat(rows: int, length: int) -> Launch:
    return Launch((length,), [out("f32", length), given("f32", rows, length), given("f32", rows)])


def quantized_matvec(rows: int, length: int) -> Launch:
    scales = Array("f16", (rows, math.ceil(length / 64)), low=0.001, high=0.004)
    return Launch(
        (rows,), [out("f32", rows), given("u8", rows, length), scales, given("f32", length)]
    )


def batched_gemm(nz: int, ny: int, nx: int, nk: int) -> Launch:
    matrices = updated("f64", nz, ny, nx), given("f64", nz, nk, nx), given("f64", nz, ny, nk)
    return Launch((nx, ny, nz), [*columns(*matrices), *scalars("f64", 1.5, 0.5)])


def potential(n: int) -> Launch:
    return Launch((n,), [out("f32", n), *[given("f32", n)] * 4])


def distances(ny: int, nx: int, nk: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny, nk), given("f32", nx, nk)])


def nearest(n: int, m: int) -> Launch:
    """Whole coordinates make each distance exact, so that all contenders break ties alike."""
    places = [Array("f32", (count, 3), high=1024, whole=True) for count in (n, m)]
    return Launch((n,), [out("i32", n), *places])


CASES = [
    Case("matvec", matvec, [(1 << 18, 512), (250_007, 509), (1024, 32), (301, 37)]),
    Case("vecmat", vecmat, [(512, 1 << 18), (509, 250_007), (32, 1024), (37, 301)]),
    Case(
        "quantized_matvec",
        quantized_matvec,
        [(1 << 17, 4096), (128_257, 4093), (1024, 128), (301, 157)],
    ),
    Case(
        "batched_gemm",
        batched_gemm,
        [(8192, 64, 64, 64), (8191, 61, 67, 63), (32, 32, 32, 32), (5, 13, 37, 19)],
    ),
    Case("potential", potential, [(1 << 16,), (60_013,), (256,), (301,)]),
    Case(
        "distances", distances, [(4096, 4096, 64), (4093, 4001, 61), (128, 128, 16), (37, 71, 19)]
    ),
    Case("nearest", nearest, [(1 << 20, 4096), (1_000_003, 4093), (4096, 64), (1031, 37)]),
]
