"""The tables, the JSON results and the chart."""

import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from .case import SIZE_CLASSES
from .measure import ANNOTATED, CLANG, NAMED, PLAIN, STOCK, TORCH, TUNED, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes  # type: ignore[import-not-found, unused-ignore]

MOST_BARS_IN_COLUMN = 40
TITLES = {
    PLAIN: "nvcc plain",
    ANNOTATED: "nvcc annotated",
    STOCK: "stock MLIR",
    TORCH: "torch.compile",
}


def markdown(header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """A table, without the columns that are empty."""
    columns = [column for column in zip(header, *lines, strict=True) if any(column[1:])]
    padded = []
    for column in columns:
        width = max(map(len, column))
        padded.append([cell.ljust(width) for cell in (column[0], "-" * width, *column[1:])])
    return "".join(f"|{'|'.join(line)}|\n" for line in zip(*padded, strict=True))


def time_cell(row: Row, label: str) -> str:
    result = row.results.get(label)
    if not result:
        return ""
    if result.problem:
        return "FAILED"
    return f"{result.ms * 1000:.{2 if result.ms < 0.1 else 0}f}" if result.ms else "ok"


def gain(row: Row, peer: str, label: str = TUNED) -> float | None:
    theirs, ours = row.ms(peer), row.ms(label)
    return theirs / ours if theirs and ours else None


def gain_cell(row: Row, peer: str, label: str = TUNED) -> str:
    ratio = gain(row, peer, label)
    return f"{ratio:.2f}" if ratio else ""


def share_cell(row: Row, label: str, bandwidth: float | None) -> str:
    ms = row.ms(label)
    if not ms or not bandwidth or row.job.size_class == "small":
        return ""
    return f"{row.job.launch.bytes_moved / ms / 1e6 / bandwidth:.0%}"


def resource_cell(resources: tuple[int, int] | None) -> str:
    if not resources:
        return ""
    return f"{resources[0]}+{resources[1]}B" if resources[1] else str(resources[0])


def entry_cell(row: Row, label: str) -> str:
    result = row.results.get(label)
    if not result or not result.detail:
        return ""
    entry = result.detail.removeprefix(row.job.kernel).lstrip("_") or NAMED
    return f"{entry} {resource_cell(result.resources)}"


def times_table(rows: Sequence[Row], bandwidth: float | None) -> str:
    labels = [*TITLES, CLANG, NAMED, TUNED]
    header = ["kernel", *labels, "x plain", "x annot.", "of copy", "entry, regs"]
    lines = [
        [
            row.job.case.name,
            *(time_cell(row, label) for label in labels),
            *(gain_cell(row, peer) for peer in (PLAIN, ANNOTATED)),
            share_cell(row, TUNED, bandwidth),
            entry_cell(row, TUNED),
        ]
        for row in rows
    ]
    return markdown(header, lines)


def trials_table(rows: Sequence[Row], bandwidth: float | None) -> str:
    lines = []
    for row in rows:
        labels = [label for label in row.results if label.startswith(TUNED)]
        for label in sorted(labels, key=lambda label: row.ms(label) or float("inf")):
            cells = time_cell(row, label), gain_cell(row, PLAIN, label)
            name = f"{row.job.case.name} {row.job.size_class}"
            flags = label.removeprefix(TUNED).strip() or "default"
            if len(labels) > 1:
                share = share_cell(row, label, bandwidth)
                lines.append([name, flags, *cells, share, entry_cell(row, label)])
    return markdown(["kernel", "flags", "kopt", "x plain", "of copy", "entry, regs"], lines)


def means_table(rows: Sequence[Row]) -> str:
    counted = [row for row in rows if row.job.case.group in ("headline", "plain")]
    sets = {
        "headline": (TUNED, [row for row in counted if row.job.case.group == "headline"]),
        "suite": (TUNED, counted),
        "held out": (TUNED, [row for row in counted if row.job.case.held_out]),
        "suite, through clang": (CLANG, counted),
    }
    lines = []
    for name, (label, members) in sets.items():
        for size in SIZE_CLASSES:
            sized = [row for row in members if row.job.size_class == size]
            gains = [[g for row in sized if (g := gain(row, peer, label))] for peer in TITLES]
            if gains[0]:
                means = [
                    f"{statistics.geometric_mean(g):.2f} ({len(g)})" if g else "" for g in gains
                ]
                lines.append([name, size, *means, f"{min(gains[0]):.2f}"])
    return markdown(["kernels", "size", *TITLES.values(), "worst x plain"], lines)


def untidy_table(rows: Sequence[Row]) -> str:
    times = {(row.job.case.name, row.job.size_class): row.ms(TUNED) for row in rows}
    lines = []
    for row in rows:
        untidy, tidy = row.ms(TUNED), times.get((row.job.case.tidy or "", row.job.size_class))
        if untidy and tidy:
            lines.append([row.job.case.name, row.job.size_class, f"{untidy / tidy:.2f}"])
    return markdown(["kernel", "size", "time over the tidy kernel's"], lines)


def registers_table(rows: Sequence[Row]) -> str:
    lines: list[list[str]] = []
    for row in {row.job.case.name: row for row in reversed(rows)}.values():
        used = {label: code.resources.get(code.entry) for label, code in row.binaries.items()}
        entries = row.binaries[TUNED].resources if TUNED in row.binaries else {}
        others = [
            f"{name.rpartition('__')[2]} {resource_cell(resources)}"
            for name, resources in sorted(entries.items())
            if "__" in name
        ]
        cells = [resource_cell(used.get(label)) for label in (PLAIN, ANNOTATED, STOCK, TUNED)]
        lines.insert(0, [row.job.case.name, *cells, ", ".join(others)])
    return markdown(["kernel", PLAIN, ANNOTATED, STOCK, NAMED, "variants"], lines)


def problems(rows: Sequence[Row]) -> str:
    return "".join(
        f"- {row.job.case.name} {row.job.size_class}, {label}: {result.problem.strip()}\n"
        for row in rows
        for label, result in row.results.items()
        if result.problem
    )


def summary(rows: Sequence[Row], device: str, bandwidth: float | None) -> str:
    sections = {}
    for size in SIZE_CLASSES:
        title = f"{size.capitalize()} sizes" + (" (microseconds)" if bandwidth else "")
        sections[title] = times_table([r for r in rows if r.job.size_class == size], bandwidth)
    sections["Flags tried"] = trials_table(rows, bandwidth)
    sections["Untidy forms"] = untidy_table(rows)
    sections["Geometric mean of kopt's gain (over so many kernels)"] = means_table(rows)
    sections["Problems"] = problems(rows)
    heading = f"# {device}" + (f": a copy moves {bandwidth:.0f} GB/s" if bandwidth else "")
    return heading + "\n" + "".join(f"\n## {t}\n\n{text}" for t, text in sections.items() if text)


def write_json(path: Path, rows: Sequence[Row], device: str, bandwidth: float | None) -> None:
    records = [
        {
            "kernel": row.job.case.name,
            "group": row.job.case.group,
            "held_out": row.job.case.held_out,
            "size_class": row.job.size_class,
            "sizes": row.job.sizes,
            "bytes": row.job.launch.bytes_moved,
            "results": {label: asdict(result) for label, result in row.results.items()},
        }
        for row in rows
    ]
    path.write_text(
        json.dumps({"device": device, "copy_gb_s": bandwidth, "rows": records}, indent=1)
    )


def draw_column(axes: "Axes", rows: Sequence[Row], height: int) -> None:
    gains = [gain(row, PLAIN) or 1 for row in rows]
    names = [f"{row.job.case.name}  {g:.2f}x" for row, g in zip(rows, gains, strict=True)]
    axes.barh(names, [g - 1 for g in gains], left=1, color="#6baed6", label="kopt")
    for peer, marker, colour in (
        (ANNOTATED, "o", "#222"),
        (TORCH, "D", "#e6550d"),
        (STOCK, "x", "#777"),
    ):
        points = [(g, y) for y, row in enumerate(rows) if (g := gain(row, PLAIN, peer))]
        if points:
            xs, ys = zip(*points, strict=True)
            axes.scatter(xs, ys, s=16, marker=marker, color=colour, label=TITLES[peer], zorder=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set(xlim=(0.5, max(2.0, 1.1 * gains[0])), ylim=(height - 0.3, -0.7))


def draw_chart(path: Path, rows: Sequence[Row], device: str) -> None:
    """Each contender's speed over nvcc plain's, at the first size that was run."""
    shown = [r for r in rows if r.job.size_class == rows[0].job.size_class and gain(r, PLAIN)]
    if not shown:
        return
    from matplotlib.figure import Figure  # type: ignore[import-not-found, unused-ignore]

    shown.sort(key=lambda row: -(gain(row, PLAIN) or 0))
    count = math.ceil(len(shown) / MOST_BARS_IN_COLUMN)
    height = math.ceil(len(shown) / count)
    figure = Figure(figsize=(2 + 4 * count, 1.4 + 0.22 * height), layout="constrained")
    columns = figure.subplots(1, count, squeeze=False)[0]
    for number, axes in enumerate(columns):
        draw_column(axes, shown[number * height : (number + 1) * height], height)
    columns[0].legend(loc="lower right")
    figure.suptitle(f"Speed over nvcc plain: {device}")
    figure.savefig(path, dpi=110)
