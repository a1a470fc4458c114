#!/usr/bin/python3
"""Gives the command inputs that nobody wrote. Each must end in a result or in a clear error.

  text      valid IR with other constants, operators, operands, types or lines, compiled to PTX
  bytecode  valid bytecode with damaged bytes, compiled to PTX
  passes    each pass alone, on each stage of each file

The same seed gives the same inputs. One that fails is left in the folder.
"""

import argparse
import itertools
import random
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
SOURCES = ["examples/**/*.mlir", "test/cases/*.mlir", "bench/kernels/*.mlir"]
BUG = re.compile(
    r"bug in kopt|cannot go on|out of stack|invalid IR|no pass says why|Sanitizer:|runtime error:"
)

EXTREMES = [0, 0, -1, 1, 3, -4, 64, 1000, 2**31 - 1, -(2**31), 2**32, 2**62, 2**63 - 1, -(2**63)]
INTERCHANGEABLE = [
    "addi subi muli divsi divui remsi remui andi ori xori shli shrsi shrui minsi maxsi minui "
    "ceildivsi floordivsi",
    "slt sle sgt sge ult ule ugt eq ne",
    "gpu.global_id gpu.thread_id gpu.block_id gpu.block_dim gpu.grid_dim",
]
RETYPINGS = (
    "f32:f16 f32:f64 f32:bf16 f64:f32 i32:i64 i32:i8 i32:i128 i32:i1 "
    "<?x:<0x <?x:<1x <?x:<4000000000x x?x:x3x"
)


def replace_one(dice, text, pattern, choose):
    """`choose` gets the texts of the matches before the one that it replaces."""
    matches = list(re.finditer(pattern, text))
    if not matches:
        return text
    at = dice.randrange(len(matches))
    new = choose([match[0] for match in matches[: max(at, 1)]])
    return text[: matches[at].start()] + str(new) + text[matches[at].end() :]


def change_constant(dice, text):
    return replace_one(dice, text, r"(?<=constant )-?\d+(?= :)", lambda _: dice.choice(EXTREMES))


def change_operator(dice, text):
    words = dice.choice(INTERCHANGEABLE).split()
    return replace_one(dice, text, rf"\b({'|'.join(words)})\b", lambda _: dice.choice(words))


def change_operand(dice, text):
    return replace_one(dice, text, r"%\w+(?!\w| =|:)", lambda before: dice.choice(before[-8:]))


def change_type(dice, text):
    return text.replace(*dice.choice(RETYPINGS.split()).split(":"))


def drop_or_repeat_line(dice, text):
    lines = text.split("\n")
    at = dice.randrange(len(lines))
    lines[at : at + 1] *= dice.choice([0, 2])
    return "\n".join(lines)


CHANGES = {
    change_constant: 4,
    change_operator: 4,
    change_operand: 4,
    change_type: 1,
    drop_or_repeat_line: 1,
}


def run(kopt, source, *flags):
    command = [kopt, "-", *flags]
    return subprocess.run(command, input=source, capture_output=True, timeout=120, check=False)


def outcome(kopt, source, flags):
    """A word for a sound outcome, and otherwise what was wrong."""
    try:
        done = run(kopt, source, *flags)
    except subprocess.TimeoutExpired:
        return "FAILED: it does not end"
    said = done.stderr.decode(errors="replace")
    # The verifier may complain of the input, but not of what a pass made of it.
    broke_ir = re.search(r"error: '[\w.]+' op ", said) and run(kopt, source).returncode == 0
    if not BUG.search(said) and not broke_ir:
        if done.returncode == 0 and done.stdout:
            return "accepted"
        if done.returncode == 1 and "error: " in said:
            return "refused"
    return f"FAILED with status {done.returncode}: {said[:1500]}"


@cache
def printed(kopt, file, *flags):
    return subprocess.check_output([kopt, "-", *flags], input=file.read_bytes())


TO_PTX = ["--emit=ptx", "--arch=sm_90", "--verify-each"]


def text_cases(_, files, dice):
    while True:
        text = re.sub("//.*", "", dice.choice(files).read_text())
        for change in dice.choices(list(CHANGES), list(CHANGES.values()), k=dice.randint(1, 4)):
            text = change(dice, text)
        yield text.encode(), TO_PTX


def bytecode_cases(kopt, files, dice):
    while True:
        data = bytearray(printed(kopt, dice.choice(files), "--emit-bytecode"))
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(4, len(data))
            data[at] = dice.choice([0, 255, dice.randrange(256), data[at] ^ 1 << dice.randrange(8)])
        yield bytes(data), TO_PTX


def passes_cases(kopt, files, dice):
    listing = subprocess.check_output([kopt, "--list-passes"], text=True)
    passes = re.findall(r"^  (--[a-z-]+)", listing, re.MULTILINE)
    assert "--coarsen-threads" in passes
    stages = [[], *([f"--emit={stage}"] for stage in ("kernel", "memref", "gpu", "nvvm"))]
    cases = list(itertools.product(files, stages, passes))
    dice.shuffle(cases)
    for file, stage, name in cases:
        yield printed(kopt, file, *stage), [name]


KINDS = {"text": text_cases, "bytecode": bytecode_cases, "passes": passes_cases}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("files", nargs="*", type=Path, help=f"default: {' '.join(SOURCES)}")
    parser.add_argument("--kopt", default=ROOT / "build/bin/kopt")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/mutants")
    parser.add_argument("--count", type=int, default=1000, help="of inputs, at most")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    files = options.files or [file for glob in SOURCES for file in sorted(ROOT.glob(glob))]
    cases = KINDS[options.kind](options.kopt, files, random.Random(options.seed))
    counts = Counter()
    for number, (source, flags) in enumerate(itertools.islice(cases, options.count)):
        word = outcome(options.kopt, source, flags)
        if word.startswith("FAILED"):
            options.folder.mkdir(parents=True, exist_ok=True)
            kept = options.folder / f"{options.kind}_{options.seed}_{number}.mlir"
            kept.write_bytes(source)
            print("kopt", kept, *flags, word, flush=True)
            word = "failed"
        counts[word] += 1
    print(", ".join(f"{counts[word]} {word}" for word in ("accepted", "refused", "failed")))
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main())
