"""The launches of the kernels on images and tensors: element by element, permuted or pooled."""

import math

from harness.case import Array, Case, Launch

from .shapes import (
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


def blur(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), given("u8", ny, nx)])


def gray(ny: int, nx: int, channels: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), given("u8", ny, nx, channels)])


def premultiply(n: int) -> Launch:
    return Launch((n,), [out("u8", n, 4), given("u8", n, 4)])


def nv12_to_rgb(ny: int, nx: int) -> Launch:
    chroma = given("u8", (ny + 1) // 2, (nx + 1) // 2, 2)
    return Launch((nx, ny), [out("u8", ny, nx, 3), given("u8", ny, nx), chroma])


def resize(ny: int, nx: int, height: int, width: int) -> Launch:
    return Launch(
        (nx, ny), [out("f16", 3, ny, nx), given("u8", height, width, 3), *scalars("f32", 1.25)]
    )


def adam(n: int) -> Launch:
    return Launch(
        (n,), [*[updated("f32", n)] * 3, given("f32", n), *scalars("f32", 0.01, 0.9, 0.99)]
    )


def boris(n: int) -> Launch:
    arrays = [updated("f64", n)] * 6 + [given("f64", n)] * 3
    return Launch((n,), [*arrays, *scalars("f64", 0.005, 0.1, 0.01)])


def channel_norm(images: int, channels: int) -> Launch:
    pixels = (channels // 4 + 1) ** 2 if channels % 2 else (channels // 4) ** 2
    n = images * channels * pixels
    factors = given("f32", channels), Array("f32", (channels,), low=-0.5, high=0.5)
    return Launch((n,), [out("f16", n), given("f16", n), *factors, *scalars("i32", pixels)])


def rotary(tokens: int, heads: int, pairs: int) -> Launch:
    shape, table = (tokens, heads, 2 * pairs), Array("f32", (tokens, pairs), low=-1)
    return Launch((math.prod(shape),), [out("f16", *shape), given("f16", *shape), table, table])


def permute(nz: int, ny: int, nx: int) -> Launch:
    return Launch((nz * ny * nx,), [out("f32", nz, ny, nx), given("f32", nx, nz, ny)])


def swap_heads(nz: int, ny: int, nx: int) -> Launch:
    return Launch((nz * ny * nx,), [out("f16", nz, ny, nx), given("f16", ny, nz, nx)])


def pixel_shuffle(channels: int, height: int, width: int) -> Launch:
    n = channels * height * width
    return Launch(
        (n,), [out("f32", n), given("f32", n), *scalars("i32", 2, height // 2, width // 2)]
    )


def max_pool(planes: int, height: int, width: int) -> Launch:
    pooled = planes, height // 2, width // 2
    return Launch(pooled[::-1], [out("f32", *pooled), given("f32", planes, height, width)])


def mean_pool(ny: int, nx: int) -> Launch:
    return Launch(
        (nx, ny), [out("f32", ny, nx), given("f32", 2 * ny + 1, 2 * nx + 1), *scalars("i32", 3, 2)]
    )


def padded_pool(images: int, height: int, width: int, channels: int) -> Launch:
    pooled = out("f16", images, (height + 1) // 2, (width + 1) // 2, channels)
    return Launch((pooled.count,), [pooled, given("f16", images, height, width, channels)])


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


CASES = [
    Case("blur_u8", blur, IMAGE),
    Case("gray", gray, [(*shape, 3) for shape in IMAGE]),
    Case("premultiply", premultiply, SHORT_LINE),
    Case("nv12_to_rgb", nv12_to_rgb, IMAGE),
    Case(
        "resize", resize, [(ny, nx, math.ceil(1.25 * ny), math.ceil(1.25 * nx)) for ny, nx in PLANE]
    ),
    Case("adam", adam, SHORT_LINE),
    Case("boris", boris, PARTICLES),
    Case("channel_norm", channel_norm, [(128, 256), (127, 251), (2, 64), (3, 19)]),
    Case("rotary", rotary, [(32768, 32, 64), (32003, 31, 63), (64, 8, 32), (13, 5, 19)]),
    Case("permute", permute, CUBE),
    Case("swap_heads", swap_heads, [(32, 32768, 128), (31, 32003, 127), (8, 64, 64), (5, 13, 37)]),
    Case(
        "pixel_shuffle",
        pixel_shuffle,
        [(32, 2048, 2048), (31, 2042, 2054), (8, 64, 64), (3, 26, 38)],
    ),
    Case("max_pool", max_pool, CUBE),
    Case("mean_pool", mean_pool, [(4096, 8192), (4093, 8003), *PLANE[2:]]),
    Case(
        "padded_pool",
        padded_pool,
        [(256, 112, 112, 64), (251, 111, 113, 67), (2, 32, 32, 64), (3, 9, 14, 19)],
    ),
    Case("warm_rain", warm_rain, LEVELS),
    Case("mhd_primitives", mhd_primitives, PARTICLES),
    Case("demosaic", demosaic, IMAGE),
    Case("tone_map", tone_map, PLANE),
    Case("attention_bias", attention_bias, [(8, 16, 1024), (7, 15, 1021), (2, 4, 64), (2, 3, 19)]),
    Case("fft_shift", fft_shift, CUBE),
    Case(
        "adaptive_pool",
        adaptive_pool,
        [
            (4096, 160, 160, 64, 64),
            (4093, 151, 173, 57, 61),
            (16, 80, 80, 32, 32),
            (3, 29, 83, 11, 37),
        ],
    ),
    Case(
        "pool_gradient",
        pool_gradient,
        [(8192, 112, 112), (8191, 111, 113), (32, 32, 32), (3, 14, 37)],
    ),
]
