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


def block_jacobi(blocks: int, order: int) -> Launch:
    n, inverses = blocks * order, columns(given("f64", blocks, order, order))
    return Launch((n,), [updated("f64", n), *inverses, given("f64", n), *scalars("f64", 0.7)])


def covariance(samples: int, n: int) -> Launch:
    return Launch((n, n), [out("f32", n, n), given("f32", samples, n), given("f32", n)])


def sph_density(n: int) -> Launch:
    """A particle has about 60 others within the spline's reach."""
    return Launch((n,), [out("f32", n), given("f32", n, 4), *scalars("f32", 1.2 / n ** (1 / 3))])


def kernel_regression(n: int, m: int, features: int) -> Launch:
    points = given("f32", n, features), given("f32", m, features)
    return Launch((n,), [out("f32", n), *points, given("f32", m), *scalars("f32", 2)])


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
    Case("block_jacobi", block_jacobi, [(1 << 18, 24), (250_007, 23), (512, 16), (53, 7)]),
    Case("covariance", covariance, [(4096, 2048), (4093, 2003), (64, 128), (19, 71)]),
    Case("sph_density", sph_density, [(49_152,), (48_017,), (256,), (301,)]),
    Case(
        "kernel_regression",
        kernel_regression,
        [(1 << 17, 2048, 8), (130_003, 2039, 7), (4096, 32, 4), (301, 37, 5)],
    ),
]
