#!/usr/bin/python3
"""Drops each kind of guard in turn, and counts the kernels until one of them fails.

docs/testing-the-optimiser.md is the manual.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

from checks import check_in_parts
from fuzz import Tally, batches_of, option_parser, prepare, trials_of

# What Inputs/drop_guards.c matches with each guard.
KINDS = {
    "disjoint": r"^disjoint",
    "aligned": r"^array % ",
    "aligned-rows": r"stride.* % [0-9]+ == ",
    "divisible-size": r"(size|scalar).* % [0-9]+ == ",
    "divisible-grid": r"^[^a]*grid.* % .* == ",
    "equal-sizes": r"size. == array",
    "equal-strides": r"stride. == array",
    "constant-stride": r"stride. == [0-9]",
    "constant-size": r"^[^%]*(size|scalar)[^%]* == [0-9]+$",
    "constant-block": r"^block\.. == ",
    "unused-axis": r"^[^%]*grid[^%]* == 1$",
    "32-bit-reach": r"\.reach <= ",
    "no-wrap-32": r"(scalar|size|stride).* <= 2130706432$",
    "no-wrap-64": r" <= 9223372036837998591$",
    "no-wrap-narrow": r"^[^.]*(scalar|array\.size|grid).* <= ([0-9]{1,3}|32[0-9]{3})$",
    "not-negative": r"[^1] >= 0$",
    "non-zero-divisor": r" - [0-9]+ >= 0$",
    "turns-apart": r" <= abs\(",
    "table-start": r"^array\.low == array",
    "table-size": r"^array\.high - array <= ",
    "uncut-grid": r" <= 65535$",
}
TIME_LIMIT = 30  # seconds. A hang is no catch, since a busy machine looks the same.


def first_catch(options, kind):
    """Gives the first seed that fails only with the fault, and how it fails; or None."""
    for seeds in batches_of(options):
        catches = []
        for (sound, *_), groups in trials_of(options, seeds, Tally()):
            command = ["env", f"DROPPED_GUARDS={KINDS[kind]}", *sound.command]
            flags = [*sound.flags, f"--load-pass-plugin={options.plugin}"]
            planted = replace(sound, command=command, flags=flags, seconds=TIME_LIMIT)
            for launches, problem, *_ in check_in_parts(planted, groups):
                # With a pattern that matches nothing, the same run must pass.
                control = replace(planted, command=["env", "DROPPED_GUARDS=^$", *sound.command])
                if problem and "no end" not in problem and not control.check(launches)[0]:
                    catches.append((int(launches[0].kernel.name[1:]), problem))
        if catches:
            return min(catches)
    return None


def main():
    parser = option_parser(__doc__)
    parser.set_defaults(count=5000)
    parser.add_argument("plugin", help="Inputs/drop_guards.c, built")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind")
    options = parser.parse_args()
    prepare(parser, options)
    kinds, missed = options.kind or KINDS, False
    with ProcessPoolExecutor(options.jobs) as pool:
        for kind, catch in zip(kinds, pool.map(partial(first_catch, options), kinds), strict=True):
            outcome = f"NOT CAUGHT in {options.count} kernels"
            if catch:
                outcome = f"caught by kernel {catch[0] - options.first + 1}: {catch[1]}"
            print(f"{kind}: {outcome}", flush=True)
            missed |= not catch
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
