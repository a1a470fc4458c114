"""Compiles the contenders. What does not depend on kopt is kept in dist/bench, and can travel."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .case import BENCH, ROOT, Array, Case, Job, Scalar

DIST = ROOT / "dist" / "bench"
SHIM = DIST / "shim.so"
PEER_HEADERS = (*sorted((BENCH / "kernels").glob("*.h")), BENCH / "harness" / "host_cuda.h")


class BenchError(Exception):
    """A contender could not be built or run."""


def run(*command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BenchError(str(error)) from error
    if done.returncode != 0:
        raise BenchError(f"{Path(command[0]).name} gave {done.returncode}: {done.stderr[:600]}")
    return done


_locks: dict[Path, threading.Lock] = {}


def cached(name: str, suffix: str, inputs: Sequence[str], make: Callable[[Path], object]) -> Path:
    key = hashlib.sha256("\0".join(inputs).encode()).hexdigest()[:12]
    path = DIST / f"{name}-{key}{suffix}"
    with _locks.setdefault(path, threading.Lock()):
        if not path.exists():
            DIST.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}{suffix}")
            make(partial)
            partial.rename(path)
    return path


def build_shim() -> None:
    """Rebuilds the shim where kopt can be built. Elsewhere, it must be brought along."""
    if not shutil.which("clang-22"):
        if not SHIM.exists():
            raise BenchError(f"{SHIM} is missing: make it with --prepare where kopt is built")
        return
    sources = [BENCH / "harness/shim.c", *ROOT.glob("support/**/*.c"), *ROOT.glob("runtime/**/*.c")]
    newest = max(path.stat().st_mtime for path in (*sources, *ROOT.glob("runtime/**/*.h")))
    if not SHIM.exists() or SHIM.stat().st_mtime < newest:
        DIST.mkdir(parents=True, exist_ok=True)
        flags = ["-std=gnu23", "-D_GNU_SOURCE", "-O2", "-fPIC", "-shared", "-fuse-ld=lld"]
        # Debian's static Jansson cannot go into a shared library, so the shared one comes along.
        shutil.copy(run("clang-22", "-print-file-name=libjansson.so.4").stdout.strip(), DIST)
        libraries = ["-ljansson", "-lm", "-Wl,-Bsymbolic,--no-undefined,-rpath,$ORIGIN"]
        run("clang-22", *flags, f"-I{ROOT}", *sources, *libraries, "-o", SHIM)


@dataclass
class Binary:
    path: Path
    entry: str = "kernel"
    # Each entry's registers and bytes of stack
    resources: dict[str, tuple[int, int]] = field(default_factory=dict)
    flags: Sequence[str] = ()  # for kopt, where it compiles as it runs


def assemble(name: str, ptx: Path, arch: str, folder: Path, entry: str = "kernel") -> Binary:
    cubin = folder / f"{name}.cubin"
    log = run("ptxas", "-v", f"-arch={arch}", ptx, "-o", cubin).stderr
    report = r"Compiling entry function '(\w+)'.*?(\d+) bytes stack frame.*?Used (\d+) registers"
    found = re.findall(report, log, re.DOTALL)
    return Binary(cubin, entry, {name: (int(used), int(stack)) for name, stack, used in found})


def compile_cuda(source: Path, flags: Sequence[str], arch: str) -> Path:
    """PTX, as nvcc would hand it to ptxas."""
    command = ["nvcc", "-O3", "-std=c++17", f"-arch={arch}", "-ptx", *flags]
    inputs = [*command, *(path.read_text() for path in (source, *PEER_HEADERS))]
    return cached(source.stem, ".ptx", inputs, lambda out: run(*command, source, "-o", out))


def compile_for_host(source: Path, flags: Sequence[str], entries: Sequence[str]) -> Path:
    command = [
        "clang++-22",
        "-O1",
        "-std=c++17",
        "-shared",
        "-fPIC",
        *flags,
        "-x",
        "c++",
        "-",
        "-include",
    ]
    launchers = " ".join(f"LAUNCHER({entry})" for entry in entries)
    inputs = [*command, *(path.read_text() for path in (source, *PEER_HEADERS))]
    return cached(
        source.stem, ".so", inputs, lambda out: run(*command, source, "-o", out, stdin=launchers)
    )


def cuda_source(case: Case) -> tuple[Path, list[str]]:
    real = "float" if case.single else "double"
    return case.folder / f"{case.cuda or case.name}.cu", [f"-DREAL={real}"]


def mlir_source(case: Case) -> Path:
    source = case.mlir or case.folder / f"{case.name}.mlir"
    if not case.single:
        return source
    text = source.read_text().replace("f64", "f32")
    return cached(case.name, ".mlir", [text], lambda out: out.write_text(text))


def import_cuda(case: Case, arch: str) -> Path:
    source, flags = cuda_source(case)
    command = ["clang-22", "-x", "cuda", "--cuda-device-only", f"--cuda-gpu-arch={arch}", "-w"]
    command += ["-O2", "-fno-unroll-loops", "-nocudalib", "-DANNOTATED", *flags]
    command += ["-S", "-emit-llvm", "-o", "-"]

    def make(out: Path) -> None:
        run("mlir-translate-22", "--import-llvm", "-o", out, stdin=run(*command, source).stdout)

    inputs = [*command, *(path.read_text() for path in (source, *PEER_HEADERS))]
    return cached(f"{case.name}-clang", ".mlir", inputs, make)


def compile_stock(case: Case, arch: str) -> Path | None:
    """PTX from upstream's own pipeline, which does not know the kernel dialect."""
    text = mlir_source(case).read_text()
    if "!kernel.array" in text:
        return None
    options = f"cubin-format=isa cubin-chip={arch} cubin-features=+ptx87 opt-level=3"

    def make(out: Path) -> None:
        lowered = run("mlir-opt-22", f"--gpu-lower-to-nvvm-pipeline={options}", stdin=text).stdout
        assembly = lowered.split('assembly = "')[1].split('"')[0].replace("\\\\", "\\5C")
        out.write_text(re.sub(r"\\([0-9A-F]{2})", lambda code: chr(int(code[1], 16)), assembly))

    return cached(f"{case.name}-stock", ".ptx", [text, options], make)


