"""The launches of the headline kernels, and of the `annotated` and `struct` groups."""

from functools import partial

from harness.case import ROOT, Case, Launch, Table

from .shapes import CUBE, LINE, PLANE, SHORT_LINE, columns, given, out, scalars

POINT, MARCH = (ROOT / "examples" / "heat3d" / name for name in ("point.mlir", "march.mlir"))
PHYSICS = 0.5, 0.25, 0.75, 1.25, 1.5


def elementwise(element: str, n: int) -> Launch:
    return Launch((n,), [out(element, n), given(element, n), given(element, n)])


def heat(element: str, *shape: int) -> Launch:
    fields = out(element, *shape), given(element, *shape), given(element, *shape)
    return Launch(shape[::-1], [*fields, *scalars(element, *PHYSICS)])


def broadcast(nz: int, ny: int, nx: int) -> Launch:
    inputs = given("f32", nz, ny, nx), given("f32", nz, nx), given("f32", ny)
    return Launch((nz * ny * nx,), [out("f32", nz, ny, nx), *inputs])


def convolution(ny: int, nx: int, k: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny, nx), given("f32", k, k)])


def transpose(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", nx, ny)])


def matmul(ny: int, nx: int, nk: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny, nk), given("f32", nk, nx)])


def march(element: str, *shape: int) -> Launch:
    fields = columns(out(element, *shape), given(element, *shape), given(element, *shape))
    return Launch((shape[2], shape[1]), [*fields, *scalars(element, *PHYSICS)])


def store_constant(*shape: int) -> Launch:
    nz, ny, nx = shape
    # The threads reach the last row and column, so that the result does not depend on the block.
    return Launch((nx + 1, ny + 2, nz), columns(out("f64", *shape), out("f64", *shape)))


def model(n: int) -> Launch:
    return Launch(
        (n,), [out("f32", n), given("f32", n), Table(tuple(1 + i / 64 for i in range(256)))]
    )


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
]
