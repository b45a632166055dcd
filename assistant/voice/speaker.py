"""The system's default speaker, standing in for the page's player."""

import base64
import logging
import queue
import threading
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import soxr

from assistant.messages import Event, Played, Problem
from perception.devices import open_stream
from perception.percepts import Clock, Post

_EVENTS = {"audio", "audio_pause", "audio_resume", "audio_end", "cut"}
_REPORT_SECONDS = 0.18  # between reports: less than a word
_MAX_SECONDS = 600  # of one utterance may wait to be played; more is dropped
_CLOSE_SECONDS = 0.5  # a stuck driver must not hold up Ctrl-C


@dataclass
class _Line:
    """One utterance. Only the speaker's thread adds to `waiting`, and only the device's takes from it."""

    number: int
    waiting: bytearray = field(default_factory=bytearray)
    handed: float = 0.0  # seconds given to the device
    reported: float = 0.0
    paused: bool = False
    ended: bool = False
    cut: bool = False


class Speaker:
    """Plays `audio` events back to back, and posts how much of them has sounded."""

    def __init__(self, clock: Clock, post: Post) -> None:
        self.silent = False  # time passes as usual, but nothing sounds
        self._clock, self._post = clock, post
        self._line = _Line(-1)
        self._inbox: queue.SimpleQueue[Event | Played | None] = queue.SimpleQueue()
        self._buffered: deque[tuple[_Line, float]] = deque()  # where each block in the device ends
        self._rate, self._blocks_buffered = 1, 0
        try:
            self._stream = self._open()
        except OSError as error:
            raise Problem(str(error)) from error
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def emit(self, event: Event) -> None:
        if event["type"] in _EVENTS:
            self._inbox.put(event)

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _open(self) -> Any:
        stream = open_stream("output", self._fill)
        self._rate = round(stream.samplerate)
        self._blocks_buffered = round(stream.latency * stream.samplerate / stream.blocksize)
        return stream

    def _run(self) -> None:
        try:
            while (item := self._inbox.get()) is not None:
                if isinstance(item, Played):
                    self._post(item)
                else:
                    self._follow(item)
        finally:
            self._stream.close()

    def _follow(self, event: Event) -> None:
        if event["utterance"] > self._line.number:
            self._line = _Line(event["utterance"])
            self._revive()
        line, kind = self._line, event["type"]
        if event["utterance"] < line.number or line.cut:
            return
        if kind == "audio":
            if not line.ended and len(line.waiting) < 2 * self._rate * _MAX_SECONDS:
                samples = np.frombuffer(base64.b64decode(event["pcm"]), "<i2")
                line.waiting += soxr.resample(samples, event["rate"], self._rate).tobytes()
        elif kind == "audio_end":
            line.ended = True
        elif kind == "cut":
            line.cut = True
        else:
            line.paused = kind == "audio_pause"

    def _revive(self) -> None:
        """A speaker that was unplugged is looked for again at each new utterance."""
        if not self._stream.closed and self._stream.active:
            return
        self._stream.close()
        try:
            self._stream = self._open()
        except OSError as error:
            self._line.cut = True
            logging.getLogger(__name__).warning("%s", error)

    def _fill(self, block: Any, *_: object) -> None:
        """On the device's thread, which must never wait."""
        line = self._line
        sound = b"" if line.paused or line.cut else bytes(line.waiting[: len(block)])
        del line.waiting[: len(sound)]
        block[:] = (b"" if self.silent else sound).ljust(len(block), b"\0")
        line.handed += len(sound) / 2 / self._rate
        self._buffered.append((line, line.handed))
        while len(self._buffered) > self._blocks_buffered:
            self._report(*self._buffered.popleft())

    def _report(self, line: _Line, seconds: float) -> None:
        stopped = seconds == line.handed  # at the end, at a pause, or waiting for the next piece
        if seconds > line.reported + (0 if stopped else _REPORT_SECONDS):
            line.reported = seconds
            self._inbox.put(Played(self._clock(), line.number, round(seconds, 4)))
