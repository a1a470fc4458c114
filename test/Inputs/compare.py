"""Launches one kernel at -O0, by default and with each --tile, and fails if any array differs.

    compare.py DEVICE FILE LAUNCH... [--tile=X,Y,Z]... --expect=EXPRESSION

EXPRESSION is NumPy, and must hold in every element. In it, a2 is parameter 2 after the launch, and
old2 is the same before it. Each remark is printed after the name of its run:
`--tile=4: TEXT` or `default: TEXT`.
"""

import subprocess
import sys
import tempfile
from functools import reduce
from pathlib import Path

import numpy as np

device, source, *words = sys.argv[1:]
tiles = [word for word in words if word.startswith("--tile=")]
(expected,) = [word.split("=", 1)[1] for word in words if word.startswith("--expect=")]
launch = [word for word in words if not word.startswith(("--tile=", "--expect="))]
arguments = [word for word in launch if not word.startswith("--")]
positions = [i for i, word in enumerate(arguments) if ":" in word or word.endswith(".npy")]


def run(mode: str, flags: list[str]) -> dict[int, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        paths = {i: Path(folder, f"{i}.npy") for i in positions}
        outputs = [f"--output={i}:{path}" for i, path in paths.items()]
        command = ["kopt", "run", f"--device={device}", "--decisions", "--remarks", source]
        done = subprocess.run(
            [*command, *flags, *outputs], capture_output=True, text=True, timeout=60, check=False
        )
        if done.returncode:
            sys.exit(f"{mode}: exit status {done.returncode}\n{done.stderr}")
        for line in done.stderr.splitlines():
            if ": remark: " in line:
                print(f"{mode}: {line.split(': remark: ', 1)[1]}")
        return {i: np.load(path) for i, path in paths.items()}


untuned = run("-O0", [*launch, "-O0"])
names = {"np": np, "reduce": reduce} | {f"a{i}": array for i, array in untuned.items()}
if "old" in expected:
    no_threads = [word for word in launch if not word.startswith("--grid=")] + ["--grid=0", "-O0"]
    names |= {f"old{i}": array for i, array in run("before", no_threads).items()}
if not np.all(eval(expected, names)):
    sys.exit(f"-O0: this is false: {expected}")

for mode, flags in [("default", []), *((tile, [tile]) for tile in tiles)]:
    for i, array in run(mode, [*launch, *flags]).items():
        if array.tobytes() != untuned[i].tobytes():
            places = np.argwhere(array != untuned[i])
            sys.exit(f"{mode}: parameter {i} differs from -O0, first at {places[:4].tolist()}")
