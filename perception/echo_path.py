"""The way from the loudspeaker to the microphone: how late the sound is, and what the room does to it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from perception.percepts import Samples

Powers = NDArray[np.float64]  # one for each frequency in HERTZ, or for each band

RATE = 16000
FRAME = 512
HERTZ = np.fft.rfftfreq(2 * FRAME, 1 / RATE)

_EARLIEST = -2 * FRAME  # samples: after a pause the speaker may go on from a little ahead of our position
LATEST = 18 * FRAME  # samples: half a second, and a margin
_SPAN = LATEST - _EARLIEST + 2 * FRAME
_MEMORY = 0.95  # a frame: evidence for a delay lasts about 0.6 s
_NOISE_MARGIN = 8  # times the background, under which a frequency counts for less
_FAINT = 0.03  # size in the spectrum of played sound, about -53 dB, under which it counts for less
_CARRIED = (HERTZ > 150) & (HERTZ < 7000)  # what loudspeakers and resamplers let through
_HANN = np.hanning(FRAME + 1)[:-1].astype(np.float32)
_TAPER = np.concatenate([np.hanning(2 * FRAME)[:FRAME], np.ones(FRAME - 96), np.hanning(192)[96:]])

_BLOCKS = 10  # frames of reverberation that are subtracted, 320 ms
_DECAY = np.array([1, *(0.3 * 0.5 ** np.arange(_BLOCKS - 1))])[:, None]  # a usual room, in power a frame
_LEAD = 64  # samples of the response kept ahead of its peak, for fractions of a sample and for drift
# Of the echo's power, a frame. People move, and two devices' clocks differ, which tells most on high notes.
_DRIFT = 0.004 + 0.03 * (HERTZ / 5000) ** 2


def excerpt(sound: Samples, end: int, count: int) -> Samples:
    """The `count` samples before `end`, with silence beyond the sound's own ends."""
    out = np.zeros(count, np.float32)
    part = sound[max(0, end - count) : max(0, end)]
    out[max(0, count - end) :][: len(part)] = part
    return out


def powers(two_frames: Samples) -> Powers:
    """The spectrum, through a lopsided window in which the newest sound counts in full."""
    return np.abs(np.fft.rfft(two_frames * _TAPER)) ** 2


class Delay:
    """A running cross-correlation of phases alone, which stays sharp whatever the room and the pitch."""

    def __init__(self) -> None:
        self._scores = np.zeros(LATEST - _EARLIEST + 1)
        self._chance = 1e-12

    def update(self, heard: Samples, noise: Powers, sound: Samples, position: int) -> tuple[int, float]:
        """The likeliest delay of `sound` in the two frames heard, and its deviations above chance."""
        spectrum = np.fft.rfft(heard * _TAPER)
        size = np.abs(spectrum)
        theirs = np.fft.irfft(_CARRIED * spectrum * size / (size**2 + _NOISE_MARGIN * noise + 1e-12))
        ours = _flattened(excerpt(sound, position - _EARLIEST, _SPAN))
        scores = np.fft.irfft(np.fft.rfft(ours) * np.fft.rfft(theirs, _SPAN).conj())
        self._scores = _MEMORY * self._scores + scores[: len(self._scores)][::-1]
        self._chance = _MEMORY**2 * self._chance + float(theirs @ theirs) / FRAME + 1e-12
        best = int(np.abs(self._scores).argmax())
        return best + _EARLIEST, float(abs(self._scores[best]) / np.sqrt(self._chance))


def _flattened(sound: Samples) -> Samples:
    """Equally loud at every moment and frequency, so that a soft first sound is found as fast as any."""
    half = FRAME // 2
    spectra = np.fft.rfft(sliding_window_view(sound, FRAME)[::half] * _HANN)
    frames = np.fft.irfft(spectra / (np.abs(spectra) + _FAINT))
    flat = np.zeros(len(sound), np.float32)
    flat[:-half] += frames[:, :half].ravel()
    flat[half:] += frames[:, half:].ravel()
    return flat / np.float32(np.sqrt(2))


class Room:
    """A partitioned frequency-domain Kalman filter: it predicts the echo, and knows how unsure it is."""

    def __init__(self, delay: int, gain: float) -> None:
        self.delay = delay
        self._response = np.zeros((_BLOCKS, FRAME + 1), complex)
        self._doubt = gain * _DECAY * np.ones(FRAME + 1)
        self._other = np.zeros(FRAME + 1)

    def covers(self, delay: int) -> bool:
        return -_LEAD < delay - self.delay < FRAME

    def step(self, heard: Samples, sound: Samples, position: int) -> tuple[Samples, Powers]:
        """The echo in the frame that ends at `position`, and the power that it may be wrong by."""
        played = excerpt(sound, position - self.delay + _LEAD, (_BLOCKS + 1) * FRAME)
        spectra = np.fft.rfft(sliding_window_view(played, 2 * FRAME)[::FRAME][::-1])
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
