"""Brings speech to the level that a transcriber reads best."""

import numpy as np

from perception.percepts import Samples

_PEAK, _MOST_GAIN = 0.5, 20.0  # quiet speech is raised to this peak, but hiss is not


def raised(audio: Samples) -> Samples:
    return audio * np.float32(np.clip(_PEAK / (np.abs(audio).max() + 1e-9), 1, _MOST_GAIN))
