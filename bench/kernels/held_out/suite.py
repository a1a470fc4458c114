"""The launches of the kernels in this folder."""

import math
from functools import partial
from pathlib import Path

from harness.case import Array, Case, Launch

from kernels.shapes import (
    CUBE,
    IMAGE,
    PLANE,
    SHORT_LINE,
    SMALL_CUBE,
    columns,
    given,
    out,
    scalars,
    updated,
)
from kernels.suite import matmul

SMALL_PLANE = [(4096, 4096), (4095, 4003), *PLANE[2:]]
PARTICLES = [(1 << 24,), (16_000_057,), *SHORT_LINE[2:]]


def shallow_water(ny: int, nx: int) -> Launch:
    depth, momentum = Array("f32", (ny, nx), low=1, high=2), Array("f32", (ny, nx), low=-1)
    return Launch(
        (nx, ny), [*[out("f32", ny, nx)] * 3, depth, momentum, momentum, *scalars("f32", 0.05)]
    )


def weno(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), columns(*[out("f64", ny, nx)] * 2, given("f64", ny + 4, nx + 4)))


def elastic(*shape: int) -> Launch:
    fields = [updated("f32", *shape)] * 3 + [given("f32", *shape)] * 7
    return Launch(shape[::-1], [*fields, *scalars("f32", 0.125)])


def red_black(*shape: int) -> Launch:
    fields = columns(updated("f64", *shape), given("f64", *shape))
    return Launch(shape[::-1], [*fields, *scalars("f64", 1.5), *scalars("i32", 1)])


def boltzmann(ny: int, nx: int) -> Launch:
    lattices = out("f32", 9, ny, nx), Array("f32", (9, ny, nx), low=0.05, high=0.15)
    return Launch((nx, ny), [*lattices, given("u8", ny, nx), *scalars("f32", 1.25)])


def boris(n: int) -> Launch:
    arrays = [updated("f64", n)] * 6 + [given("f64", n)] * 3
    return Launch((n,), [*arrays, *scalars("f64", 0.005, 0.1, 0.01)])


def nv12_to_rgb(ny: int, nx: int) -> Launch:
    chroma = given("u8", (ny + 1) // 2, (nx + 1) // 2, 2)
    return Launch((nx, ny), [out("u8", ny, nx, 3), given("u8", ny, nx), chroma])


def resize(ny: int, nx: int, height: int, width: int) -> Launch:
    return Launch(
        (nx, ny), [out("f16", 3, ny, nx), given("u8", height, width, 3), *scalars("f32", 1.25)]
    )


def rotary(tokens: int, heads: int, pairs: int) -> Launch:
    shape, table = (tokens, heads, 2 * pairs), Array("f32", (tokens, pairs), low=-1)
    return Launch((math.prod(shape),), [out("f16", *shape), given("f16", *shape), table, table])


def pixel_shuffle(channels: int, height: int, width: int) -> Launch:
    n = channels * height * width
    return Launch(
        (n,), [out("f32", n), given("f32", n), *scalars("i32", 2, height // 2, width // 2)]
    )


def padded_pool(images: int, height: int, width: int, channels: int) -> Launch:
    pooled = out("f16", images, (height + 1) // 2, (width + 1) // 2, channels)
    return Launch((pooled.count,), [pooled, given("f16", images, height, width, channels)])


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


def batched_gemm(nz: int, ny: int, nx: int, nk: int) -> Launch:
    matrices = updated("f64", nz, ny, nx), given("f64", nz, nk, nx), given("f64", nz, ny, nk)
    return Launch((nx, ny, nz), [*columns(*matrices), *scalars("f64", 1.5, 0.5)])


def quantized_matvec(rows: int, length: int) -> Launch:
    scales = Array("f16", (rows, math.ceil(length / 64)), low=0.001, high=0.004)
    return Launch(
        (rows,), [out("f32", rows), given("u8", rows, length), scales, given("f32", length)]
    )


def nearest(n: int, m: int) -> Launch:
    """Whole coordinates make each distance exact, so that all contenders break ties alike."""
    places = [Array("f32", (count, 3), high=1024, whole=True) for count in (n, m)]
    return Launch((n,), [out("i32", n), *places])


def neighbour_mean(ny: int, nx: int) -> Launch:
    """A node has 12 neighbours on average, anywhere in the graph."""
    graph = Array("i32", (ny + 1,), high=12, slope=12), Array("i32", (12 * (ny + 1),), high=ny)
    return Launch((nx, ny), [out("f32", ny, nx), *graph, given("f32", ny, nx)])


def grid_to_particles(n: int, ny: int, nx: int) -> Launch:
    positions = [Array("f32", (n,), high=cells - 1) for cells in (nx, ny)]
    return Launch((n,), [out("f32", n), *positions, given("f32", ny, nx)])


def shared_matmul(ny: int, nx: int, nk: int) -> Launch:
    return Launch((nx, ny), matmul(ny, nx, nk).arguments, fixed_block=(16, 16, 1))


def block_scan(n: int) -> Launch:
    return Launch((n,), [out("i32", n), Array("i32", (n,), high=1000)], fixed_block=(256, 1, 1))


case = partial(Case, folder=Path(__file__).parent)

CASES = [
    case("shallow_water", shallow_water, PLANE),
    case("weno", weno, PLANE),
    case("elastic", elastic, SMALL_CUBE),
    case("red_black", red_black, CUBE),
    case("boltzmann", boltzmann, SMALL_PLANE),
    case("boris", boris, PARTICLES),
    case("nv12_to_rgb", nv12_to_rgb, IMAGE),
    case(
        "resize", resize, [(ny, nx, math.ceil(1.25 * ny), math.ceil(1.25 * nx)) for ny, nx in PLANE]
    ),
    case("rotary", rotary, [(32768, 32, 64), (32003, 31, 63), (64, 8, 32), (13, 5, 19)]),
    case(
        "pixel_shuffle",
        pixel_shuffle,
        [(32, 2048, 2048), (31, 2042, 2054), (8, 64, 64), (3, 26, 38)],
    ),
    case(
        "padded_pool",
        padded_pool,
        [(256, 112, 112, 64), (251, 111, 113, 67), (2, 32, 32, 64), (3, 9, 14, 19)],
    ),
    case("cluster_sums", cluster_sums, PARTICLES, "atomic"),
    case("largest_change", largest_change, PLANE, "atomic"),
    case(
        "batched_gemm",
        batched_gemm,
        [(8192, 64, 64, 64), (8191, 61, 67, 63), (32, 32, 32, 32), (5, 13, 37, 19)],
    ),
    case(
        "quantized_matvec",
        quantized_matvec,
        [(1 << 17, 4096), (128_257, 4093), (1024, 128), (301, 157)],
    ),
    case("nearest", nearest, [(1 << 20, 4096), (1_000_003, 4093), (4096, 64), (1031, 37)]),
    case("neighbour_mean", neighbour_mean, [(1 << 18, 256), (250_007, 253), (512, 64), (37, 71)]),
    case(
        "grid_to_particles",
        grid_to_particles,
        [(1 << 26, 1024, 1024), (60_000_011, 1021, 1027), (1 << 15, 64, 64), (1031, 13, 37)],
    ),
    case(
        "shared_matmul",
        shared_matmul,
        [(4096, 4096, 2048), (2047, 2051, 2049), (128, 128, 64), (37, 71, 39)],
    ),
    case("block_scan", block_scan, SHORT_LINE),
]
