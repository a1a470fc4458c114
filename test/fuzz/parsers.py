#!/usr/bin/python3
"""Runs libFuzzer on kopt's own parsers, in a build with -DKOPT_SANITIZE=ON.

The seeds are made from the project's files. An input that fails is left in the folder.
"""

import argparse
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def manifest_of(path, *flags):
    return json.loads(subprocess.check_output(["kopt", ROOT / path, "--emit=manifest", *flags]))


def compact(value):
    return json.dumps(value, separators=(",", ":")).encode()


def with_each_entry(manifest):
    kernel = manifest["kernels"][0]
    return [compact(manifest | {"kernels": [kernel | {"entries": [e]}]}) for e in kernel["entries"]]


def npy(array, version=(1, 0)):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def npy_seeds(_):
    grid = np.arange(6).reshape(2, 3)
    arrays = [grid.astype(dtype) for dtype in ("f4", ">c8", "?", "V8")]
    arrays += [grid.T, np.zeros((0, 2)), np.array(1.5)]
    return [npy(array, (1 + i % 3, 0)) for i, array in enumerate(arrays)]


def command_line_seeds(_):
    tests = sorted(ROOT.glob("test/tools/*.*")) + sorted(ROOT.glob("test/aot/*.test"))
    lines = re.findall(r"RUN:.*?\bkopt ([^|>\n]*)", "".join(test.read_text() for test in tests))
    return ["\n".join(line.replace("'", "").split()).encode() for line in lines]


def arguments_seeds(_):
    launches = {
        "integers true -64 0x10 340282366920938463463374607431768211455 -1": b"",
        "floats 65504 -inf 1e-45 nan 448": b"",
        "rows random:3x4": b"",
        "rows in.npy": npy(np.ones((3, 2), ">f4").T),
        "strided random:2x3x2": b"",
        "strided in.npy": npy(np.ones((2, 2, 2), "u2")),
        "columns in.npy": npy(np.ones((2, 3), "c8")),
        "lanes random:5 zeros:": b"",
        "pointer in.npy": npy(np.ones(3)),
        "struct in.json": b'[1, [[2.5, true], ["inf", 0]], [1, 0, 1], "0x100"]',
        "tuple in.json": b'{"x": "zeros:3", "inner": [-7, "random:2x2"], "h": 0.5}',
    }
    return [words.replace(" ", "\n").encode() + b"\0" + file for words, file in launches.items()]


def source_seeds(_):
    files = sorted(ROOT.glob("test/dialects/*.mlir")) + sorted(ROOT.glob("examples/*.mlir"))
    parts = [part for file in files for part in file.read_text().split("// -----")]
    return [re.sub(r"(?m)^ *(//.*\n)?", "", part).encode() for part in parts]


def formula_seeds(manifest):
    seeds = []
    for entry in manifest["kernels"][0]["entries"]:
        lists = [entry[key] for key in ("guards", "prefers", "misses", "grid", "block")]
        lists.append([parameter["value"] for parameter in entry["parameters"]])
        seeds += ["\n".join(formulas).encode() for formulas in lists]
    return [*seeds, b"magic(abs(-7)) % min(shared, 3)\n!(origin.y || dependent)"]


def manifest_seeds(manifest):
    others = ["examples/saxpy.mlir", "examples/arguments/large.mlir"]
    return [seed for m in (manifest, *map(manifest_of, others)) for seed in with_each_entry(m)]


def tuning_record_seeds(_):
    tuning = {"tile": [4, 1, 1], "threads": [32, 8, 1]}
    tuning |= {"repeats": 2, "turns": 0, "registers": 64, "band": 0}
    return [compact({"log2(grid.x * block.x) == 9": tuning, "arg0.size0 % 4 == 0": tuning})]


def cache_entry_seeds(manifest):
    return [b"\2" + text + b"\0code" for text in with_each_entry(manifest)]


SEEDS = {name[: -len("_seeds")]: f for name, f in globals().items() if name.endswith("_seeds")}


def fuzz(target, folder, manifest, flags):
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "corpus").mkdir(parents=True)
    shutil.copy(HERE / "Inputs/arguments.mlir", folder)
    (folder / "manifest.json").write_bytes(compact(manifest))
    seeds = SEEDS[target](manifest)
    assert seeds
    names = [f"seed{number}" for number in range(len(seeds))]
    for name, seed in zip(names, seeds, strict=True):
        (folder / name).write_bytes(seed)
    flags = [*flags, "-seed_inputs=" + ",".join(names), "-timeout=60", "-max_len=8192"]
    # A large array is then an error, as on a machine that is short of memory.
    limits = ":allocator_may_return_null=1:max_allocation_size_mb=32"
    environment = os.environ | {"KOPT_FUZZ_TARGET": target, "KOPT_CACHE_DIR": "cache"}
    environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + limits
    run = subprocess.run(
        ["test-fuzz", "corpus", "-malloc_limit_mb=2000000000", *flags],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    said = run.stderr.decode(errors="replace")
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", said, re.MULTILINE)
    if run.returncode == 0 and done:
        print(f"{target}: {done[1]} inputs reached {done[2]} edges", flush=True)
        return True
    report = re.search(r"(?ms)^[^\n]*(does not hold|ERROR: |runtime error: ).*", said)
    print(f"{target} failed, in {folder}:", report[0] if report else said[-4000:])
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: {' '.join(SEEDS)}")
    parser.add_argument("--build", type=Path, default=ROOT / "build-asan")
    parser.add_argument("--folder", type=Path, help="default: fuzz/ in the build folder")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--runs", type=int, help="this many inputs instead, the same each time")
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.build.resolve()}/bin:{os.environ['PATH']}"
    flags = [f"-max_total_time={options.seconds}"]
    if options.runs:
        flags = [f"-runs={options.runs}", "-seed=1", "-reload=0"]
        # What these do depends on addresses. Leaks are still looked for at the end.
        flags += ["-use_cmp=0", "-use_memmem=0", "-detect_leaks=0"]
    folder = options.folder or options.build / "fuzz"
    manifest = manifest_of("examples/heat3d/point.mlir")
    outcomes = [fuzz(name, folder / name, manifest, flags) for name in options.targets or SEEDS]
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
