"""The launches of the kernels whose threads work together, by atomics or in shared memory."""

import math
from dataclasses import replace

from harness.case import Array, Case, Launch

from .headline import matmul, transpose
from .shapes import IMAGE, LEVELS, PARTICLES, PLANE, SHORT_LINE, SMALL_PLANE, columns, given, out


def total(n: int) -> Launch:
    return Launch(
        (n,), [Array("f32", (1,), "inout", high=0), Array("f32", (n,), low=-1, high=2, whole=True)]
    )


def histogram(n: int) -> Launch:
    return Launch((n,), [Array("i32", (256,), "inout", high=0), Array("i32", (n,), high=256)])


def dot(n: int) -> Launch:
    return Launch(
        (n,), [Array("f64", (1,), "inout", high=0), *[Array("f64", (n,), high=8, whole=True)] * 2]
    )


def cluster_sums(n: int, clusters: int = 1000) -> Launch:
    totals = (
        Array("f32", (clusters, 2), "inout", high=0),
        Array("i32", (clusters,), "inout", high=0),
    )
    points = Array("f32", (n, 2), low=-8, high=9, whole=True)
    return Launch((n,), [*totals, points, Array("i32", (n,), high=clusters)])


def largest_change(ny: int, nx: int) -> Launch:
    grid = Array("i32", (ny, nx), high=1 << 30)
    return Launch((nx, ny), [Array("i32", (1,), "inout", high=0), grid, grid])


def shared_transpose(ny: int, nx: int) -> Launch:
    return replace(transpose(ny, nx), fixed_block=(16, 16, 1))


def block_sums(n: int) -> Launch:
    return Launch((n,), [out("f32", math.ceil(n / 256)), given("f32", n)], fixed_block=(256, 1, 1))


def shared_window(n: int) -> Launch:
    return Launch((n,), [out("f32", n), given("f32", n + 6)], fixed_block=(256, 1, 1))


def shared_matmul(ny: int, nx: int, nk: int) -> Launch:
    return Launch((nx, ny), matmul(ny, nx, nk).arguments, fixed_block=(16, 16, 1))


def block_scan(n: int) -> Launch:
    return Launch((n,), [out("i32", n), Array("i32", (n,), high=1000)], fixed_block=(256, 1, 1))


def radial_spectrum(ny: int, nx: int, shells: int) -> Launch:
    modes = Array("f64", (ny, nx, 2), low=-8, high=9, whole=True)
    return Launch((nx, ny), [Array("f64", (shells,), "inout", high=0), modes])


def zonal_sums(nz: int, ny: int, nx: int) -> Launch:
    totals = [Array(element, (nz, ny), "inout", high=0) for element in ("f64", "i32")]
    tracer = Array("f64", (nz, ny, nx), high=30, whole=True)
    return Launch((nx, ny, nz), columns(*totals, tracer, Array("i32", (ny, nx), high=nz + 1)))


def layer_norm(rows: int, width: int) -> Launch:
    arrays = out("f16", rows, width), given("f16", rows, width), *[given("f32", width)] * 2
    return Launch((256 * rows,), arrays, fixed_block=(256, 1, 1))


def shared_sobel(ny: int, nx: int) -> Launch:
    """A dim image, so that few results saturate."""
    images = out("u8", ny, nx), Array("u8", (ny, nx), high=96)
    return Launch((nx, ny), images, fixed_block=(16, 16, 1))


CASES = [
    Case("sum", total, SHORT_LINE, "atomic"),
    Case("histogram", histogram, SHORT_LINE, "atomic"),
    Case("dot", dot, SHORT_LINE, "atomic"),
    Case("cluster_sums", cluster_sums, PARTICLES, "atomic"),
    Case("largest_change", largest_change, PLANE, "atomic"),
    Case("shared_transpose", shared_transpose, PLANE),
    Case("block_sums", block_sums, SHORT_LINE),
    Case("shared_window", shared_window, SHORT_LINE),
    Case(
        "shared_matmul",
        shared_matmul,
        [(4096, 4096, 2048), (2047, 2051, 2049), (128, 128, 64), (37, 71, 39)],
    ),
    Case("block_scan", block_scan, SHORT_LINE),
    Case(
        "radial_spectrum", radial_spectrum, [(ny, nx, nx // 2) for ny, nx in SMALL_PLANE], "atomic"
    ),
    Case("zonal_sums", zonal_sums, [(32, 1024, 1024), (31, 1021, 1027), *LEVELS[2:]], "atomic"),
    Case("layer_norm", layer_norm, [(32768, 4096), (32003, 4093), (64, 512), (5, 301)]),
    Case("shared_sobel", shared_sobel, IMAGE),
]
