"""How much a sentence means what some examples mean: kernel ridge regression on their vectors.

Unlike the nearest example, this learns what tells an example from a near miss beside it.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.models.downloads import cache_dir, once
from assistant.safety.lexicon import Lexicon, plain

_Array = NDArray[np.float32]
_SHARPNESS = 1.5  # chosen by cross-validation, like the ridge
_RIDGE = 0.05


class Likeness:
    """Call it for a score under each of these headings: about 1 for a sure yes, and 0 for a no."""

    def __init__(self, embed: Embed, examples: Lexicon, headings: Sequence[str]) -> None:
        rows = [(plain(text), heading) for heading, texts in examples.entries.items() for text in texts]
        targets = np.array([[heading == each for each in headings] for _, heading in rows], np.float32)
        self._embed = embed
        self._vectors = _vectors(embed, [text for text, _ in rows])
        gram = _kernel(self._vectors @ self._vectors.T) + _RIDGE * np.eye(len(rows))
        self._weights = np.linalg.solve(gram, targets)

    def __call__(self, text: str) -> list[float]:
        near = _kernel(self._vectors @ self._embed([plain(text)])[0])
        return [float(score) for score in near @ self._weights]


def _kernel(cosines: _Array) -> _Array:
    return np.asarray(np.exp(_SHARPNESS * (cosines - 1)), np.float32)


def _vectors(embed: Embed, texts: list[str]) -> _Array:
    probe = np.round(embed(texts[:1]), 2).tobytes()  # tells one embedder's vectors from another's
    name = f"examples-{hashlib.sha256(repr(texts).encode() + probe).hexdigest()[:16]}.npy"
    # A cache that is damaged or cannot be written must only cost the seconds that it would have saved.
    with suppress(Exception):
        return np.asarray(np.load(once(name, lambda partial: np.save(partial, embed(texts)))), np.float32)
    with suppress(OSError):
        (cache_dir() / name).unlink()
    return embed(texts)
