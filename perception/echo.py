"""Taking the companion's own voice out of the microphone.

The played sound is known exactly. So its delay is found, its echo is predicted and subtracted, and what is
left is let through only when it is louder than that prediction's error could explain.
"""

from collections import deque
from itertools import pairwise

import numpy as np

from perception.echo_path import FRAME, HERTZ, LATEST, RATE, Delay, Powers, Room, excerpt, powers
from perception.percepts import Samples

_MAX_SAMPLES = 600 * RATE  # of one unbroken stretch of speech; more is ignored
_RINGING = 20 * FRAME  # samples that a live room takes to fall silent
_SLACK = 2 * FRAME  # samples by which the speaker may stop sooner or later than we count
_FOUND = 7.0  # deviations: among ten thousand delays, chance reaches about five
_SURE = 10.0  # deviations that chance never reaches
_LOST = 4.5  # deviations, under which a delay that was never sure turns out to have been chance
_CATCH_UP = 8  # past frames that the room is learnt from as soon as the delay is found
_LEAST_ECHO = 0.03  # of the played power, -15 dB, assumed until the room has been learnt
_TAIL = 0.6  # of the echo's power, left a frame later in a live room
_UNCANCELLED = 0.01 + 0.03 * (HERTZ / 5000) ** 2  # of that power: late reverberation and clock drift
_DISTORTION = 0.002  # of that power, which a small loudspeaker spreads over all frequencies

_BANDS = np.unique(np.geomspace(10, 420, 29).astype(int))  # edges, 150 to 6,500 Hz
_NOISE_FRAMES = 48  # the background is the quiet end of the last 1.5 s
_MARGIN = 5.0  # times the expected power, above which a band votes that someone is speaking
_VOTES = 3.0  # that make a frame more than echo; a band has up to two
_HOLD = 8  # frames let through after that, for the soft ends of words
_WAIT = 3  # frames of a new sound held back while it may be an echo whose delay is not found yet
_WAIT_WITHOUT_ECHO = 1  # and if the last line had no echo, as with headphones
_MIN_GAIN = 0.05  # of the mask: deeper holes cost Whisper more than the echo does
_SILENCE = np.zeros(FRAME, np.float32)


