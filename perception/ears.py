"""The way from a microphone's bytes to hearing: resampling, echo removal and framing, on one lane."""

import numpy as np
import soxr

from perception.echo import Echo
from perception.hearing import Hearing
from perception.lane import Run
from perception.percepts import Clock, Samples
from perception.vad import FRAME, RATE

_STALLED = 1.0  # seconds without audio after which the microphone has stopped, and so has the turn
_BEHIND = 0.25  # seconds of waiting audio beyond which partial readings are skipped
_MOST_WAITING = 900.0  # seconds of audio not yet heard


def samples(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)


class Ears:
    """Its methods return at once and may be called from any thread; `hear` from one at a time."""

    def __init__(self, hearing: Hearing, clock: Clock, run: Run) -> None:
        self._hearing, self._clock, self._run = hearing, clock, run
        self._echo = Echo()
        self._rate = 0
        self._resampler: soxr.ResampleStream | None = None
        self._left_over = np.zeros(0, np.float32)
        self._received = self._heard = 0.0  # seconds of audio
        self._received_at = 0.0
        self._missed = np.zeros(0, np.float32)  # sound handed to a speaker while no microphone was on
        self._missed_at = 0.0  # when its first sample was due

    def hear(self, pcm: bytes, rate: int) -> None:
        if self._received - self._heard > _MOST_WAITING:
            raise ValueError("Audio is arriving faster than it can be heard; send it in real time.")
        self._received += len(pcm) / 2 / rate
        self._received_at = now = self._clock()
        self._run(lambda: self._hear(pcm, rate, now))

    def hush(self) -> None:
        self._run(self._hearing.close)

    def hold(self, held: bool) -> None:
        self._run(lambda: setattr(self._hearing, "held", held))
        if not held:
            self.hush()

    def attend(self, closely: bool) -> None:
        self._hearing.closely = closely

    def tick(self) -> None:
        if self._hearing.in_turn and self._clock() - self._received_at > _STALLED:
            self.hush()

    def playing(self, pcm: bytes, rate: int) -> None:
        """What has just been handed to a speaker, and so may come back."""
        now, listening = self._clock(), self._listening()
        self._run(lambda: self._play(soxr.resample(samples(pcm), rate, RATE), now, listening))

    def playback(self, change: str) -> None:
        """The speaker was told to "pause", "resume" or "stop"."""
        self._run(lambda: setattr(self, "_missed", self._missed[:0]))
        self._run({"pause": self._echo.pause, "resume": self._echo.resume, "stop": self._echo.stop}[change])

    def _listening(self) -> bool:
        # The echo filter's clock is the microphone, so with none it would only pile sound up.
        return self._received > 0 and self._clock() - self._received_at <= _STALLED

    def _play(self, sound: Samples, now: float, listening: bool) -> None:
        sound = np.concatenate([self._take_missed(now), sound])
        if listening:
            self._echo.play(sound)
        else:
            self._missed, self._missed_at = sound, now

    def _take_missed(self, now: float) -> Samples:
        """What of it is still to sound. A microphone often opens in the middle of the greeting."""
        missed, self._missed = self._missed, np.zeros(0, np.float32)
        return missed[max(0, round((now - self._missed_at) * RATE)) :]

    def _hear(self, pcm: bytes, rate: int, now: float) -> None:
        if len(self._missed):
            self._echo.play(self._take_missed(now - len(pcm) / 2 / rate))
        if self._resampler is None or rate != self._rate:
            self._rate, self._resampler = rate, soxr.ResampleStream(rate, RATE, 1, quality="LQ")
        self._heard += len(pcm) / 2 / rate
        audio = np.concatenate([self._left_over, self._resampler.resample_chunk(samples(pcm))])
        whole = len(audio) - len(audio) % FRAME
        self._left_over = audio[whole:]
        for start in range(0, whole, FRAME):
            waiting = self._received - self._heard + (whole - start) / RATE
            self._hearing.hear(self._echo.clean(audio[start : start + FRAME]), behind=waiting > _BEHIND)
