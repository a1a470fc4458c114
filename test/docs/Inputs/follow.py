"""follow.py BUILD FOLDER: follows each page of the manual in FOLDER, as a new user would.

Each link must lead somewhere. The commands in `sh` blocks must succeed, but for those in SKIPPED.
In a block whose commands start with `$ `, they must print the other lines, where `...` is any text.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PAGES = ["README.md", "docs/*.md", "examples/**/*.md", "bench/**/*.md"]
PYTHON = f'python3() {{ "{sys.executable}" "$@"; }}'  # which has NumPy

SKIPPED = {
    r"apt-get|pip install|ssh ": "needs the network",
    r"--device=cuda|\bnvcc |gpu-test|dist/unpacked|bench/\S+\.py": "needs a GPU",
    r"scripts/|cmake -B|ninja |cpack ": "builds or tests kopt, as .ci/run does",
    r"_SIZE=\d{3}|--size=\d{3}|kopt tune|--count=\d{4}|--seconds=|-load ": "takes minutes",
}
if not shutil.which("ptxas"):
    SKIPPED["--emit=cubin"] = "needs ptxas"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {path}#{anchor} leads nowhere"


def is_skipped(command):
    reasons = [reason for pattern, reason in SKIPPED.items() if re.search(pattern, command)]
    print(f"skipped, since it {reasons[0]}:" if reasons else "ran:", command.split("\n")[0])
    return bool(reasons)


def failed_blocks(page, checkout):
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text()):
        lines = re.split(r"(?<![\\|])\n", block.strip())
        is_transcript = block.startswith("$ ")
        if language != "sh" and not is_transcript:
            continue
        commands = [
            line.removeprefix("$ ") for line in lines if line.startswith("$ ") == is_transcript
        ]
        kept = [line for line in commands if not line.startswith("#") and not is_skipped(line)]
        run = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", "\n".join([PYTHON, *kept])],
            cwd=checkout,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        said = run.stdout.decode(errors="replace")
        shown = [line for line in lines if not line.startswith("$ ")] if is_transcript else []
        missing = [
            line
            for line in shown
            if kept == commands and not re.search(re.escape(line).replace(r"\.\.\.", ".*"), said)
        ]
        if missing or run.returncode != any("error: " in line for line in shown):
            yield f"status {run.returncode}, missing {missing}, from\n{block}{said[-2000:]}"


def prepare(build, home):
    """A checkout that may be written to, and kopt installed as docs/c-library.md says."""
    shutil.rmtree(home, ignore_errors=True)
    checkout = home / "kopt"
    shutil.copytree(ROOT / "examples", checkout / "examples")
    (checkout / "build").mkdir()
    for name in ("bench", "dialects", "test"):
        (checkout / name).symlink_to(ROOT / name)
    for name in ("bin", "include", "lib", "python", "cmake_install.cmake"):
        (checkout / "build" / name).symlink_to(build / name)
    prefix = home / ".local"
    subprocess.check_output(["cmake", "--install", build, "--prefix", prefix])
    os.environ["HOME"] = str(home)
    os.environ["PKG_CONFIG_PATH"] = str(next(prefix.rglob("pkgconfig")))
    return checkout


def main(build, home):
    checkout = prepare(build, home)
    failures = [
        f"{page.relative_to(ROOT)}: {failure}"
        for pattern in PAGES
        for page in sorted(ROOT.glob(pattern))
        for failure in (*broken_links(page), *failed_blocks(page, checkout))
    ]
    shutil.rmtree(home / ".local")
    return "\n".join(failures) or None


sys.exit(main(*map(Path, sys.argv[1:])))
