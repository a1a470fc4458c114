"""Which optimisations fired, and for which kernels, from what kopt prints."""

import re
import subprocess
from collections import defaultdict
from itertools import pairwise

# What `--decisions` says for each pass, or for each way in which it works. Each pattern meets a
# kernel's remarks, one a line, and each followed by its source line and the kernel's traits.
DECISIONS = {
    "guard-readonly": "read-only loads from",
    "guard-readonly: of pointers": "read-only loads from.*nothing writes.*pointers",
    "own-shared-memory": "is a buffer of the kernel",
    "find-coordinates: splits a linear id": "no division here",
    "find-coordinates: splits one by planes": "no division here.*split by planes",
    "spread-loops": "each turn of this loop is a thread",
    "unroll-short-loops": "are written out",
    "unroll-short-loops: strides": "are written out.*scf.for %stride",
    "unroll-short-loops: uneven windows": "are written out.*scf.for %window",
    "keep-in-registers": "stays in a register",
    "join-axes": "axes become one",
    "coarsen-threads: tiles": "each thread does the work",
    "coarsen-threads: merges blocks": "each block does the work",
    "coarsen-threads: merges blocks, then tiles": "each block does.*\neach thread does",
    "coarsen-threads: rows that store several times": r"thread does the work of \d+x[2-9].*several",
    "coarsen-threads: reorders axes": "runs across a warp",
    "coarsen-threads: shifts tiles": "tiles are shifted",
    "coarsen-threads: shifts them in long, odd rows": "tiles are shifted.*long rows",
    "coarsen-threads: shears tiles": "each row of a tile is shifted",
    "coarsen-threads: tests for edges": "those on an edge",
    "coarsen-threads: a warp shares edges": "a warp shares those",
    "unroll-long-loops": "turns at a time",
    "unroll-long-loops: aligns": "from an aligned element",
    "batch-branches": "are tested together",
    "widen-accesses": "by merging neighbours",
    "sum-bytes": "bytes four at a time",
    "stage-rows": "a warp moves its",
    "stage-records": "stores its records together",
    "combine-atomics: in registers": "first combined in registers",
    "combine-atomics: in a table": "first combined in a table",
    "combine-atomics: through pointers": "first combined in.*llvm.atomicrmw",
    "narrow-indices": "32 bits for",
    "budget-registers": "so that loads start early",
    "choose-prefetch": "#kernel.prefetch",
    "choose-streaming": "#kernel.stream on the other",
    "divide-by-multiplying": "become multiplications",
    "band-blocks": "in bands of",
    "band-blocks: starts at the far edge": "run first, since",
    "batch-divisions": "tests for rare operands",
}
# These say nothing, so some batches print the IR around them.
SILENT = ["specialize-parameters", "share-addresses", "shorten-lifetimes"]
# What these leave is in that IR too.
TRACES = {
    "coarsen-threads: masks a looping tile": r"\A(?!.*stages_rows).*subgroup_reduce +and",
    "widen-accesses: in shared memory": r"\A(?!.*kernel\.stages).*ptr<3> -> vector<",
}
NAMES = [*DECISIONS, *(f"{name}, where watched" for name in [*SILENT, *TRACES])]


def watching_flag(kopt):
    pipeline = subprocess.check_output([kopt, "--print-pipeline", "--emit=gpu"], text=True)
    pairs = [pair for pair in pairwise(pipeline.split(",")) if pair[1] in SILENT]
    return "--mlir-print-ir-after=" + ",".join(dict.fromkeys(sum(pairs, ())))


def decided(messages, text):
    lines, owners, owner, traits, remarks = text.splitlines(), [], None, {}, defaultdict(str)
    for line in lines:
        if found := "func @k" in line and re.search(r"func @(k\d+)", line):
            owner = found[1]
            traits[owner] = line.partition("//")[2]  # a kernel comes after its functions
        owners.append(owner)
    for line, message in re.findall(r"^\S*?:(\d+):\d+: remark: (.*)", messages, re.MULTILINE):
        owner = owners[int(line) - 1]
        remarks[owner] += f"{message} {lines[int(line) - 1][:80]} {traits.get(owner)}\n"
    for owner, said in remarks.items():
        yield from ((name, owner) for name, words in DECISIONS.items() if re.search(words, said))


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
            for trace, pattern in TRACES.items():
                if re.search(pattern, after, re.DOTALL):
                    yield f"{trace}, where watched", kernel[1]


def firings_in(messages, text):
    """Gives a set of (optimisation, kernel). `text` is the program that kopt ran."""
    return {*decided(messages, text), *watched(messages)}
