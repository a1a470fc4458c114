"""The launches of the gathers and sparse rows."""

from functools import partial
from pathlib import Path

from harness.case import Array, Case, Launch

from .shapes import PARTICLES, PLANE, SHORT_LINE, given, out


def gather(n: int, most_entries: int = 1 << 14) -> Launch:
    entries = min(n, most_entries)
    return Launch((n,), [out("f32", n), given("f32", entries), Array("i32", (n,), high=entries)])


def embedding(ny: int, nx: int) -> Launch:
    return Launch(
        (nx, ny), [out("f32", ny, nx), given("f32", ny, nx), Array("i32", (ny,), high=ny)]
    )


def grid_to_particles(n: int, ny: int, nx: int) -> Launch:
    positions = [Array("f32", (n,), high=cells - 1) for cells in (nx, ny)]
    return Launch((n,), [out("f32", n), *positions, given("f32", ny, nx)])


def sparse_rows(rows: int) -> Launch:
    """Rows have 32 entries on average, in random columns of a vector that fits the cache."""
    entries, length = 32 * (rows + 1), min(rows, 1 << 13)
    starts = Array("i32", (rows + 1,), high=16, slope=32)
    matrix = starts, Array("i32", (entries,), high=length), given("f32", entries)
    return Launch((rows,), [out("f32", rows), *matrix, given("f32", length)])


def padded_rows(width: int, rows: int) -> Launch:
    length = min(rows, 1 << 13)
    matrix = Array("i32", (width, rows), low=-length // 8, high=length), given("f32", width, rows)
    return Launch((rows,), [out("f32", rows), *matrix, given("f32", length)])


def neighbour_mean(ny: int, nx: int) -> Launch:
    """A node has 12 neighbours on average, anywhere in the graph."""
    graph = Array("i32", (ny + 1,), high=12, slope=12), Array("i32", (12 * (ny + 1),), high=ny)
    return Launch((nx, ny), [out("f32", ny, nx), *graph, given("f32", ny, nx)])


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


CASES = [
    Case("gather", gather, SHORT_LINE),
    Case(
        "gather_32mb",
        partial(gather, most_entries=1 << 23),
        SHORT_LINE,
        mlir=Path(__file__).with_name("gather.mlir"),
        kernel="gather",
        cuda="gather",
    ),
    Case("embedding", embedding, [(1 << 17, 512), (130_003, 509), *PLANE[2:]]),
    Case(
        "grid_to_particles",
        grid_to_particles,
        [(1 << 26, 1024, 1024), (60_000_011, 1021, 1027), (1 << 15, 64, 64), (1031, 13, 37)],
    ),
    Case("sparse_rows", sparse_rows, [(1 << 21,), (2_000_003,), (1024,), (301,)]),
    Case("padded_rows", padded_rows, [(16, 1 << 22), (15, 4_000_037), (8, 4096), (7, 301)]),
    Case("neighbour_mean", neighbour_mean, [(1 << 18, 256), (250_007, 253), (512, 64), (37, 71)]),
    Case("face_normals", face_normals, PARTICLES),
    Case("block_rows", block_rows, [(1 << 19,), (500_009,), (1024,), (101,)]),
]
