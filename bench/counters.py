#!/usr/bin/env python3
"""Prints Nsight Compute's counters for kopt's entry in each row. It takes run.py's options."""

import csv
import io
import os
import sys

from harness import build
from harness.machine import Gpu
from harness.measure import TUNED, Trial
from run import build_rows, labels_for, parse_options

PEAK = ".avg.pct_of_peak_sustained_elapsed"
COUNTERS = {
    "us": "gpu__time_duration.sum",
    "DRAM %": "dram__throughput" + PEAK,
    "L2 %": "lts__throughput" + PEAK,
    "L1 %": "l1tex__throughput" + PEAK,
    "issue %": "sm__inst_issued" + PEAK,
    "ALU %": "sm__inst_executed_pipe_alu" + PEAK,
    "warps %": "sm__warps_active" + PEAK,
    "lanes": "smsp__thread_inst_executed_per_inst_executed.ratio",
    "DRAM MB": "dram__bytes.sum",
    "L2 MB": "l1tex__m_xbar2l1tex_read_bytes.sum",
    "registers": "launch__registers_per_thread",
}
UNITS = {"us": 1e3, "DRAM MB": 1e6, "L2 MB": 1e6}
UNDER_PROFILER = "KOPT_BENCH_PROFILED"


def main() -> None:
    options = parse_options()
    options.peers = []
    if UNDER_PROFILER in os.environ:
        machine = Gpu()
        for row in build_rows(options, machine.arch):
            trial = Trial(machine, row.job)
            for label in labels_for(row.job, options)[1:]:
                machine.kopt(row.binaries[label], row.job, trial.pointers, None)()
            trial.close()
        return
    build.build_shim()
    os.environ[UNDER_PROFILER] = "1"
    profiler = ["ncu", "--clock-control=none", "--kernel-name=regex:__v", "--print-units=base"]
    profiler += ["--csv", "--page=raw", f"--metrics={','.join(COUNTERS.values())}"]
    log = build.run(*profiler, sys.executable, *sys.argv).stdout
    launches = list(csv.DictReader(io.StringIO(log[log.index('"ID"') :])))[1:]  # after the units
    names = [
        f"{job.case.name}, {job.size_class}{label.removeprefix(TUNED)}"
        for job in options.jobs
        for label in labels_for(job, options)[1:]
    ]
    print(f"| Row | {' | '.join(COUNTERS)} |\n|---|{'--:|' * len(COUNTERS)}")
    for name, launch in zip(names, launches, strict=True):
        cells = [
            f"{float(launch[counter].replace(',', '')) / UNITS.get(title, 1):.0f}"
            for title, counter in COUNTERS.items()
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    try:
        main()
    except build.BenchError as error:
        sys.exit(f"error: {error}")