def launch_options(job: Job, folder: Path, array_text: Callable[[int, Array], str]) -> list[str]:
    """The launch as kopt's command line has it."""
    grid, block = (",".join(map(str, shape)) for shape in job.geometry)
    options = [f"--kernel={job.kernel}", f"--grid={grid}", f"--block={block}"]
    for position, argument in enumerate(job.launch.arguments):
        if isinstance(argument, Array):
            options.append(array_text(position, argument))
        elif isinstance(argument, Scalar):
            options.append(str(argument.value))
        else:
            path = folder / f"{position}.json"
            path.write_text(json.dumps([argument.values]))
            options.append(str(path))
    return options


def compile_kopt(kopt: Path, job: Job, flags: Sequence[str], arch: str, folder: Path) -> Binary:
    """A cubin with the variant for this launch. Its PTX and manifest lie beside it."""
    if job.from_cuda:
        name, source = "clang", import_cuda(job.case, arch)
        launch = launch_options(job, folder, lambda at, _: str((at + 1) << 40))  # an address
        launch += map(str, job.sizes)
    else:
        name, source = re.sub(r"\W+", "_", "".join(["kopt", *flags])), mlir_source(job.case)
        launch = launch_options(job, folder, lambda _, a: "zeros:" + "x".join(map(str, a.shape)))
    command: list[str | Path] = [kopt, source, *launch, *flags, f"--arch={arch}"]
    run(*command, "--emit=ptx", "-o", folder / f"{name}.ptx")
    run(*command, "--emit=manifest", "-o", folder / f"{name}.json")
    return assemble(name, folder / f"{name}.ptx", arch, folder, job.kernel)
