"""Shell commands. Each is shown to the user first, and that yes is the only guard."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from assistant.messages import Problem
from assistant.work.abilities import SECONDS, Ability, decode, texts
from assistant.work.steps import Fields, Tool

_MOST_BYTES = 1_000_000  # of output, beyond which a command is taken to have run away


class Shell:
    def __init__(self, folder: Path, seconds: float = SECONDS) -> None:
        self._folder, self._seconds = folder, seconds
        self._running: set[psutil.Popen] = set()

    def ability(self) -> Ability:
        tool = Tool("shell", "Runs a shell command, and gives what it prints.", texts("command"))
        return Ability(tool, self._run, lambda given: f"Run this in {self._folder}?\n{given['command']}")

    def close(self) -> None:
        for process in self._running.copy():
            _stop(process)

    def _run(self, given: Fields, _: bool) -> str:
        secret = ("PIPEUP_", "OPENAI_")
        with psutil.Popen(
            given["command"],
            shell=True,
            cwd=self._folder,
            env={name: value for name, value in os.environ.items() if not name.startswith(secret)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            self._running.add(process)
            late = threading.Event()

            def expire() -> None:
                late.set()
                _stop(process)

            timer = threading.Timer(self._seconds, expire)
            timer.start()
            output = process.stdout.read(_MOST_BYTES + 1)
            if len(output) > _MOST_BYTES:
                _stop(process)
            status = process.wait()
            timer.cancel()
            self._running.discard(process)
        if late.is_set() or len(output) > _MOST_BYTES:
            raise Problem(
                f"The command {'took too long' if late.is_set() else 'printed too much'}, so I stopped it."
            )
        if status:
            raise Problem(f"The command failed with status {int(status)}.")
        return decode(output)[0].strip()


def _stop(process: psutil.Popen) -> None:
    """With all that it started."""
    with suppress(psutil.Error):
        for each in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                each.kill()
    if sys.platform != "win32":  # where a child that outlived the shell can still be found, by its group
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
