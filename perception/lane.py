"""Where a job runs: in order on a thread of its own when live, and at once in a replay."""

import logging
import threading
from collections.abc import Callable
from queue import SimpleQueue

Job = Callable[[], None]
Run = Callable[[Job], None]


class Lane:
    """Unlike an executor's, its thread is a daemon, so a long job cannot hold up Ctrl-C."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def __call__(self, job: Job) -> None:
        self._jobs.put(job)

    def _work(self) -> None:
        while True:
            try:
                self._jobs.get()()
            except Exception:
                logging.getLogger("pipeup").exception("A job failed; carrying on.")


def at_once(job: Job) -> None:
    job()
