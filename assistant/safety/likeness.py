"""How much a sentence means what some examples mean: kernel ridge regression on their vectors
and their words.

Unlike the nearest example, this learns what tells an example from a near miss beside it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.models.downloads import cache_dir, once
from assistant.safety.lexicon import plain

_Array = NDArray[np.float32]
# All three were chosen by cross-validation.
_SHARPNESS = 2.5
_WEIGHT_OF_WORDS = 0.3  # MiniLM hardly tells who is meant, or notices a "not"
_RIDGE = 0.05


class Likeness:
    """Call it for a score under each of these headings: about 1 for a sure yes, and 0 for a no."""

    def __init__(self, embed: Embed, examples: Mapping[str, list[str]], headings: Sequence[str]) -> None:
        rows = [(plain(text), heading) for heading, texts in examples.items() for text in texts]
        targets = np.array([[heading == each for each in headings] for _, heading in rows], np.float32)
        self._embed = embed
        texts = [text for text, _ in rows]
        probe = np.round(embed(texts[:1]), 2).tobytes()  # tells one embedder's vectors from another's
        self._vectors = _kept("examples", repr(texts).encode() + probe, lambda: embed(texts))
        holders = defaultdict(list)
        for number, text in enumerate(texts):
            for feature in _features(text):
                holders[feature].append(number)
        self._holders = {feature: np.array(numbers) for feature, numbers in holders.items()}
        self._sizes = np.array([len(_features(text)) for text in texts])
        fitted_to = repr((rows, headings, _SHARPNESS, _WEIGHT_OF_WORDS, _RIDGE)).encode() + probe
        self._weights = _kept("weights", fitted_to, lambda: self._fit(texts, targets))

    def __call__(self, text: str) -> list[float]:
        near = self._kernel(plain(text), self._embed([plain(text)])[0])
        return [float(score) for score in near @ self._weights]

    def _fit(self, texts: list[str], targets: _Array) -> _Array:
        gram = np.array([*map(self._kernel, texts, self._vectors)])
        gram[np.diag_indices_from(gram)] += _RIDGE
        return np.asarray(np.linalg.solve(gram, targets), np.float32)

    def _kernel(self, text: str, vector: _Array) -> _Array:
        """How near the text is to each example."""
        shared, features = np.zeros(len(self._sizes)), _features(text)
        for feature in features & self._holders.keys():
            shared[self._holders[feature]] += 1
        by_words = shared / np.sqrt(self._sizes * max(1, len(features)))
        by_meaning = np.exp(_SHARPNESS * (self._vectors @ vector - 1))
        return np.asarray(by_meaning + _WEIGHT_OF_WORDS * by_words, np.float32)


def _features(text: str) -> set[str]:
    words = text.split()
    stems = (f"{word[:4]}~" for word in words if len(word) > 3)
    return {*words, *stems, *map(" ".join, pairwise(["^", *words]))}


def _kept(kind: str, made_from: bytes, make: Callable[[], _Array]) -> _Array:
    name = f"{kind}-{hashlib.sha256(made_from).hexdigest()[:16]}.npy"
    # A cache that is damaged or cannot be written must only cost the seconds that it would have saved.
    with suppress(Exception):
        return np.asarray(np.load(once(name, lambda partial: np.save(partial, make()))), np.float32)
    with suppress(OSError):
        (cache_dir() / name).unlink()
    return make()
