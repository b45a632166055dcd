"""Shaping synthesised speech so that pieces played back to back sound like one speaker."""

from string import whitespace

import numpy as np

from perception.percepts import Samples

_SILENCE = 0.01  # of the piece's peak, -40 dB: under a soft "f" or "h", over the voice's own hiss
_EDGE_SECONDS = 0.01  # kept and faded at each end, so that a cut does not click
_SENTENCE_GAP_SECONDS = 0.25  # a brisk speaker's pause between sentences
_CLAUSE_GAP_SECONDS = 0.1  # and at a comma
# A piece lasts a whole number of samples at every usual rate, or each join would shift its echo a little.
_STEPS_A_SECOND = 50

_CLOSERS = whitespace + "\u00a0\u202f\"'”’»)]」』"
_SENTENCE_ENDS = frozenset(".!?…。！？؟।")
_CLAUSE_ENDS = frozenset(",;:—–，、；：،")


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def gap_after(text: str) -> float:
    """Seconds of silence that the punctuation calls for: none in the middle of a clause."""
    last = text.rstrip(_CLOSERS)[-1:]
    if last in _SENTENCE_ENDS:
        return _SENTENCE_GAP_SECONDS
    return _CLAUSE_GAP_SECONDS if last in _CLAUSE_ENDS else 0.0


def piece(samples: Samples, rate: int, gap: float) -> bytes:
    """16-bit PCM that starts with the first sound and ends `gap` seconds after the last."""
    loud = np.flatnonzero(np.abs(samples) > _SILENCE * np.abs(samples).max(initial=0))
    if not len(loud):
        return b""
    edge = round(_EDGE_SECONDS * rate)
    kept = samples[max(0, loud[0] - edge) : loud[-1] + edge]
    ramp = np.minimum(1, np.arange(len(kept)) / edge)
    faded = np.clip(kept * ramp * ramp[::-1], -1, 1)
    silence = round(gap * rate)
    silence += -(len(faded) + silence) % (rate // _STEPS_A_SECOND)
    return bytes((faded * 32767).astype("<i2").tobytes() + bytes(2 * silence))
