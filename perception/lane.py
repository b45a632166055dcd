"""Where a job runs: in order on a thread of its own when live, and at once in a replay."""

import logging
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue

Job = Callable[[], None]
Run = Callable[[Job], None]


class Lane:
    """Unlike an executor's, its thread is a daemon, so a long job cannot hold up Ctrl-C."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        threading.Thread(target=_work, args=[self._jobs], name=name, daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)  # the thread ends once nobody can give it a job

    def __call__(self, job: Job) -> None:
        self._jobs.put(job)


def _work(jobs: SimpleQueue[Job | None]) -> None:
    while job := jobs.get():
        try:
            job()
        except Exception:
            logging.getLogger("pipeup").exception("A job failed; carrying on.")
        del job  # it may hold the lane's owner, and so the lane


def at_once(job: Job) -> None:
    job()
