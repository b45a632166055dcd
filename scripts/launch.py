"""Sets up .venv if it is missing or out of date, then runs a program from it. It needs only Python.

Usage: python scripts/launch.py PROGRAM [ARGS...]
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = "Scripts" if os.name == "nt" else "bin"
SUPPORTED = ("3.11", "3.12", "3.13", "3.14")  # the models' runtimes have no builds for others


def is_usable(venv: Path) -> bool:
    """One that was made with some other Python can never be filled, and must be made again."""
    if not (shutil.which("python", path=venv / BIN) and (venv / "pyvenv.cfg").is_file()):
        return False
    settings = (venv / "pyvenv.cfg").read_text(encoding="utf-8", errors="replace").splitlines()
    versions = [line.partition("=")[2].strip() for line in settings if line.startswith("version")]
    return any(version.startswith(SUPPORTED) for version in versions)


def python_to_use() -> str:
    """This one, or else a version that uv finds or fetches."""
    own = f"{sys.version_info[0]}.{sys.version_info[1]}"
    if own in SUPPORTED:
        return sys.executable
    print(f"Pipeup does not run on Python {own}, so it will use {SUPPORTED[-1]}.", file=sys.stderr)
    return SUPPORTED[-1]


def run(*command: object) -> None:
    # The program's own output must be alone on stdout.
    if subprocess.call([str(part) for part in command], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed; the cause is above. Mend it and run the same command again.")


def find_uv() -> str:
    own = ROOT / ".uv"
    found = shutil.which("uv") or shutil.which("uv", path=own / BIN)
    if not found:
        run(sys.executable, "-m", "venv", own)
        run(own / BIN / "python", "-m", "pip", "install", "--quiet", "uv")
    return found or str(own / BIN / "uv")


def install(extra: str) -> None:
    recipe = str(ROOT).encode() + b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    stamp, digest = VENV / f"installed{extra}", hashlib.sha256(recipe).hexdigest()
    if stamp.is_file() and stamp.read_text() == digest:
        return
    print("Installing into .venv. This happens once.", file=sys.stderr)
    uv = find_uv()
    if not is_usable(VENV):
        run(uv, "venv", "--quiet", "--clear", "--python", python_to_use(), VENV)
    # Compiled now, so that the first start is as quick as the rest.
    run(
        uv,
        "pip",
        "install",
        "--python",
        VENV,
        "--compile-bytecode",
        "-c",
        "constraints.txt",
        "-e",
        f".{extra}",
    )
    for done in {"", extra}:
        (VENV / f"installed{done}").write_text(digest)


if __name__ == "__main__":
    program, *arguments = sys.argv[1:]
    install("" if program == "pipeup" else "[dev]")
    command = [str(VENV / BIN / program), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the program itself
    sys.exit(subprocess.call(command))
