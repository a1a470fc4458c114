"""The launches of the kernels in this folder."""

from functools import partial
from pathlib import Path

from harness.case import Array, Case, Launch

from kernels.shapes import (
    CUBE,
    IMAGE,
    PARTICLES,
    PLANE,
    SMALL_CUBE,
    SMALL_PLANE,
    columns,
    given,
    out,
    scalars,
    updated,
)

LEVELS = [(64, 1024, 1024), (61, 1021, 1027), (8, 64, 64), (5, 13, 37)]


def gray_scott(ny: int, nx: int) -> Launch:
    fields = [out("f32", ny, nx)] * 2 + [given("f32", ny, nx)] * 2
    return Launch((nx, ny), [*fields, *scalars("f32", 0.055, 0.062, 0.5)])


def hyperdiffusion(nz: int, ny: int, nx: int) -> Launch:
    fields = out("f64", nz, ny, nx), given("f64", nz, ny + 4, nx + 4), given("f64", nz, ny, nx)
    return Launch((nx, ny, nz), columns(*fields))


def vorticity(*shape: int) -> Launch:
    velocity = [given("f32", *(n + 6 for n in shape))] * 3
    return Launch(shape[::-1], [*[out("f32", *shape)] * 3, *velocity, given("f32", 3)])


def momentum(ny: int, nx: int) -> Launch:
    """One cell in 21 is solid."""
    faces = [role("f64", *shape) for role in (out, given) for shape in ((ny, nx + 1), (ny + 1, nx))]
    solid = Array("u8", (ny, nx), high=1.05)
    return Launch((nx, ny), [*faces, solid, *scalars("f64", 0.1, 0.05, 0.3)])


def warm_rain(*shape: int) -> Launch:
    ranges = (270, 300), (2, 20), (0, 2), (0, 1)
    state = [Array("f32", shape, "inout", low, high) for low, high in ranges]
    pressure = Array("f32", shape[:1], low=700, high=1000)
    return Launch(
        shape[::-1], [*columns(*state, out("f32", *shape)), pressure, *scalars("f32", 10)]
    )


def mhd_primitives(n: int) -> Launch:
    positive, vector = Array("f64", (n,), low=1, high=3), [Array("f64", (n,), low=-1)] * 3
    conserved = positive, *vector, positive, *vector
    return Launch((n,), [*[out("f64", n)] * 5, *conserved, *scalars("f64", 1.4, 0.001)])


def demosaic(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx, 3), given("u8", ny, nx)])


def tone_map(ny: int, nx: int) -> Launch:
    images = out("f16", ny, nx, 4), Array("f16", (ny, nx, 4), high=4)
    return Launch((nx, ny), [*images, Array("f32", (3, 3), low=-0.25), *scalars("f32", 1.5)])


def attention_bias(sequences: int, heads: int, length: int) -> Launch:
    n = sequences * heads * length * length
    slopes, is_token = Array("f32", (heads,), high=0.1), Array("u8", (sequences, length), high=8)
    return Launch(
        (n,),
        [
            out("f16", n),
            Array("f16", (n,), low=-8, high=8),
            slopes,
            is_token,
            *scalars("f32", 0.125),
        ],
    )


def fft_shift(nz: int, ny: int, nx: int) -> Launch:
    return Launch((nz * ny * nx,), [out("f32", nz, ny, nx, 2), given("f32", nz, ny, nx, 2)])


def adaptive_pool(planes: int, height: int, width: int, ny: int, nx: int) -> Launch:
    return Launch(
        (nx, ny, planes), [out("f32", planes, ny, nx), given("f32", planes, height, width)]
    )


def pool_gradient(planes: int, ny: int, nx: int) -> Launch:
    pooled = planes, (ny - 1) // 2, (nx - 1) // 2
    arrays = out("f32", planes, ny, nx), given("f32", *pooled), Array("u8", pooled, high=9)
    return Launch((planes * ny * nx,), arrays)


def radial_spectrum(ny: int, nx: int, shells: int) -> Launch:
    modes = Array("f64", (ny, nx, 2), low=-8, high=9, whole=True)
    return Launch((nx, ny), [Array("f64", (shells,), "inout", high=0), modes])


