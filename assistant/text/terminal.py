"""What the terminal is told. It all goes to stderr, since programs read stdout."""

import sys
import threading
from typing import Any

from tqdm import tqdm

_LOGGED_EVERY = 5.0  # seconds between a bar's lines when stderr is a file and cannot be redrawn


def warn(text: str) -> None:
    tqdm.write(text, file=sys.stderr)
    sys.stderr.flush()


def bar_interval() -> float:
    return 0.2 if sys.stderr.isatty() else _LOGGED_EVERY


class Bars:
    """Draws a progress bar for each download."""

    def __init__(self) -> None:
        tqdm.set_lock(threading.RLock())  # its own lock would start a second process
        self._bars: dict[str, Any] = {}

    def __call__(self, what: str, done: int, total: int) -> None:
        if what not in self._bars:
            self._bars[what] = tqdm(
                desc=what, initial=done, unit="B", unit_scale=True, mininterval=bar_interval()
            )
        bar = self._bars[what]
        bar.total = total or None
        bar.update(done - bar.n)
        if total and done >= total:
            bar.close()
