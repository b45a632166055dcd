"""Stopping a model call from another thread."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


class Cancel:
    """Set from any thread, without blocking, to end the calls that were given it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._set = False
        self._reactions: list[Callable[[], None]] = []

    def set(self) -> None:
        with self._lock:
            self._set = True
            while self._reactions:
                self._reactions.pop()()

    def is_set(self) -> bool:
        return self._set

    @contextmanager
    def calling(self, reaction: Callable[[], None]) -> Iterator[None]:
        """Calls `reaction`, which must not block, if this is set before the block ends."""
        with self._lock:
            self._reactions.append(reaction)
        if self._set:
            self.set()
        try:
            yield
        finally:
            with self._lock:
                if reaction in self._reactions:
                    self._reactions.remove(reaction)

    @contextmanager
    def hanging_up(self, connection: socket.socket) -> Iterator[None]:
        """Shuts the connection down if this is set before the block ends, which wakes whoever reads it."""

        def hang_up() -> None:
            with suppress(OSError):  # already closed from the other end
                twin.shutdown(socket.SHUT_RDWR)

        with connection.dup() as twin, self.calling(hang_up):  # TLS takes the original over
            yield
