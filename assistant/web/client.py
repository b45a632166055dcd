"""One connected page: its outgoing queue, and the only thread that writes to it."""

import threading
from collections import deque
from collections.abc import Callable

MAX_BACKLOG_BYTES = 16_000_000  # four minutes of speech: a client this far behind has stalled


class Client:
    def __init__(self, write: Callable[[str], None], hang_up: Callable[[], None]) -> None:
        """`write` may block, and raises OSError when the client is gone. `hang_up` unblocks it."""
        self._write = write
        self._hang_up = hang_up
        self._backlog: deque[str] = deque()
        self._bytes = 0
        self._open = True
        self._changed = threading.Condition()
        threading.Thread(target=self._drain, name="socket writer", daemon=True).start()

    def send(self, line: str) -> None:
        """Never blocks."""
        with self._changed:
            if self._bytes + len(line) > MAX_BACKLOG_BYTES:
                self.close()
            if self._open:
                self._backlog.append(line)
                self._bytes += len(line)
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            if self._open:
                self._open = False
                self._backlog.clear()
                self._changed.notify()
                self._hang_up()

    def _drain(self) -> None:
        try:
            while (line := self._next()) is not None:
                self._write(line)
        except OSError:
            self.close()

    def _next(self) -> str | None:
        with self._changed:
            self._changed.wait_for(lambda: self._backlog or not self._open)
            if not self._open:
                return None
            self._bytes -= len(self._backlog[0])
            return self._backlog.popleft()
