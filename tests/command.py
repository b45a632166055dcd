"""The real command line in a process of its own, with a throwaway home and a free port."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import connect

APP = Path(__file__).resolve().parents[1] / "app.py"
PATIENCE_SECONDS = 60  # only ever spent by a failing test
# It is too small to choose among actions.
SMALL_MODEL = ["--runner", "embedded", "--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--off", "requests"]


@contextmanager
def started(home, *arguments, **variables):
    inherited = {
        name: value for name, value in os.environ.items() if name == "PIPEUP_CACHE" or "PIPEUP" not in name
    }
    port = [] if "--port" in arguments else ["--port", "0"]
    with subprocess.Popen(
        [sys.executable, APP, *map(str, arguments), *port, "--home", home, "--no-browser"],
        env=inherited | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(home, *arguments, **variables):
    with started(home, *arguments, **variables) as process:
        stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
    return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


def refusal(home, *arguments, **variables):
    """The one line with which it gives up."""
    result = finished(home, *arguments, **variables)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result.stderr
    return result.stderr


def ready(process):
    """The page's address, once the models are warm."""
    line = process.stdout.readline()
    assert line.startswith("Ready: "), line or process.stderr.read()
    return line.split()[1]


def dial(url):
    return connect(f"{url.replace('http', 'ws', 1)}ws", proxy=None, max_size=None, close_timeout=0.1)


def next_event(socket, kind, **fields):
    while (
        not {"type": kind, **fields}.items() <= (event := json.loads(socket.recv(PATIENCE_SECONDS))).items()
    ):
        pass
    return event
