"""Runs a command in the project's own environment, .venv, and first installs there whatever is missing.

    python scripts/run.py deercast convert --sample en
    python scripts/run.py pytest

`deercast` gets the product alone; any other command gets the `dev` extra too. DEERCAST_VENV names another folder.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = Path(os.environ.get("DEERCAST_VENV") or ROOT / ".venv").absolute()
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = "constraints.txt"
INTERRUPTED = 130


def pins_have_wheels() -> bool:
    """Intel Macs and macOS before 14 need older versions of a few packages."""
    release, _, machine = platform.mac_ver()
    return not release or (machine == "arm64" and int(release.partition(".")[0]) >= 14)


def install(with_tools: bool) -> None:
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / CONSTRAINTS).read_bytes())
    product, tools = (HOME / f"installed-{part}-{wanted.hexdigest()[:16]}" for part in ("product", "tools"))
    if tools.exists() or (product.exists() and not with_tools):
        return
    print(f"Installing into {HOME}. This takes a few minutes, once.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--prefer-binary"]
    if pins_have_wheels():
        pip += ["--constraint", CONSTRAINTS]
    if subprocess.call([*pip, "--editable", ".[dev]" if with_tools else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The install failed, for the reason above. The same command goes on from where it stopped.")
    (tools if with_tools else product).touch()


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"deercast needs Python 3.11, 3.12 or 3.13, and this is {sys.version.split()[0]}.")
    name, *arguments = sys.argv[1:]
    install(with_tools=name != "deercast")
    program = shutil.which(name, path=PROGRAMS)
    if program is None:
        sys.exit(f"There is no {name} in {PROGRAMS}. Try deercast, pytest or python.")
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    with subprocess.Popen([program, *arguments], env={**os.environ, "PATH": path}) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:
            # The command got the Ctrl-C too, and needs a moment to save its work.
            process.wait()
            return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
