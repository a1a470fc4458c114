"""The launches of the kernels in this folder."""

import math
from functools import partial
from pathlib import Path

from harness.case import Array, Case, Launch

from kernels.shapes import (
    CUBE,
    IMAGE,
    LEVELS,
    PARTICLES,
    PLANE,
    SHORT_LINE,
    columns,
    given,
    out,
    scalars,
    updated,
)


def eikonal(ny: int, nx: int) -> Launch:
    fields = out("f32", ny, nx), given("f32", ny, nx), Array("f32", (ny, nx), low=0.5)
    return Launch((nx, ny), [*fields, *scalars("f32", 0.4)])


def acoustic_pml(ny: int, nx: int) -> Launch:
    fields = [updated("f32", ny, nx)] * 2 + [given("f32", ny, nx)] * 3
    return Launch((nx, ny), [*fields, given("f32", nx), given("f32", ny), *scalars("f32", 0.4)])


def prolong(*shape: int) -> Launch:
    coarse = given("f64", *(n // 2 + 1 for n in shape))
    return Launch(shape[::-1], columns(updated("f64", *shape), coarse))


def tracer_advection(nz: int, ny: int, nx: int) -> Launch:
    faces = (nz, ny, nx + 1), (nz, ny + 1, nx), (nz + 1, ny, nx)
    velocity = [Array("f64", shape, low=-1) for shape in faces]
    fields = columns(out("f64", nz, ny, nx), given("f64", nz + 4, ny + 4, nx + 4), *velocity)
    return Launch((nx, ny, nz), [*fields, Array("f64", (nz,), low=0.5), *scalars("f64", 0.8)])


def runge_kutta(n: int) -> Launch:
    arrays = [out("f64", n)] * 2 + [Array("f64", (n,), low=-1)] * 5
    return Launch((n,), [*arrays, *scalars("f64", 0.1, 0.001, 0.01)])


def lstm_gradient(rows: int, width: int) -> Launch:
    results = out("f32", rows, 4 * width), updated("f32", rows, width)
    states = [Array("f32", (rows, width), low=-2, high=2)] * 3
    return Launch((rows * width,), [*results, given("f32", rows, 4 * width), *states])


def local_range(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), given("u8", ny, nx)])


def sharpen_f16(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("f16", ny, nx, 3), given("f16", ny, nx, 3), *scalars("f32", 0.6)])


