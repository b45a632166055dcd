"""Installs Pipeup as a stranger would, with plain pip outside the checkout, and uses it from the outside.

Usage: python scripts/launch.py python scripts/check_install.py

PYTHON names another interpreter to install for.
"""

import base64
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import httpx
import psutil
from skimage.data import astronaut
from websockets.sync.client import ClientConnection, connect

ROOT = Path(__file__).resolve().parents[1]
BIN = "Scripts" if os.name == "nt" else "bin"
SMALLEST = ["--runner", "embedded", "--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--whisper", "tiny"]
PATIENCE = 120  # seconds, only ever spent by a failing check
LIKENESS = 0.7  # of the letters said and heard: the smallest Whisper misspells, and writes "ten" as "10"
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name == "PIPEUP_CACHE" or not name.startswith(("PIPEUP_", "PYTHONPATH", "VIRTUAL_ENV", "GIT_"))
}


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source, python = folder / "source.git", folder / "venv" / BIN / "python"
        pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        commit_a_copy(source)
        run(folder, "git", "clone", "--quiet", source, clone := folder / "clone")
        run(folder, os.environ.get("PYTHON", sys.executable), "-m", "venv", "venv")
        run(folder, *pip, "wheel", "--no-deps", clone)
        for target in (next(folder.glob("*.whl")), f"git+{source.as_uri()}"):
            began = time.monotonic()
            run(folder, *pip, "install", "--no-compile", target)
            print(f"Installed {target} in {time.monotonic() - began:.0f} s", flush=True)
            with TemporaryDirectory() as elsewhere:
                use(python.with_name("pipeup"), Path(elsewhere), clone)
            run(folder, *pip, "uninstall", "--yes", "pipeup-assistant")  # its dependencies stay


def commit_a_copy(repository: Path) -> None:
    """In a repository of its own, so that changes which are not committed yet are checked too."""
    run(ROOT, "git", "init", "--quiet", "--bare", repository)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-c", "commit.gpgsign=false"]
    run(ROOT, *git, "add", ".")
    run(ROOT, *git, "-c", "user.name=check", "-c", "user.email=check@localhost", "commit", "-qnm", "Check")


def use(pipeup: Path, folder: Path, clone: Path) -> None:
    with serving(pipeup, folder) as url:
        check_pages(url, clone)
        with connect(f"{url.replace('http', 'ws', 1)}ws", proxy=None, max_size=None) as socket:
            check_voice_and_hearing(socket)
            check_expression(socket)
    run(folder, pipeup, "eval", "--mock", "--quick", "--home", "home", "--out", "report")
    require((folder / "report/report.html").stat().st_size > 0, "eval wrote its report")


@contextmanager
def serving(pipeup: Path, folder: Path) -> Iterator[str]:
    command = [str(pipeup), *SMALLEST, "--no-browser", "--port", "0", "--home", "home"]
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline() if process.stdout else ""
            require(line.startswith("Ready: "), "it started")
            yield line.split()[1]
        finally:
            if process.poll() is None:  # on Windows the command is a launcher, and the app its child
                for child in psutil.Process(process.pid).children():
                    child.kill()
            process.kill()


def check_pages(url: str, clone: Path) -> None:
    files = [file for file in (clone / "static").rglob("*") if file.is_file() and file.name[0] != "."]
    paths = ["", "inspect", *(file.relative_to(clone).as_posix() for file in files)]
    with httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE) as client:
        missing = [path for path in paths if client.get(path).status_code != 200]
    require(not missing, f"both pages and {len(files)} files were served (missing: {missing or 'none'})")


def check_voice_and_hearing(socket: ClientConnection) -> None:
    """A reminder is read back without the model, so the words are plain ones. The model answers them."""
    socket.send(json.dumps({"type": "text", "text": "Remind me in ten minutes to water the garden."}))
    until(socket, "heard")
    events = until(socket, "audio_end")
    said = " ".join(event["text"] for event in events if event["type"] == "say")
    audio = [event for event in events if event["type"] == "audio"]
    pcm, rate = b"".join(base64.b64decode(event["pcm"]) for event in audio), audio[0]["rate"]
    time.sleep(len(pcm) / 2 / rate + 2)  # or it would rightly take its own voice for an echo
    socket.send(json.dumps({"type": "listen", "rate": rate}))
    socket.send(pcm)
    socket.send(json.dumps({"type": "mute"}))
    heard = until(socket, "heard")[-1]["text"]
    letters = [re.sub(r"\W", "", text.lower()) for text in (said, heard)]
    likeness = SequenceMatcher(None, letters[0], letters[1]).ratio()
    require(likeness >= LIKENESS, f"it said {said!r} and heard {heard!r}")
    require(bool(until(socket, "say")[-1]["text"]), "it answered")


def check_expression(socket: ClientConnection) -> None:
    face = cv2.cvtColor(cv2.resize(astronaut()[:300, 24:424], (480, 360)), cv2.COLOR_RGB2BGR)
    frame = {"type": "frame", "jpeg": base64.b64encode(cv2.imencode(".jpg", face)[1].tobytes()).decode()}
    for _ in range(PATIENCE):
        socket.send(json.dumps(frame))
        try:
            label = until(socket, "expression", seconds=0.5)[-1]["label"]
        except TimeoutError:
            continue
        return require(label == "happy", f"a smile was labelled {label}")
    return require(False, "a face got a label")


def until(socket: ClientConnection, kind: str, seconds: float = PATIENCE) -> list[dict[str, Any]]:
    events: list[dict[str, Any]] = []
    deadline = time.monotonic() + seconds
    while not events or events[-1]["type"] != kind:
        events.append(json.loads(socket.recv(max(0, deadline - time.monotonic()))))
        if events[-1]["type"] == "error":
            require(False, events[-1]["text"])
    return events


def run(folder: Path, *command: object) -> None:
    words = [str(part) for part in command]
    done = subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, errors="replace")
    if done.returncode:
        sys.exit(f"FAILED: {' '.join(words)}\n{done.stdout}{done.stderr}")


def require(met: bool, what: str) -> None:
    if not met:
        sys.exit(f"FAILED: {what}")
    print(f"  ok: {what}", flush=True)


if __name__ == "__main__":
    main()
