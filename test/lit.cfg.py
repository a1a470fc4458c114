"""lit's configuration. Its parameters, each given as `--param NAME=VALUE`:

build   the build folder (default: build/ in the checkout)
llvm    the folder of FileCheck and the other LLVM tools (default: Debian's)
device  cpu (default) or cuda: where %run runs kernels
packages  1: also test what CPack builds, which takes a minute
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
root = tests.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
llvm = Path(lit_config.params.get("llvm", "/usr/lib/llvm-22/bin")).resolve()
device = lit_config.params.get("device", "cpu")
if device not in ("cpu", "cuda"):
    lit_config.fatal(f"device must be cpu or cuda, not {device}")
if not (build / "bin/kopt").exists():
    lit_config.fatal(f"there is no {build}/bin/kopt: run scripts/build")

config.name = "kopt"
config.test_format = lit.formats.ShTest(
    # Each test has a cache of its own, which starts cold.
    preamble_commands=["export KOPT_CACHE_DIR=%t.cache", "rm -rf %t.cache"]
)
config.suffixes = [".mlir", ".test", ".c", ".ll"]
config.excludes = ["Inputs", "stand_in", "targets"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")

path = os.pathsep.join([str(build / "bin"), str(llvm), os.environ["PATH"]])
config.environment["PATH"] = path
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
for name in ("CUDA_HOME", "CUDA_PATH", "CUDA_VISIBLE_DEVICES"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# What must run before a pass on variants. Of each kernel @k it makes @k, @k__v0, and the tuned
# @k__v1 and @k__v2, which are for large launches with even and with odd sizes.
variants = (
    "--name-arguments --import-memrefs --decide-cache-hints --lower-arrays --make-variants"
    " --guard-readonly --flatten-parameters --lower-accesses"
)
runtime_headers = f"-I{root}/include"
plugin_headers = f"-I{build}/include/kopt -I{llvm.parent}/include"
config.substitutions += [
    ("%cc", "clang" if (llvm / "clang").exists() else "gcc"),
    ("%plugin_cc", f"clang -std=c23 -shared -fPIC -Wl,-z,defs {plugin_headers}"),
    ("%runtime_headers", runtime_headers),
    ("%runtime", f"{runtime_headers} {build}/lib/libkopt_runtime.a -lm"),
    ("%variants", variants),
    ("%coordinates", f"{variants} --specialize-parameters --find-coordinates"),
    ("%compare", f"%python {tests}/Inputs/compare.py {device}"),
    ("%run", f"kopt run --device={device}"),
    ("%device", device),
    ("%python", shlex.quote(sys.executable)),
    ("%examples", str(root / "examples")),
    ("%irdl", str(root / "dialects/kernel.irdl.mlir")),
    ("%build", str(build)),
    ("%stand_in", str(build / "test/stand_in")),
]

ptxas = shutil.which("ptxas", path=path)
toolkits = [os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
if ptxas:
    toolkits.append(Path(ptxas).resolve().parent.parent)
if os.environ.get("CUDA_HOME"):  # kopt then looks nowhere else
    toolkits = [os.environ["CUDA_HOME"]]
libdevice = "nvvm/libdevice/libdevice.10.bc"
settings = build / "CMakeCache.txt"  # which a bundle for a GPU machine lacks
is_sanitized = settings.exists() and re.search(r"KOPT_SANITIZE\w*:BOOL=ON", settings.read_text())
checks_threads = is_sanitized and "THREADS" in is_sanitized[0]
config.environment["ASAN_OPTIONS"] = "allocator_may_return_null=1"  # as malloc does
config.environment["TSAN_OPTIONS"] = "allocator_may_return_null=1:atexit_sleep_ms=0"


def is_said_at_start(pattern):
    # Where libraries land is random, so one start may be lucky.
    command = [build / "bin/test-signature"]
    runs = (subprocess.run(command, capture_output=True, check=False) for _ in range(20))
    return any(re.search(pattern, run.stderr) for run in runs)


# Some containers deny what a sanitizer needs.
if is_sanitized and is_said_at_start(
    rb"LeakSanitizer has encountered|ptrace appears to be blocked"
):
    lit_config.warning("leaks are not checked: LeakSanitizer may not use ptrace here")
    config.environment["ASAN_OPTIONS"] += ":detect_leaks=0"
if is_sanitized and is_said_at_start(rb"FATAL.*ASLR|ADDR_NO_RANDOMIZE"):
    lit_config.warning(
        "nothing is tested: the sanitizer needs vm.mmap_rnd_bits=28, or personality()"
    )
    config.unsupported = True

features = {
    "sanitizer": is_sanitized,
    "address-sanitizer": is_sanitized and not checks_threads,
    "thread-sanitizer": checks_threads,
    "installable": settings.exists() and not is_sanitized,
    "packages": lit_config.params.get("packages") == "1",
    "library": (build / "lib/libkopt.so").exists(),
    "runtime": (build / "lib/libkopt_runtime.a").exists() and not is_sanitized,
    "mpi": (build / "bin/heat3d_mpi").exists() and shutil.which("mpirun") and not is_sanitized,
    "gpu": device == "cuda",
    "cpu": device == "cpu",
    "ptxas": ptxas,
    "libdevice": any(Path(kit, libdevice).exists() for kit in toolkits if kit),
    "mlir-tools": (llvm / "mlir-opt").exists(),
}
config.available_features.update(name for name, is_there in features.items() if is_there)