def zonal_sums(nz: int, ny: int, nx: int) -> Launch:
    totals = [Array(element, (nz, ny), "inout", high=0) for element in ("f64", "i32")]
    tracer = Array("f64", (nz, ny, nx), high=30, whole=True)
    return Launch((nx, ny, nz), columns(*totals, tracer, Array("i32", (ny, nx), high=nz + 1)))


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


def face_normals(n: int, band: int = 1024) -> Launch:
    """Faces with close numbers have close vertices, as in a mesh that was sorted for locality."""
    corners = [Array("i32", (n,), high=band, slope=1)] * 3
    return Launch((n,), [out("f32", n, 3), out("f32", n), given("f32", n + band, 3), *corners])


def block_rows(nodes: int) -> Launch:
    """A node has 15 blocks on average, in random columns."""
    n, entries = 3 * nodes, 15 * (nodes + 1)
    pattern = Array("i32", (nodes + 1,), high=8, slope=15), Array("i32", (entries,), high=nodes)
    matrix = *pattern, given("f64", entries, 3, 3)
    return Launch((n,), [out("f64", n), given("f64", n), *matrix, given("f64", n)])


def layer_norm(rows: int, width: int) -> Launch:
    arrays = out("f16", rows, width), given("f16", rows, width), *[given("f32", width)] * 2
    return Launch((256 * rows,), arrays, fixed_block=(256, 1, 1))


def shared_sobel(ny: int, nx: int) -> Launch:
    """A dim image, so that few results saturate."""
    images = out("u8", ny, nx), Array("u8", (ny, nx), high=96)
    return Launch((nx, ny), images, fixed_block=(16, 16, 1))


case = partial(Case, folder=Path(__file__).parent)

CASES = [
    case("gray_scott", gray_scott, PLANE),
    case("hyperdiffusion", hyperdiffusion, LEVELS),
    case("vorticity", vorticity, SMALL_CUBE),
    case("momentum", momentum, PLANE),
    case("warm_rain", warm_rain, LEVELS),
    case("mhd_primitives", mhd_primitives, PARTICLES),
    case("demosaic", demosaic, IMAGE),
    case("tone_map", tone_map, PLANE),
    case("attention_bias", attention_bias, [(8, 16, 1024), (7, 15, 1021), (2, 4, 64), (2, 3, 19)]),
    case("fft_shift", fft_shift, CUBE),
    case(
        "adaptive_pool",
        adaptive_pool,
        [
            (4096, 160, 160, 64, 64),
            (4093, 151, 173, 57, 61),
            (16, 80, 80, 32, 32),
            (3, 29, 83, 11, 37),
        ],
    ),
    case(
        "pool_gradient",
        pool_gradient,
        [(8192, 112, 112), (8191, 111, 113), (32, 32, 32), (3, 14, 37)],
    ),
    case(
        "radial_spectrum", radial_spectrum, [(ny, nx, nx // 2) for ny, nx in SMALL_PLANE], "atomic"
    ),
    case("zonal_sums", zonal_sums, [(32, 1024, 1024), (31, 1021, 1027), *LEVELS[2:]], "atomic"),
    case("block_jacobi", block_jacobi, [(1 << 18, 24), (250_007, 23), (512, 16), (53, 7)]),
    case("covariance", covariance, [(4096, 2048), (4093, 2003), (64, 128), (19, 71)]),
    case("sph_density", sph_density, [(49_152,), (48_017,), (256,), (301,)]),
    case(
        "kernel_regression",
        kernel_regression,
        [(1 << 17, 2048, 8), (130_003, 2039, 7), (4096, 32, 4), (301, 37, 5)],
    ),
    case("face_normals", face_normals, PARTICLES),
    case("block_rows", block_rows, [(1 << 19,), (500_009,), (1024,), (101,)]),
    case("layer_norm", layer_norm, [(32768, 4096), (32003, 4093), (64, 512), (5, 301)]),
    case("shared_sobel", shared_sobel, IMAGE),
]
