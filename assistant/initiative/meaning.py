"""How alike two texts are: by their embeddings, or by their words where there is no embedder."""

from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from assistant.memory.recollection import Embed
from assistant.text.wording import stems
from perception.words import words

_FILLER = frozenset(
    words(
        "a an the you you're your i i'm it it's is are am be do to of and so just really quite very bit "
        "little kind rather look looks looking seem seems appear like today now right there that"
    )
)
_SAME_SHARE = 0.75  # of two lines' telling words that make one a repeat of the other
_SAME_MEANING = 0.66  # cosine: "you seem exhausted" is 0.69 from "you look tired", and "you look happy" 0.55
SAME_SUBJECT = 0.5
_MOST_CHARACTERS = 2000  # of a text that are compared


class Meaning:
    def __init__(self, embed: Embed | None) -> None:
        self._embed = embed
        self._vector = lru_cache(maxsize=256)(self._embedded)

    def clear(self) -> None:
        self._vector.cache_clear()

    def likeness(self, one: str, other: str) -> float:
        """From 0 to 1."""
        one, other = one[:_MOST_CHARACTERS], other[:_MOST_CHARACTERS]
        if not (one and other):
            return 0.0
        if self._embed:
            return min(max(float(self._vector(one) @ self._vector(other)), 0.0), 1.0)
        first, second = stems(one), stems(other)
        return len(first & second) / max((len(first) * len(second)) ** 0.5, 1)

    def about(self, text: str, subject: str) -> bool:
        return set() < stems(subject) <= stems(text) or self.likeness(text, subject) >= SAME_SUBJECT

    def repeats(self, line: str, earlier: str) -> bool:
        return repeats(line, earlier) or self.likeness(line, earlier) >= _SAME_MEANING

    def _embedded(self, text: str) -> NDArray[np.float32]:
        assert self._embed
        return np.asarray(self._embed([text.encode(errors="replace").decode()])[0])


def repeats(line: str, earlier: str) -> bool:
    """By the words alone."""
    new, old = (
        [word for word in words(text) if word not in _FILLER] or words(text) for text in (line, earlier)
    )
    return SequenceMatcher(None, sorted(new), sorted(old)).ratio() >= _SAME_SHARE
