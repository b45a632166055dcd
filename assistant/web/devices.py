"""Which page's microphone and camera reach the senses: one of each at a time."""

import threading
from typing import Protocol

from assistant.web.client import Client
from perception.percepts import Clock

_CAMERA_STALE_SECONDS = 3.0  # four missed frames: that page is frozen, so another may take over


class Senses(Protocol):
    """Called on the sockets' threads. Every call is quick, and any may raise Problem."""

    def hear(self, pcm: bytes, rate: int) -> None:
        """The next 16-bit mono samples."""

    def hush(self) -> None:
        """The microphone stopped: close the turn now."""

    def hold(self, held: bool) -> None:
        """The push-to-talk key went down or up."""

    def see(self, jpeg: bytes) -> None:
        """The next camera frame."""

    def blind(self) -> None:
        """The camera stopped."""

    def choose(self, name: str, value: str | bool) -> None:
        """The user changed a setting."""


class Devices:
    def __init__(self, clock: Clock, senses: Senses) -> None:
        self._clock = clock
        self._senses = senses
        self._lock = threading.Lock()  # not the room's, so the senses are free to emit
        self._listeners: list[Client] = []  # the last one is heard
        self._holding = False
        self._watcher: Client | None = None
        self._seen_at = 0.0

    def listen(self, client: Client) -> None:
        with self._lock:
            if self._listeners and not self._is_heard(client):
                self._stop_hearing()
            self._listeners = [*(other for other in self._listeners if other is not client), client]

    def hear(self, client: Client, pcm: bytes, rate: int) -> None:
        with self._lock:
            if self._is_heard(client):
                self._senses.hear(pcm, rate)

    def hold(self, client: Client, held: bool) -> None:
        with self._lock:
            # With no page listening, the key belongs to the system's microphone.
            if (self._is_heard(client) or not self._listeners) and held != self._holding:
                self._holding = held
                self._senses.hold(held)

    def mute(self, client: Client) -> None:
        with self._lock:
            was_heard = self._is_heard(client)
            self._listeners = [other for other in self._listeners if other is not client]
            if was_heard or (self._holding and not self._listeners):
                self._stop_hearing()

    def see(self, client: Client, jpeg: bytes) -> None:
        with self._lock:
            now = self._clock()
            if self._watcher in (None, client) or now - self._seen_at > _CAMERA_STALE_SECONDS:
                self._watcher, self._seen_at = client, now
                self._senses.see(jpeg)

    def blind(self, client: Client) -> None:
        with self._lock:
            if self._watcher is client:
                self._watcher = None
                self._senses.blind()

    def _is_heard(self, client: Client) -> bool:
        return self._listeners[-1:] == [client]

    def _stop_hearing(self) -> None:
        if self._holding:
            self._holding = False
            self._senses.hold(False)
        self._senses.hush()
