"""The way from the loudspeaker to the microphone: how late the sound is, and what the room does to it."""

import numpy as np
from numpy.typing import NDArray

from perception.percepts import Samples

Powers = NDArray[np.float64]  # one for each frequency

RATE = 16000
FRAME = 512
EARLIEST = -2 * FRAME  # samples: after a pause the speaker may go on from a little ahead of our position
LATEST = 18 * FRAME  # samples: half a second, and a margin
BLOCKS = 10  # frames of reverberation that are subtracted, 320 ms
REACH = (BLOCKS + 1) * FRAME  # samples of played sound that one frame's echo is made of

_SPAN = LATEST - EARLIEST + 2 * FRAME
_TAPER = np.minimum(1, np.minimum(np.arange(2 * FRAME) / FRAME, np.arange(2 * FRAME)[::-1] / 96))
_TAPER = np.sin(np.pi / 2 * _TAPER) ** 2  # lopsided, so that the newest sound counts in full
_EDGES = np.minimum(1, np.minimum(np.arange(_SPAN), np.arange(_SPAN)[::-1]) / 256)
_HERTZ = np.fft.rfftfreq(_SPAN, 1 / RATE)
_CARRIED = (_HERTZ > 200) & (_HERTZ < 6000)  # what even a small loudspeaker plays
_MEMORY = 0.95  # a frame: evidence for a delay lasts about 0.6 s
_DECAY = np.array([1, *(0.3 * 0.5 ** np.arange(BLOCKS - 1))])[:, None]  # a usual room, in power a frame
_DRIFT = 0.004  # of the echo's power a frame: people move, and the two devices' clocks differ


def powers(two_frames: Samples) -> Powers:
    """The spectrum of the newer frame."""
    return np.abs(np.fft.rfft(two_frames * _TAPER)) ** 2


class Delay:
    """A running cross-correlation of phases alone, which a room's colouring and a voice's pitch leave sharp."""

    def __init__(self) -> None:
        self._scores = np.zeros(LATEST - EARLIEST + 1)
        self._chance = np.zeros(LATEST - EARLIEST + 1)

    def update(self, heard: Samples, played: Samples) -> tuple[int, float]:
        """The likeliest delay, and by how many deviations it beats chance.

        `heard` is the last two frames, and `played` is all that could be in them, from LATEST to EARLIEST.
        """
        ours = np.fft.rfft(played * _EDGES)
        theirs = np.fft.rfft(heard * _TAPER, _SPAN)
        ours *= _CARRIED / (np.abs(ours) + 1e-3)
        theirs /= np.abs(theirs) + 1e-6
        count = len(self._scores)
        scores = np.fft.irfft(ours * theirs.conj())[:count][::-1]
        # Chance is higher where the played sound is dense, so each delay is judged against its neighbours.
        total = np.cumsum(np.pad(scores**2, FRAME, mode="reflect"))
        nearby = (total[2 * FRAME :] - total[: -2 * FRAME]) / (2 * FRAME)
        self._scores = _MEMORY * self._scores + scores
        self._chance = _MEMORY**2 * self._chance + nearby
        beats = np.abs(self._scores) / np.sqrt(np.maximum(self._chance, self._chance.mean()) + 1e-12)
        return int(beats.argmax()) + EARLIEST, float(beats.max())


class Room:
    """A partitioned frequency-domain Kalman filter: it predicts the echo, and knows how unsure it is."""

    def __init__(self, gain: float) -> None:
        self._response = np.zeros((BLOCKS, FRAME + 1), complex)
        self._doubt = gain * _DECAY * np.ones(FRAME + 1)
        self._other = np.zeros(FRAME + 1)

    def step(self, heard: Samples, played: Samples) -> tuple[Samples, Powers]:
        """This frame's echo and the power it may be wrong by, given the last REACH samples to arrive."""
        blocks = np.lib.stride_tricks.sliding_window_view(played, 2 * FRAME)[::FRAME][::-1]
        spectra = np.fft.rfft(blocks)
        echo = np.fft.irfft((self._response * spectra).sum(0))[FRAME:]
        error = np.fft.rfft(np.concatenate([np.zeros(FRAME), heard - echo]))
        shares = self._doubt * np.abs(spectra) ** 2
        doubt = shares.sum(0) / 2
        # Whatever else is in the microphone, the user above all, slows the learning at its frequencies.
        self._other = 0.5 * self._other + 0.5 * np.abs(error) ** 2
        total = 2 * doubt + self._other + 1e-9
        change = np.fft.irfft(self._doubt * spectra.conj() * (2 * error / total))
        self._response += np.fft.rfft(change[:, :FRAME], 2 * FRAME)
        self._doubt *= 1 - 0.5 * shares / total
        self._doubt += _DRIFT * np.abs(self._response) ** 2
        return echo.astype(np.float32), doubt
