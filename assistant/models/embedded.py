"""The embedded runner: llama.cpp in a child process, started again if it dies."""

import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from assistant.messages import Problem
from assistant.models import system, tuning
from assistant.models.cancel import Cancel
from assistant.models.downloads import Progress
from assistant.models.request import Request
from assistant.models.servers import Runner
from assistant.models.slots import Slots
from assistant.models.weights import cores, find_weights

CONTEXT_TOKENS = 5120  # half of it goes to the menu of actions
MAX_THREADS = 8  # writing is bound by memory speed, so more only crowd out hearing
RESTART_WAITS_SECONDS = (0, 0.5, 2, 5, 15)  # one for each crash in a row; then it gives up
STEADY_SECONDS = 60  # a child that lived this long was not in a crash loop
EXIT_SECONDS = 0.4  # how long close() waits to collect the killed child


class Embedded:
    """Serves a model until it is closed. The constructor returns once the model is loaded."""

    def __init__(self, model: str | None, progress: Progress, notice: Callable[[str], None]) -> None:
        self._weights = find_weights(model, progress, notice)
        self._notice, self._slots = notice, Slots(self._weights.path)
        self._tuned = self._weights.name == tuning.MODEL
        self._key = secrets.token_urlsafe(24)
        self._closed = threading.Event()
        self._spawning = threading.Lock()
        self._child: subprocess.Popen[str] | None = None
        self._small_keys = True
        try:
            url = self._first_start()
        except BaseException:
            self.close()
            raise
        self.runner = Runner(
            f"{url}/v1", self._key, self._weights.name, "embedded", True, CONTEXT_TOKENS, tuned=self._tuned
        )
        threading.Thread(target=self._keep_alive, name="embedded runner", daemon=True).start()

    @property
    def pid(self) -> int | None:
        """The current child's process id."""
        return self._child.pid if self._child else None

    def prepare(self, request: Request, cancel: Cancel) -> Request:
        return self._slots.prepare(self.runner, self.pid, request, cancel)

    def close(self) -> None:
        with self._spawning:
            self._closed.set()
        if self._child:
            self._child.kill()  # it holds nothing worth saving
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(EXIT_SECONDS)

    def _first_start(self) -> str:
        try:
            return self._start(port=0)
        except Problem:  # a model whose heads are no multiple of 32 wide cannot have eight-bit keys
            self._small_keys = False
            return self._start(port=0)

    def _start(self, port: int) -> str:
        """Starts a child and returns its address once it is ready."""
        with self._spawning:
            if self._closed.is_set():
                raise Problem("The embedded runner was closed.")
            child = self._child = _spawn()
        assert child.stdin and child.stdout
        settings = {
            "path": str(self._weights.path),
            "adapters": [str(tuning.ADAPTER)] * self._tuned,
            "port": port,
            "key": self._key,
            "context": CONTEXT_TOKENS,
            "prefixes": f"{self._slots.folder}{os.sep}",
            "small_keys": self._small_keys,
            "threads": min(cores(), MAX_THREADS),
        }
        with suppress(OSError):  # if it is dead already, its output says why
            print(json.dumps(settings), file=child.stdin, flush=True)
        cause = lacking = ""
        for line in child.stdout:
            if line.startswith("ready "):
                return line.split()[1]
            lacking = lacking or system.advice(line)
            if not cause and "error" in line.lower():
                cause = line.rpartition(": ")[2].strip()[:200]
        self._wait_for_exit()
        if lacking := lacking or system.advice("", child.returncode):
            raise Problem(lacking)
        raise Problem(
            f"Could not load {self._weights.path} ({cause or f'exit code {child.returncode}'}). "
            "Check that it is a whole GGUF chat model and fits in memory, or choose another --model."
        )

    def _wait_for_exit(self) -> None:
        assert self._child and self._child.stdout
        with suppress(OSError), self._child:
            for _ in self._child.stdout:  # drained, so that the child never blocks on its log
                pass

    def _keep_alive(self) -> None:
        port = urlsplit(self.runner.url).port or 0
        self._wait_for_exit()
        crashes = 0
        while crashes < len(RESTART_WAITS_SECONDS):
            if self._closed.wait(RESTART_WAITS_SECONDS[crashes]):
                return
            if crashes == 0:  # a notice stays in view, so it must still be true later
                self._notice("The language model stopped unexpectedly, and had to be started again.")
            crashes += 1
            with suppress(Problem, OSError):
                self._start(port)
                started = time.monotonic()
                self._wait_for_exit()
                if time.monotonic() - started > STEADY_SECONDS:
                    crashes = 0
        if not self._closed.is_set():
            self._notice("The language model keeps stopping. Free some memory or choose a smaller --model.")


def _spawn() -> subprocess.Popen[str]:
    # A process group of its own keeps the terminal's Ctrl-C away. A session of its own would too,
    # but Linux then schedules it apart and its lower priority counts for nothing.
    flags, group = 0, None
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        group = 0
    return subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        creationflags=flags,
        process_group=group,
    )
