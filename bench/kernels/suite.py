"""The launches of the kernels in this folder."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.case import ROOT, Array, Case, Launch, Table

from .shapes import (
    CUBE,
    IMAGE,
    LINE,
    PLANE,
    SHORT_LINE,
    SMALL_CUBE,
    columns,
    given,
    out,
    scalars,
    updated,
)

POINT, MARCH = (ROOT / "examples" / "heat3d" / name for name in ("point.mlir", "march.mlir"))
PHYSICS = 0.5, 0.25, 0.75, 1.25, 1.5


def elementwise(element: str, n: int) -> Launch:
    return Launch((n,), [out(element, n), given(element, n), given(element, n)])


def heat(element: str, *shape: int) -> Launch:
    fields = out(element, *shape), given(element, *shape), given(element, *shape)
    return Launch(shape[::-1], [*fields, *scalars(element, *PHYSICS)])


def march(element: str, *shape: int) -> Launch:
    fields = columns(out(element, *shape), given(element, *shape), given(element, *shape))
    return Launch((shape[2], shape[1]), [*fields, *scalars(element, *PHYSICS)])


def store_constant(*shape: int) -> Launch:
    nz, ny, nx = shape
    # The threads reach the last row and column, so that the result does not depend on the block.
    return Launch((nx + 1, ny + 2, nz), columns(out("f64", *shape), out("f64", *shape)))


def broadcast(nz: int, ny: int, nx: int) -> Launch:
    inputs = given("f32", nz, ny, nx), given("f32", nz, nx), given("f32", ny)
    return Launch((nz * ny * nx,), [out("f32", nz, ny, nx), *inputs])


def convolution(ny: int, nx: int, k: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny, nx), given("f32", k, k)])


def transpose(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", nx, ny)])


def matmul(ny: int, nx: int, nk: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny, nk), given("f32", nk, nx)])


def model(n: int) -> Launch:
    return Launch(
        (n,), [out("f32", n), given("f32", n), Table(tuple(1 + i / 64 for i in range(256)))]
    )


def total(n: int) -> Launch:
    return Launch(
        (n,), [Array("f32", (1,), "inout", high=0), Array("f32", (n,), low=-1, high=2, whole=True)]
    )


def histogram(n: int) -> Launch:
    return Launch((n,), [Array("i32", (256,), "inout", high=0), Array("i32", (n,), high=256)])


def jacobi(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), columns(out("f64", ny, nx), given("f64", ny, nx), given("f64", ny, nx)))


def wave(*shape: int) -> Launch:
    return Launch(
        tuple(n - 8 for n in shape[::-1]), [out("f32", *shape), *[given("f32", *shape)] * 3]
    )


def stokes(nz: int, ny: int, nx: int) -> Launch:
    outputs = [updated("f64", nz, ny, nx), *[out("f64", nz, ny, nx)] * 3]
    shapes = (nz, ny, nx + 1), (nz, ny + 1, nx), (nz + 1, ny, nx), (nz, ny, nx)
    inputs = [given("f64", *shape) for shape in shapes]
    return Launch((nx, ny, nz), [*outputs, *inputs, *scalars("f64", 0.3, 0.7, 1.1, 0.01)])


def upwind(ny: int, nx: int) -> Launch:
    velocity = Array("f32", (ny, nx), low=-1)
    return Launch(
        (nx, ny),
        [out("f32", ny, nx), given("f32", ny, nx), velocity, velocity, *scalars("f32", 0.25)],
    )


def blur(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), given("u8", ny, nx)])


def gray(ny: int, nx: int, channels: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), given("u8", ny, nx, channels)])


def permute(nz: int, ny: int, nx: int) -> Launch:
    return Launch((nz * ny * nx,), [out("f32", nz, ny, nx), given("f32", nx, nz, ny)])


def max_pool(planes: int, height: int, width: int) -> Launch:
    pooled = planes, height // 2, width // 2
    return Launch(pooled[::-1], [out("f32", *pooled), given("f32", planes, height, width)])


def matvec(rows: int, length: int) -> Launch:
    return Launch((rows,), [out("f32", rows), given("f32", rows, length), given("f32", length)])


def potential(n: int) -> Launch:
    return Launch((n,), [out("f32", n), *[given("f32", n)] * 4])


def gather(n: int, most_entries: int = 1 << 14) -> Launch:
    entries = min(n, most_entries)
    return Launch((n,), [out("f32", n), given("f32", entries), Array("i32", (n,), high=entries)])


def sparse_rows(rows: int) -> Launch:
    """Rows have 32 entries on average, in random columns of a vector that fits the cache."""
    entries, length = 32 * (rows + 1), min(rows, 1 << 13)
    starts = Array("i32", (rows + 1,), high=16, slope=32)
    matrix = starts, Array("i32", (entries,), high=length), given("f32", entries)
    return Launch((rows,), [out("f32", rows), *matrix, given("f32", length)])


def shared_transpose(ny: int, nx: int) -> Launch:
    return replace(transpose(ny, nx), fixed_block=(16, 16, 1))


def block_sums(n: int) -> Launch:
    return Launch((n,), [out("f32", math.ceil(n / 256)), given("f32", n)], fixed_block=(256, 1, 1))


def biharmonic(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny + 4, nx + 4)])


def box27(*shape: int) -> Launch:
    return Launch(shape[::-1], columns(out("f32", *shape), given("f32", *shape)))


def yee(ny: int, nx: int) -> Launch:
    fields = updated("f32", ny - 1, nx), updated("f32", ny, nx - 1), given("f32", ny, nx)
    return Launch((nx, ny), [*fields, *scalars("f32", 0.25)])


def life(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), Array("u8", (ny, nx), high=2)])


def adam(n: int) -> Launch:
    return Launch(
        (n,), [*[updated("f32", n)] * 3, given("f32", n), *scalars("f32", 0.01, 0.9, 0.99)]
    )


def channel_norm(images: int, channels: int) -> Launch:
    pixels = (channels // 4 + 1) ** 2 if channels % 2 else (channels // 4) ** 2
    n = images * channels * pixels
    factors = given("f32", channels), Array("f32", (channels,), low=-0.5, high=0.5)
    return Launch((n,), [out("f16", n), given("f16", n), *factors, *scalars("i32", pixels)])


def premultiply(n: int) -> Launch:
    return Launch((n,), [out("u8", n, 4), given("u8", n, 4)])


def swap_heads(nz: int, ny: int, nx: int) -> Launch:
    return Launch((nz * ny * nx,), [out("f16", nz, ny, nx), given("f16", ny, nz, nx)])


def mean_pool(ny: int, nx: int) -> Launch:
    return Launch(
        (nx, ny), [out("f32", ny, nx), given("f32", 2 * ny + 1, 2 * nx + 1), *scalars("i32", 3, 2)]
    )


def dot(n: int) -> Launch:
    return Launch(
        (n,), [Array("f64", (1,), "inout", high=0), *[Array("f64", (n,), high=8, whole=True)] * 2]
    )


def vecmat(rows: int, length: int) -> Launch:
    return Launch((length,), [out("f32", length), given("f32", rows, length), given("f32", rows)])


def distances(ny: int, nx: int, nk: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny, nk), given("f32", nx, nk)])


def embedding(ny: int, nx: int) -> Launch:
    return Launch(
        (nx, ny), [out("f32", ny, nx), given("f32", ny, nx), Array("i32", (ny,), high=ny)]
    )


def padded_rows(width: int, rows: int) -> Launch:
    length = min(rows, 1 << 13)
    matrix = Array("i32", (width, rows), low=-length // 8, high=length), given("f32", width, rows)
    return Launch((rows,), [out("f32", rows), *matrix, given("f32", length)])


def shared_window(n: int) -> Launch:
    return Launch((n,), [out("f32", n), given("f32", n + 6)], fixed_block=(256, 1, 1))


heat_case = partial(Case, sizes=CUBE, group="headline", mlir=POINT, kernel="heat", cuda="heat")
march_case = partial(Case, sizes=CUBE, group="annotated", mlir=MARCH, kernel="heat", cuda="march")

CASES = [
    Case("triad", partial(elementwise, "f32"), LINE, "headline"),
    Case("add_f16", partial(elementwise, "f16"), LINE, "headline"),
    Case("blend_u8", partial(elementwise, "u8"), LINE, "headline"),
    heat_case("heat_f64", partial(heat, "f64")),
    heat_case("heat_f32", partial(heat, "f32"), single=True),
    Case("broadcast", broadcast, [(500, 500, 500), *CUBE[1:]], "headline"),
    Case("convolution", convolution, [(*shape, 5) for shape in PLANE], "headline"),
    Case("transpose", transpose, PLANE, "headline"),
    Case(
        "matmul",
        matmul,
        [(4096,) * 3, (2047, 2051, 2049), (128, 128, 64), (37, 71, 19)],
        "headline",
    ),
    march_case("march_f64", partial(march, "f64")),
    march_case("march_f32", partial(march, "f32"), single=True),
    Case("store_constant", store_constant, CUBE, "annotated"),
    Case("model", model, [*SHORT_LINE[:3], (9001,)], "struct"),
    Case("model_by_value", model, [*SHORT_LINE[:3], (9001,)], "struct"),
    Case("sum", total, SHORT_LINE, "atomic"),
    Case("histogram", histogram, SHORT_LINE, "atomic"),
    Case("jacobi", jacobi, PLANE),
    Case("wave", wave, CUBE),
    Case("stokes", stokes, SMALL_CUBE),
    Case("upwind", upwind, PLANE),
    Case("blur_u8", blur, IMAGE),
    Case("gray", gray, [(*shape, 3) for shape in IMAGE]),
    Case("permute", permute, CUBE),
    Case("max_pool", max_pool, CUBE),
    Case("matvec", matvec, [(1 << 18, 512), (250_007, 509), (1024, 32), (301, 37)]),
    Case("potential", potential, [(1 << 16,), (60_013,), (256,), (301,)]),
    Case("gather", gather, SHORT_LINE),
    Case(
        "gather_32mb",
        partial(gather, most_entries=1 << 23),
        SHORT_LINE,
        mlir=Path(__file__).with_name("gather.mlir"),
        kernel="gather",
        cuda="gather",
    ),
    Case("sparse_rows", sparse_rows, [(1 << 21,), (2_000_003,), (1024,), (301,)]),
    Case("shared_transpose", shared_transpose, PLANE),
    Case("block_sums", block_sums, SHORT_LINE),
    Case("biharmonic", biharmonic, PLANE),
    Case("box27", box27, CUBE),
    Case("yee", yee, PLANE),
    Case("life", life, IMAGE),
    Case("adam", adam, SHORT_LINE),
    Case("channel_norm", channel_norm, [(128, 256), (127, 251), (2, 64), (3, 19)]),
    Case("premultiply", premultiply, SHORT_LINE),
    Case("swap_heads", swap_heads, [(32, 32768, 128), (31, 32003, 127), (8, 64, 64), (5, 13, 37)]),
    Case("mean_pool", mean_pool, [(4096, 8192), (4093, 8003), *PLANE[2:]]),
    Case("dot", dot, SHORT_LINE, "atomic"),
    Case("vecmat", vecmat, [(512, 1 << 18), (509, 250_007), (32, 1024), (37, 301)]),
    Case(
        "distances", distances, [(4096, 4096, 64), (4093, 4001, 61), (128, 128, 16), (37, 71, 19)]
    ),
    Case("embedding", embedding, [(1 << 17, 512), (130_003, 509), *PLANE[2:]]),
    Case("padded_rows", padded_rows, [(16, 1 << 22), (15, 4_000_037), (8, 4096), (7, 301)]),
    Case("shared_window", shared_window, SHORT_LINE),
]


def untidy(name: str, tidy: str, flat_grid: bool = False) -> Case:
    twin = next(case for case in CASES if case.name == tidy)
    return Case(
        name,
        twin.launch,
        twin.sizes,
        "untidy",
        cuda=twin.cuda or tidy,
        tidy=tidy,
        single=twin.single,
        flat_grid=flat_grid,
    )


CASES += [
    untidy("triad_untidy", "triad"),
    untidy("heat_untidy", "heat_f32", flat_grid=True),
    untidy("convolution_untidy", "convolution"),
    untidy("transpose_untidy", "transpose", flat_grid=True),
]