class _Stretch:
    """Sound that plays without a break, and so has one delay."""

    def __init__(self) -> None:
        self.sound: Samples = np.zeros(0, np.float32)
        self.position = 0
        self.room: Room | None = None
        self._delay = Delay()
        self._ringing = np.zeros(FRAME + 1)
        self._best = 0.0
        self._cut_at: int | None = None

    def cut(self) -> Samples:
        """End it here, and return what has not sounded."""
        rest = self.sound[self.position :]
        if len(rest):
            self._cut_at, self.sound = self.position, self.sound[: self.position + _SLACK]
        return rest

    def step(self, heard: Samples, noise: Powers) -> tuple[Samples, Powers]:
        """The echo in the last frame of `heard`, and the power that may be left once it is subtracted."""
        self.position += FRAME
        resting = self._best > _SURE and self.position // FRAME % 2  # then it only watches for a jump
        if self.position < len(self.sound) + LATEST and not resting:
            delay, score = self._delay.update(heard[-2 * FRAME :], noise, self.sound, self.position)
            self._best = max(self._best, score)
            if score > _FOUND and not (self.room and self.room.covers(delay)):
                self.room = self._learn(heard, delay)
            elif score < _LOST and self._best < _SURE:
                self.room = None
        if not self.room:
            return _SILENCE, np.zeros(FRAME + 1)
        echo, doubt = self.room.step(heard[-FRAME:], self.sound, self.position)
        self._ringing = np.maximum(_TAIL * self._ringing, powers(np.concatenate([_SILENCE, echo])))
        if self._cut_at is not None and self.position - self.room.delay > self._cut_at - _SLACK:
            doubt += self._ringing / 2
        return echo, doubt + _UNCANCELLED * self._ringing + _DISTORTION * self._ringing.mean()

    def _learn(self, heard: Samples, delay: int) -> Room:
        count = min(len(heard) // FRAME, max(2, (self.position - delay) // FRAME + 1))
        ours, theirs = excerpt(self.sound, self.position - delay, count * FRAME), heard[-count * FRAME :]
        # Start from more than has been heard so far: the reverberation is yet to build up.
        room = Room(delay, float(np.clip(3 * (theirs @ theirs) / (ours @ ours + 1e-9), _LEAST_ECHO, 1)))
        for back in range(count - 1, 0, -1):
            room.step(heard[-(back + 1) * FRAME : -back * FRAME], self.sound, self.position - back * FRAME)
        return room


class Echo:
    """Told what the speaker is given, it cleans the microphone's frames, which are its only clock."""

    def __init__(self) -> None:
        self._stretches: list[_Stretch] = []  # all that may still be heard
        self._playing: _Stretch | None = None
        self._held: Samples | None = None  # while paused
        self._heard: deque[Samples] = deque(maxlen=_NOISE_FRAMES // 2)
        self._levels: deque[Powers] = deque(maxlen=_NOISE_FRAMES)
        self._last = _SILENCE  # the previous frame, less its echo
        self._loud = 0  # frames in a row that were more than echo
        self._hold = 0
        self._wait = _WAIT

    def play(self, samples: Samples) -> None:
        """Queue 16 kHz sound behind what is already playing."""
        if self._held is not None:
            self._held = np.concatenate([self._held, samples])[:_MAX_SAMPLES]
        elif len(samples):
            if not self._playing or self._playing.position > len(self._playing.sound):
                self._playing = _Stretch()
                self._stretches.append(self._playing)
            self._playing.sound = np.concatenate([self._playing.sound, samples])[:_MAX_SAMPLES]

    def pause(self) -> None:
        if self._held is None:
            self._held = self._cut()

    def resume(self) -> None:
        held, self._held = self._held, None
        if held is not None:
            self.play(held)

    def stop(self) -> None:
        """Drop what has not sounded. It also ends a pause."""
        self._cut()
        self._held = None

    def clean(self, frame: Samples) -> Samples:
        """The next 512 samples at 16 kHz without their echo, and with no delay."""
        self._stretches = [s for s in self._stretches if s.position < len(s.sound) + LATEST + _RINGING]
        if not self._stretches:
            self._heard.append(frame)
            self._levels.clear()
            return frame
        if not self._levels:
            self._wake()
        self._heard.append(frame)
        noise = self._noise()
        left, expected = self._subtract(noise)
        both, self._last = np.concatenate([self._last, left]), left
        spectrum = powers(both)
        self._levels.append(_bands(spectrum))
        if not self._passes(_votes(self._levels[-1], _bands(expected) + noise)):
            return np.zeros_like(frame)
        return _masked(both, spectrum, expected) if expected.any() else frame

    def _cut(self) -> Samples:
        playing, self._playing = self._playing, None
        return playing.cut() if playing else _SILENCE[:0]

    def _wake(self) -> None:
        """Catch up on the background, which is not followed while nothing plays."""
        while len(self._heard) < 2:
            self._heard.appendleft(_SILENCE)
        self._levels.extend(_bands(powers(np.concatenate(pair))) for pair in pairwise(self._heard))
        noise = self._noise()
        talking = all(_votes(level, noise) > _VOTES for level in list(self._levels)[-_WAIT:])
        self._last, self._loud, self._hold = self._heard[-1], _WAIT * talking, 0

    def _noise(self) -> Powers:
        quiet: Powers = np.sort(np.array(self._levels), axis=0)[len(self._levels) // 5]
        return 2 * quiet + 1e-7  # steady noise averages about twice its quietest fifth

    def _subtract(self, noise: Powers) -> tuple[Samples, Powers]:
        heard, expected = np.concatenate(list(self._heard)[-_CATCH_UP:]), np.zeros(FRAME + 1)
        spread = np.interp(np.arange(FRAME + 1), (_BANDS[:-1] + _BANDS[1:]) / 2, noise / np.diff(_BANDS))
        for stretch in self._stretches:
            known = stretch.room
            echo, unsure = stretch.step(heard, spread)
            if stretch.room and stretch.room is not known:
                self._hold = 0  # what was being let through was this echo
            heard[-FRAME:] -= echo
            expected += unsure
        frame, left = self._heard[-1], heard[-FRAME:]
        # Subtracting an echo that did not come, as when the speaker stops early, would add one.
        return (left if left @ left <= frame @ frame else frame), expected

    def _passes(self, votes: float) -> bool:
        self._loud = self._loud + 1 if votes > _VOTES else 0
        due = any(not s.room and s.position <= LATEST + _WAIT * FRAME for s in self._stretches)
        found = any(s.room for s in self._stretches)
        if found:
            self._wait = _WAIT
        elif any(LATEST + RATE // 2 < s.position < len(s.sound) for s in self._stretches):
            self._wait = _WAIT_WITHOUT_ECHO
        if due and not self._hold and 0 < self._loud <= self._wait:
            return False
        self._hold = _HOLD if self._loud else max(0, self._hold - 1)
        return self._hold > 0 or not found


def _bands(spectrum: Powers) -> Powers:
    return np.add.reduceat(spectrum, _BANDS)[:-1]


def _votes(level: Powers, expected: Powers) -> float:
    return float(np.log2(np.clip(level / (_MARGIN * expected), 1, 4)).sum())


def _masked(two_frames: Samples, spectrum: Powers, expected: Powers) -> Samples:
    """Turns down the frequencies that are mostly echo, with a minimum-phase filter, which need not wait."""
    ours, all_of_it = (np.convolve(power, np.ones(3), "same") for power in (expected, spectrum))
    cepstrum = np.fft.irfft(np.log(np.clip(1 - ours / (all_of_it + 1e-12), _MIN_GAIN, 1)))
    cepstrum[1:FRAME] *= 2
    cepstrum[FRAME + 1 :] = 0
    return np.fft.irfft(np.fft.rfft(two_frames) * np.exp(np.fft.rfft(cepstrum)))[FRAME:].astype(np.float32)