def patchify(count: int, channels: int, ny: int, nx: int) -> Launch:
    """An image is 14 patches high."""
    images = given("f16", count, channels, ny, nx)
    return Launch((images.count,), [out("f16", images.count), images, *scalars("i32", ny // 14)])


def kronecker(a_columns: int, a_rows: int, b_columns: int, b_rows: int) -> Launch:
    product = out("f32", a_columns * b_columns, a_rows * b_rows)
    factors = given("f32", a_columns, a_rows), given("f32", b_columns, b_rows)
    return Launch((product.count,), columns(product, *factors))


def volume_pool(*shape: int) -> Launch:
    pooled = tuple(math.ceil(n / 2) for n in shape)
    return Launch(pooled[::-1], [out("f32", *pooled), given("f32", *shape)])


def cooccurrence(ny: int, nx: int) -> Launch:
    counts = Array("i32", (256, 256), "inout", high=0)
    return Launch((nx, ny), [counts, given("u8", ny, nx), *scalars("i32", 1, 2)])


def centroid(ny: int, nx: int) -> Launch:
    """One pixel in 64 is above the threshold."""
    image = Array("f32", (ny, nx), high=256, whole=True)
    return Launch((nx, ny), [Array("f64", (3,), "inout", high=0), image, *scalars("f32", 251.5)])


def banded_matvec(n: int, diagonals: int) -> Launch:
    band = columns(given("f64", n, diagonals))
    return Launch((n,), [updated("f64", n), *band, given("f64", n), *scalars("f64", 1.5, 0.5)])


def beamform(ny: int, nx: int, antennas: int) -> Launch:
    """Small weights keep the rounding of sums that cancel within the tolerance."""
    weights = Array("f32", (ny, antennas, 2), low=-0.1, high=0.1)
    return Launch(
        (nx, ny), [out("f32", ny, nx, 2), weights, Array("f32", (antennas, nx, 2), low=-1)]
    )


def biot_savart(n: int, elements: int) -> Launch:
    """Small currents keep the rounding of sums that cancel within the tolerance."""
    coil = given("f32", elements, 3), Array("f32", (elements, 3), low=-0.002, high=0.002)
    return Launch((n,), [out("f32", n, 3), given("f32", n, 3), *coil, *scalars("f32", 0.01)])


def edge_gradient(edges: int, levels: int) -> Launch:
    """The mesh is of hexagons, in no order. Three quarters of the levels are wet."""
    cells = edges // 3
    fields = columns(out("f64", edges, levels), given("f64", cells, levels))
    sides = [Array("i32", (edges,), low=1, high=cells + 1)] * 2
    wet_levels = Array("i32", (edges,), low=levels // 2, high=levels + 1)
    return Launch((levels, edges), [*fields, *sides, wet_levels, Array("f64", (edges,), low=0.5)])


def spring_forces(n: int) -> Launch:
    """A node has 8 springs on average, to random nodes."""
    links = 8 * (n + 1)
    graph = Array("i32", (n + 1,), high=6, slope=8), Array("i32", (links,), high=n)
    return Launch(
        (n,),
        [out("f32", n, 2), given("f32", n, 2), *graph, given("f32", links), *scalars("f32", 2)],
    )


def block_sort(n: int) -> Launch:
    return Launch((n,), [out("i32", n), Array("i32", (n,), high=1 << 30)], fixed_block=(256, 1, 1))


def element_gradient(elements: int) -> Launch:
    shape = elements, 8, 8, 8
    arrays = *[out("f64", *shape)] * 3, given("f64", *shape), Array("f64", (8, 8), low=-1)
    return Launch((8 * elements, 8, 8), arrays, fixed_block=(8, 8, 8))


case = partial(Case, folder=Path(__file__).parent)

CASES = [
    case("eikonal", eikonal, PLANE),
    case("acoustic_pml", acoustic_pml, PLANE),
    case("prolong", prolong, CUBE),
    case("tracer_advection", tracer_advection, LEVELS),
    case("runge_kutta", runge_kutta, PARTICLES),
    case("lstm_gradient", lstm_gradient, [(16384, 2048), (16381, 2003), (64, 256), (13, 37)]),
    case("local_range", local_range, IMAGE),
    case("sharpen_f16", sharpen_f16, PLANE),
    case(
        "patchify",
        patchify,
        [(1024, 3, 224, 224), (1021, 3, 210, 255), (1, 3, 112, 112), (2, 3, 42, 15)],
    ),
    case(
        "kronecker",
        kronecker,
        [(256, 256, 64, 64), (251, 257, 61, 63), (16, 16, 12, 12), (5, 7, 3, 11)],
    ),
    case("volume_pool", volume_pool, [*CUBE[:2], (64, 64, 64), (11, 18, 71)]),
    case("cooccurrence", cooccurrence, IMAGE, "atomic"),
    case("centroid", centroid, PLANE, "atomic"),
    case("banded_matvec", banded_matvec, [(1 << 22, 17), (4_000_037, 19), (4096, 9), (301, 7)]),
    case("beamform", beamform, [(1024, 8192, 512), (1021, 8003, 509), (64, 256, 32), (13, 71, 19)]),
    case("biot_savart", biot_savart, [(1 << 18, 4096), (250_007, 4093), (4096, 32), (301, 37)]),
    case("edge_gradient", edge_gradient, [(491_520, 128), (500_009, 101), (512, 64), (71, 37)]),
    case("spring_forces", spring_forces, [(1 << 22,), (4_000_037,), (4096,), (301,)]),
    case("block_sort", block_sort, SHORT_LINE),
    case("element_gradient", element_gradient, [(1 << 16,), (60_013,), (64,), (3,)]),
]
