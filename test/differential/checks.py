"""Runs launches through kopt, compares the digests, and cuts a failure down to a lit test."""

import re
import shlex
import subprocess
from dataclasses import dataclass, replace

from program import program_text

EXACT = "--fp-contract=off"  # the reference fuses no products
REPORTING = ("--decisions", "--mlir-print-ir-after")


@dataclass
class Setting:
    command: list
    flags: list
    seconds: int = 900  # for one process

    def describe(self):
        flags = " ".join(self.flags)
        kinds = {
            "by the cost model": "-O3" in flags and EXACT in flags,
            "with a forced tile": "--tile" in flags and EXACT in flags,
            "also at -O0": "-O0" in flags,
            "also with fusion": EXACT not in flags,
            "with --verify-each": "--verify-each" in flags,
            "watched": "--mlir-print-ir-after" in flags,
            "with the optimising JIT": "--decisions" in flags and "--quick-jit" not in flags,
        }
        return [kind for kind, holds in kinds.items() if holds]

    def run(self, text):
        """Gives the digests, the standard error, and what went wrong with the process, if any."""
        command = [*self.command, "-", *self.flags]
        try:
            done = subprocess.run(
                command, input=text, capture_output=True, text=True, timeout=self.seconds
            )
        except subprocess.TimeoutExpired:
            return [], "", f"no end after {self.seconds} s"
        digests = re.findall(r"^-?\d+$", done.stdout, re.MULTILINE)  # a wrapper may print too
        if not done.returncode:
            return digests, done.stderr, None
        errors = re.findall(r".*(?:error|Error|Invalid).*", done.stdout + done.stderr)
        return digests, done.stderr, f"exit status {done.returncode}: {' '.join(errors[:1])}"

    def expected_digests(self, launches):
        """Where kopt fuses, -O0 takes the reference's place."""
        if EXACT in self.flags:
            return [str(digest) for launch in launches for digest in launch.digests]
        return replace(self, flags=["-O0", "--quick-jit"]).run(program_text(launches))[0]

    def check(self, launches):
        """Gives what is wrong, if anything, kopt's standard error, and the program."""
        text = program_text(launches)
        digests, messages, problem = self.run(text)
        if not problem and digests != self.expected_digests(launches):
            problem = "wrong result"
        return problem, messages, text


def check_in_parts(setting, groups):
    """Halves the groups while that isolates a failure. Gives each part's launches and outcome."""
    launches = [launch for group in groups for launch in group]
    problem, *output = setting.check(launches)
    if problem and len(groups) > 1:
        halves = groups[: len(groups) // 2], groups[len(groups) // 2 :]
        parts = [part for half in halves for part in check_in_parts(setting, half)]
        if any(part[1] for part in parts):
            return parts
    return [(launches, problem, *output)]


def write_failure(setting, launches, folder):
    """Drops the launches that the failure does not need, and saves the rest as a lit test."""
    setting = replace(setting, flags=[x for x in setting.flags if not x.startswith(REPORTING)])
    kernel = launches[0].kernel
    for launch in launches[::-1] if launches[-1].kernel is kernel else []:
        fewer = [other for other in launches if other is not launch]
        if fewer and setting.check(fewer)[0]:
            launches = fewer
    problem, _, text = setting.check(launches)
    problem = problem or "a failure that comes and goes"
    path = folder / ("-".join([kernel.name, *re.findall(r"\w+", setting.flags[0])]) + ".mlir")
    lines = [f"// {problem}", f"// RUN: %run %s {' '.join(setting.flags)} | FileCheck %s"]
    checks = [f"// CHECK: {digest}" for digest in setting.expected_digests(launches)]
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*lines, text, *checks, ""]))
    command = shlex.join([*setting.command, str(path), *setting.flags])
    return f"FAILED: {problem}\n  {command} | FileCheck {shlex.quote(str(path))}"
