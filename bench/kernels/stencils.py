"""The launches of the stencils."""

from harness.case import Array, Case, Launch

from .shapes import (
    CUBE,
    IMAGE,
    LEVELS,
    PLANE,
    SMALL_CUBE,
    SMALL_PLANE,
    columns,
    given,
    out,
    scalars,
    updated,
)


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


def biharmonic(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("f32", ny, nx), given("f32", ny + 4, nx + 4)])


def box27(*shape: int) -> Launch:
    return Launch(shape[::-1], columns(out("f32", *shape), given("f32", *shape)))


def yee(ny: int, nx: int) -> Launch:
    fields = updated("f32", ny - 1, nx), updated("f32", ny, nx - 1), given("f32", ny, nx)
    return Launch((nx, ny), [*fields, *scalars("f32", 0.25)])


def life(ny: int, nx: int) -> Launch:
    return Launch((nx, ny), [out("u8", ny, nx), Array("u8", (ny, nx), high=2)])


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


CASES = [
    Case("jacobi", jacobi, PLANE),
    Case("wave", wave, CUBE),
    Case("stokes", stokes, SMALL_CUBE),
    Case("upwind", upwind, PLANE),
    Case("biharmonic", biharmonic, PLANE),
    Case("box27", box27, CUBE),
    Case("yee", yee, PLANE),
    Case("life", life, IMAGE),
    Case("shallow_water", shallow_water, PLANE),
    Case("weno", weno, PLANE),
    Case("elastic", elastic, SMALL_CUBE),
    Case("red_black", red_black, CUBE),
    Case("boltzmann", boltzmann, SMALL_PLANE),
    Case("gray_scott", gray_scott, PLANE),
    Case("hyperdiffusion", hyperdiffusion, LEVELS),
    Case("vorticity", vorticity, SMALL_CUBE),
    Case("momentum", momentum, PLANE),
]
