#!/usr/bin/python3
"""Drops each kind of guard in turn, and counts the kernels until one of them fails.

docs/testing-the-optimiser.md is the manual.
"""

import sys

from checks import Setting, check_in_parts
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
    "not-negative": r"(scalar|\+ [0-9]+) >= 0$",
    "non-zero-divisor": r" - [0-9]+ >= 0$",
    "turns-apart": r" <= abs\(",
    "grid-covers": r" >= 1 && .* >= ",
    "strides": r"^ceildiv\([^%g]*, [0-9]+\) == [0-9]+$",
    "no-edge-tile": r"grid.* >= 0$",
    "table-start": r"^array\.low == array",
    "table-size": r"^array\.high - array <= ",
}
TIME_LIMIT = 30  # seconds. A hang is no catch, since a busy machine looks the same.


def without(options, setting, kinds):
    pattern = "|".join(KINDS[kind] for kind in kinds) or "^$"
    command = ["env", f"DROPPED_GUARDS={pattern}", *setting.command]
    return Setting(command, [*setting.flags, f"--load-pass-plugin={options.plugin}"], TIME_LIMIT)


def catches_in(options, seeds, kinds):
    """Drops all kinds at once to find suspects, and then tries each kind alone on those."""
    for (setting, *_), groups in trials_of(options, seeds, Tally()):
        for launches, problem, *_ in check_in_parts(without(options, setting, kinds), groups):
            if not problem:
                continue
            if problem := without(options, setting, []).check(launches)[0]:
                print(f"{launches[0].kernel.name} fails with all guards: {problem}", flush=True)
                continue
            for kind in kinds:
                problem = without(options, setting, [kind]).check(launches)[0]
                if problem and "no end" not in problem:
                    yield int(launches[-1].kernel.name[1:]), kind, problem


def main():
    parser = option_parser(__doc__)
    parser.set_defaults(count=5000, batch=10)
    parser.add_argument("plugin", help="Inputs/drop_guards.c, built")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind")
    options = parser.parse_args()
    prepare(parser, options)
    left = list(options.kind or KINDS)
    for seeds in batches_of(options):
        if not left:
            break
        for seed, kind, problem in sorted(catches_in(options, seeds, left)):
            if kind in left:
                print(f"{kind}: caught by kernel {seed - options.first + 1}: {problem}", flush=True)
                left.remove(kind)
    for kind in left:
        print(f"{kind}: NOT CAUGHT in {options.count} kernels")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
