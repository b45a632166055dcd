"""Taking the companion's own voice out of the microphone."""

from collections import deque

import numpy as np

from perception.echo_path import EARLIEST, FRAME, LATEST, RATE, REACH, Delay, Powers, Room, powers
from perception.percepts import Samples

_MAX_QUEUED = 300 * RATE
_RINGING = 20 * FRAME
_KEPT = 24
_FOUND = 7.0
_LOST = 4.5
_LEAD = 64
_BANDS = np.unique(np.geomspace(10, 420, 29).astype(int))
_ABOVE = 5.0
_VOTES = 3.0
_HOLD = 8
_WAIT = 3
_FLOOR = 0.01
_SPREAD = 0.002
_TAIL = 0.6
_GAIN = 3.0
_OVER = 1.0
_MING = 0.03


def _bands(spectrum: Powers) -> Powers:
    return np.add.reduceat(spectrum, _BANDS)[:-1]


class _Run:
    def __init__(self) -> None:
        self.sound = np.zeros(0, np.float32)
        self.position = 0
        self.lag = 0
        self.room: Room | None = None
        self._delay = Delay()
        self._ringing = np.zeros(FRAME + 1)

    def _played(self, end: int, count: int) -> Samples:
        out = np.zeros(count, np.float32)
        start = end - count
        part = self.sound[max(0, start) : max(0, end)]
        out[max(0, -start) :][: len(part)] = part
        return out

    def step(self, heard: Samples) -> tuple[Samples, Powers] | None:
        self.position += FRAME
        if self.position < len(self.sound) + (self.lag if self.room else LATEST):
            played = self._played(self.position - EARLIEST, LATEST - EARLIEST + 2 * FRAME)
            lag, score = self._delay.update(heard[-2 * FRAME :], played)
            self.score = score
            if score > _FOUND and (not self.room or not -_LEAD < lag - self.lag < FRAME):
                self.lag = lag
                past = min(len(heard) // FRAME, max(2, (self.position - lag) // FRAME + 1), 8)
                ours = self._played(self.position - lag, past * FRAME)
                theirs = heard[-past * FRAME :]
                self.room = Room(min(1, max(_MING, _GAIN * float(theirs @ theirs / (ours @ ours + 1e-9)))))
                for back in range(past - 1, 0, -1):
                    self._through(self.room, heard, back)
        if not self.room:
            return None
        echo, doubt = self._through(self.room, heard, 0)
        now = powers(np.concatenate([np.zeros(FRAME, np.float32), echo]))
        self._ringing = np.maximum(_TAIL * self._ringing, now)
        return echo, doubt + _FLOOR * self._ringing + _SPREAD * self._ringing.mean()

    def _through(self, room: Room, heard: Samples, back: int) -> tuple[Samples, Powers]:
        end = len(heard) - back * FRAME
        played = self._played(self.position - back * FRAME - self.lag + _LEAD, REACH)
        return room.step(heard[end - FRAME : end], played)


class Echo:
    def __init__(self) -> None:
        self._runs: list[_Run] = []
        self._open: _Run | None = None
        self._held: Samples | None = None
        self._heard: deque[Samples] = deque([np.zeros(FRAME, np.float32)], _KEPT)
        self._left: deque[Samples] = deque([np.zeros(FRAME, np.float32)], _KEPT)
        self._levels: deque[Powers] = deque(maxlen=48)
        self._loud = 0
        self._hold = 0

    def play(self, samples: Samples) -> None:
        if self._held is not None:
            self._held = np.concatenate([self._held, samples])[:_MAX_QUEUED]
        elif len(samples):
            if not self._open or self._open.position > len(self._open.sound):
                self._open = _Run()
                self._runs.append(self._open)
            self._open.sound = np.concatenate([self._open.sound, samples])

    def pause(self) -> None:
        if self._held is None:
            self._held = self._cut()

    def resume(self) -> None:
        held, self._held = self._held, None
        if held is not None:
            self.play(held)

    def stop(self) -> None:
        self._cut()
        self._held = None

    def _cut(self) -> Samples:
        run, self._open = self._open, None
        if not run:
            return np.zeros(0, np.float32)
        run.sound, rest = run.sound[: run.position], run.sound[run.position :]
        return rest

    def clean(self, frame: Samples) -> Samples:
        self._heard.append(frame)
        self._runs = [run for run in self._runs if run.position < len(run.sound) + LATEST + _RINGING]
        if not self._runs:
            self._left.append(frame)
            self._levels.clear()
            return frame
        if not self._levels:
            past = list(self._left)
            self._loud = self._hold = 0
            for a, b in zip(past[1:], past[2:]):
                self._levels.append(_bands(powers(np.concatenate([a, b]))))
        heard = np.concatenate(self._heard)
        left, expected, found = frame, np.zeros(FRAME + 1), False
        for run in self._runs:
            if result := run.step(heard):
                left, expected, found = left - result[0], expected + result[1], True
                heard = np.concatenate([heard[:-FRAME], left])
        if left @ left > frame @ frame:
            left = frame
        both = np.concatenate([self._left[-1], left])
        self._left.append(left)
        spectrum = powers(both)
        level = _bands(spectrum)
        self._levels.append(level)
        noise = 2 * np.quantile(np.array(self._levels), 0.2, axis=0) + 1e-7
        votes = np.log2(np.maximum(1, level / (_ABOVE * (_bands(expected) + noise)))).clip(0, 2).sum()
        user = votes > _VOTES
        self.debug = votes, found, self._runs[-1].score, self._runs[-1].lag
        self._loud = self._loud + 1 if user else 0
        due = any(not run.room and run.position <= LATEST + _WAIT * FRAME for run in self._runs)
        if due and not self._hold and user and self._loud <= _WAIT:
            return np.zeros_like(frame)
        self._hold = _HOLD if user else max(0, self._hold - 1)
        if not found:
            return frame
        if not self._hold:
            return np.zeros_like(frame)
        smooth = np.convolve(spectrum, np.ones(3) / 3, "same")
        gains = np.clip(1 - _OVER * np.convolve(expected, np.ones(3) / 3, "same") / (smooth + 1e-12), 0.05, 1)
        cepstrum = np.fft.irfft(np.log(gains))
        cepstrum[1:FRAME] *= 2
        cepstrum[FRAME + 1 :] = 0
        return np.fft.irfft(np.fft.rfft(both) * np.exp(np.fft.rfft(cepstrum)))[FRAME:].astype(np.float32)
