#!/usr/bin/python3
"""Runs random kernels through kopt, and compares every bit with a reference in NumPy.

docs/testing-the-optimiser.md is the manual.
"""

import argparse
import math
import os
import shlex
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import firings
from checks import EXACT, Setting, check_in_parts, write_failure
from dice import Dice
from kernels import Kernel
from launches import Launch
from machine import RejectedError
from program import program_text

LAUNCHES, ATTEMPTS = 4, 10  # for each kernel
# kopt's cost model meets the idle and large launches; the small ones get a forced tile.
SCALES = {"small": 66, "idle": 33, "large": 1}
TILES = [
    *((x, 1, 1) for x in (1, 1, 2, 4, 4, 4, 4, 8, 16, 3, 5)),
    *((1, 2, 1), (1, 4, 1), (2, 2, 1), (4, 2, 1), (4, 4, 1), (4, 4, 1), (8, 2, 1), (3, 2, 1)),
    *((1, 1, 4), (2, 2, 2), (4, 1, 2), (4, 2, 2), (1, 2, 2)),
]
# The other choices that may replace the cost model's, each with its share of the batches.
CHOICES = {
    "--band": (0.7, [1, 2, 3]),
    "--repeats": (0.25, [2]),
    "--turns": (0.2, [2, 3, 4, 8]),
    "--threads": (0.2, ["32,1,1", "64,2,1", "8,4,2", "16,2,1", "96,1,1"]),
}


@dataclass
class Tally:
    totals: Counter = field(default_factory=Counter)
    firings: Counter = field(default_factory=Counter)  # the kernels for which each fired
    failures: list = field(default_factory=list)


def launches_of(options, seed, tally):
    dice = Dice(seed)
    kernel, launches = Kernel(f"k{seed}", dice), []
    scale = dice.weighted(SCALES | dict(kernel.idiom.scales if kernel.idiom else ()))
    for attempt in range(ATTEMPTS):
        if scale == "large" and (launches[1:] or attempt > 2):
            scale = "idle"
        earlier = dice.pick(launches[0], launches[-1]) if launches else None
        try:
            launches.append(Launch(kernel, dice, earlier, scale, options.far_gib << 30))
        except RejectedError as reason:
            tally.totals[f"launches rejected: {reason}"] += 1
        if len(launches) == LAUNCHES:
            break
    return launches


def settings_for(options, dice, is_forced):
    """The first is the one that counts. Slower checks are added to a share of the batches."""

    def sometimes(share):
        return options.thorough or dice.chance(share)

    flags = ["-O3"]
    if is_forced:
        flags = ["--tile={},{},{}".format(*dice.choice(TILES))]
        for name, (share, values) in CHOICES.items():
            flags += [f"{name}={dice.choice(values)}"] * dice.chance(share)
    common = ["--quick-jit"] * (not sometimes(options.optimised)) + options.flags
    checking = ["--verify-each"] * sometimes(0.04) + [options.watching] * sometimes(0.04)
    settings = [[*flags, EXACT, *common, *checking, "--decisions"]]
    settings += [["-O0", EXACT, *common]] * sometimes(0.02) + [[*flags, *common]] * sometimes(0.02)
    return [Setting(options.command, flags) for flags in settings]


def test_kernels(options, settings, groups, tally):
    """Each group is the launches of one kernel."""
    every = [launch for launches in groups for launch in launches]
    tally.totals["kernels"] += len(groups)
    for setting in settings:
        for part, problem, messages, text in check_in_parts(setting, groups):
            if problem:
                tally.failures.append(write_failure(setting, part, options.failures))
            elif setting is settings[0]:
                tally.firings.update(name for name, _ in firings.firings_in(messages, text))
        tally.totals["launches compared"] += len(every)
        tally.totals.update({f"kernels run {how}": len(groups) for how in setting.describe()})


def trials_of(options, seeds, tally):
    """Gives the settings and groups for the cost model, and those for a forced tile."""
    groups = [launches for seed in seeds if (launches := launches_of(options, seed, tally))]
    for is_forced in (False, True):
        alike = [launches for launches in groups if (launches[0].scale == "small") == is_forced]
        if alike:
            yield settings_for(options, Dice(f"{seeds.start} {is_forced}"), is_forced), alike


def test_batch(options, seeds):
    tally = Tally()
    if time.monotonic() < options.deadline:
        for settings, groups in trials_of(options, seeds, tally):
            test_kernels(options, settings, groups, tally)
    return tally


def option_parser(description):
    built = Path(__file__).resolve().parents[2] / "build/bin/kopt"
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--first", type=int, default=0, help="the first seed; each seed is one kernel")
    add("--count", type=int, default=100, help="how many seeds")
    add("--batch", type=int, default=25, help="seeds that share two processes and their flags")
    add("--thorough", action="store_true", help="make the slower checks in every batch")
    add("--optimised", type=float, default=0.1, help="the share that runs without --quick-jit")
    add("--device", choices=["cpu", "cuda"], default="cpu")
    add("--far-gib", type=int, default=8, help="the farthest offset, which a GPU must hold")
    add("--kopt", default=str(built), help="the driver to test")
    add("--flags", type=shlex.split, default=[], help="more flags for it")
    add("--wrapper", type=shlex.split, default=[], help="a command to run it under")
    return parser


def prepare(parser, options):
    for program in [options.kopt, *options.wrapper[:1]]:
        if not shutil.which(program):
            parser.error(f"there is no {program}")
    options.command = [*options.wrapper, options.kopt, "run", f"--device={options.device}"]
    options.watching = firings.watching_flag(options.kopt)


def batches_of(options):
    seeds = range(options.first, options.first + options.count)
    return [seeds[at : at + options.batch] for at in range(0, len(seeds), options.batch)]


def main():
    parser, total = option_parser(__doc__), Tally()
    add = parser.add_argument
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="processes at a time")
    add("--seconds", type=float, default=math.inf, help="start no batch after this long")
    add("--failures", type=Path, default=Path("build/failures"), help="where failing programs go")
    add("--print", action="store_true", help="only print the first program")
    options = parser.parse_args()
    options.deadline = time.monotonic() + options.seconds
    if options.print:
        print(program_text(launches_of(options, options.first, total)), end="")
        return 0
    prepare(parser, options)
    with ProcessPoolExecutor(options.jobs) as pool:
        for tally in pool.map(partial(test_batch, options), batches_of(options)):
            total.totals.update(tally.totals)
            total.firings.update(tally.firings)
            total.failures += tally.failures
            for failure in tally.failures:
                print(failure, flush=True)
    print("Kernels in which each optimisation fired:")
    for name in firings.NAMES:
        print(f"{total.firings[name]:8} {name}")
    print("In all:")
    for name, count in [*sorted(total.totals.items()), ("failures", len(total.failures))]:
        print(f"{count:8} {name}")
    return 1 if total.failures else 0


if __name__ == "__main__":
    sys.exit(main())
