"""The system's default microphone."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from perception.devices import open_stream

_LOST_SECONDS = 3.0  # without one block; a Bluetooth headset can take two to wake
_MAX_BLOCKS = 300  # about ten seconds may wait for a slow listener; the rest is dropped
_CLOSE_SECONDS = 0.5  # a stuck driver must not hold up Ctrl-C


class Microphone:
    """Calls `hear` with 16-bit mono PCM and its rate, and `lost` with the reason if the device goes away.

    Both are called on the microphone's own thread.
    """

    def __init__(self, hear: Callable[[bytes, int], None], lost: Callable[[str], None]) -> None:
        self._hear, self._lost = hear, lost
        self._thread: threading.Thread | None = None
        self._closed = threading.Event()

    def start(self) -> None:
        """Begin listening, unless it already is. OSError says what is missing."""
        if self._thread and not self._closed.is_set():
            return
        blocks: queue.Queue[bytes] = queue.Queue(_MAX_BLOCKS)
        awake = threading.Event()

        def arrived(data: Any, *_: object) -> None:
            with suppress(queue.Full):
                blocks.put_nowait(bytes(data))
            awake.set()

        stream = open_stream("input", arrived)
        self._closed = threading.Event()
        self._thread = threading.Thread(
            target=self._listen, args=(stream, blocks, self._closed), name="microphone", daemon=True
        )
        self._thread.start()
        # Sound played while the devices wake comes out at an unknown time, and is then taken for the user.
        awake.wait(_LOST_SECONDS)

    def close(self) -> None:
        """Release the device. `start` takes it again."""
        self._closed.set()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(_CLOSE_SECONDS)

    def _listen(self, stream: Any, blocks: queue.Queue[bytes], closed: threading.Event) -> None:
        rate = round(stream.samplerate)
        try:
            while (block := blocks.get(timeout=_LOST_SECONDS)) and not closed.is_set():
                self._hear(block, rate)
        except queue.Empty:
            if not closed.is_set():
                closed.set()
                self._lost("The microphone stopped: connect it again, then switch listening off and on.")
        finally:
            closed.set()
            stream.close()
