"""Which optimisations fired, and for which kernels, from what kopt prints."""

import re
import subprocess
from itertools import pairwise

# What `--decisions` says for each pass, or for each way in which it works.
DECISIONS = {
    "guard-readonly": "read-only loads from",
    "find-coordinates: splits a linear id": "no division here",
    "spread-loops": "each turn of this loop is a thread",
    "unroll-short-loops": "are written out",
    "keep-in-registers": "stays in a register",
    "coarsen-threads: tiles": "each thread does the work",
    "coarsen-threads: merges blocks": "each block does the work",
    "coarsen-threads: reorders axes": "runs across a warp",
    "coarsen-threads: shifts tiles": "tiles are shifted",
    "coarsen-threads: tests for edges": "those on an edge",
    "unroll-long-loops": "turns at a time",
    "unroll-long-loops: aligns": "from an aligned element",
    "widen-accesses": "by merging neighbours",
    "stage-rows": "a warp moves its",
    "combine-atomics: in registers": "first combined in registers",
    "combine-atomics: in a table": "first combined in a table",
    "narrow-indices": "32 bits for",
    "budget-registers": "so that loads start early",
    "choose-prefetch": "#kernel.prefetch",
    "choose-streaming": "#kernel.stream on the other",
    "divide-by-multiplying": "become multiplications",
    "band-blocks": "in bands of",
}
# These say nothing, so some batches print the IR around them.
SILENT = ["specialize-parameters", "share-addresses", "shorten-lifetimes"]
NAMES = [*DECISIONS, *(f"{name}, where watched" for name in SILENT)]


def watching_flag(kopt):
    pipeline = subprocess.check_output([kopt, "--print-pipeline", "--emit=gpu"], text=True)
    pairs = [pair for pair in pairwise(pipeline.split(",")) if pair[1] in SILENT]
    return "--mlir-print-ir-after=" + ",".join(dict.fromkeys(sum(pairs, ())))


def decided(messages, text):
    owners, owner = [], None
    for line in text.splitlines():
        found = "func @k" in line and re.search(r"func @(k\d+)", line)
        owner = found[1] if found else owner
        owners.append(owner)
    for line, message in re.findall(r"^\S*?:(\d+):\d+: remark: (.*)", messages, re.MULTILINE):
        for name, words in DECISIONS.items():
            if words in message:
                yield name, owners[int(line) - 1]


def outline(dump):
    """The guards of an entry, and the names of its ops."""
    guards = re.findall(r"kernel\.guards = \[.*?\]", dump)
    return guards + re.findall(r"^ *(?:%\S+ = )?\"?(\w+\.[\w.]+)", dump, re.MULTILINE)


def watched(messages):
    """A silent pass has fired if it did more than erase ops."""
    parts = re.split(r"^// -+// IR Dump After (\S+) .*", messages, flags=re.MULTILINE)
    for (_, before), (name, after) in pairwise(zip(parts[1::2], parts[2::2], strict=True)):
        if name in SILENT and (kernel := re.search(r"@(k\d+)__v[1-9]", after)):
            rest = iter(outline(before))
            if not all(op in rest for op in outline(after)):
                yield f"{name}, where watched", kernel[1]


def firings_in(messages, text):
    """Gives a set of (optimisation, kernel). `text` is the program that kopt ran."""
    return {*decided(messages, text), *watched(messages)}
