"""How like asking for each action a turn is, learnt from examples."""

from functools import lru_cache
from itertools import dropwhile
from pathlib import Path

import numpy as np

from assistant.memory.recollection import Embed
from assistant.safety.crisis import Crises
from assistant.safety.lexicon import Lexicon
from assistant.safety.likeness import Likeness

_FILES = ("examples.txt", "day_examples.txt", "loose_examples.txt")
_SHARPNESS = 15.0  # turns scores into chances; fitted on examples that were held out
_REMEMBERED = 32  # texts: the pieces of a draft, and then of its turn
_GREETING = {"hey", "hi", "hiya", "hello", "gday", "good", "morning", "afternoon", "evening", "pipeup"}
_A_REQUEST = 3  # words

Scores = dict[str, float]  # under each heading, about 1 for a copy of an example and 0 for anything else


def _examples() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for file in _FILES:
        for heading, turns in Lexicon(Path(__file__).with_name(file)).entries.items():
            found.setdefault(heading, []).extend(turns)
    return found


EXAMPLES = _examples()


@lru_cache(maxsize=1)
def fitted(embed: Embed) -> Likeness:
    """It takes a second to set up, and holds nothing of the user's."""
    return Likeness(embed, EXAMPLES, [*EXAMPLES])


def crisis_check(embed: Embed | None) -> Crises:
    """It learns from the talk here too, since it would take some everyday remarks for a crisis."""
    return Crises(embed, EXAMPLES["talk"])


def _ungreeted(text: str) -> str:
    """Most turns that open with a greeting are talk, so one would drown the request that follows it."""
    rest = [*dropwhile(lambda word: word.lower().strip(",.!") in _GREETING, text.split())]
    return " ".join(rest) if _A_REQUEST <= len(rest) < len(text.split()) else text


class Intents:
    """Call it with some words for their scores. With no embedder there are none."""

    def __init__(self, embed: Embed | None) -> None:
        self._likeness = lru_cache(maxsize=_REMEMBERED)(fitted(embed)) if embed else None

    def clear(self) -> None:
        if self._likeness:
            self._likeness.cache_clear()

    def __call__(self, text: str) -> Scores:
        return dict(zip(EXAMPLES, self._likeness(_ungreeted(text)), strict=True)) if self._likeness else {}

    def chances(self, text: str) -> Scores:
        """That each heading is the right one. They add up to 1."""
        scores = self(text)
        weights = np.exp(_SHARPNESS * np.array([*scores.values()]))
        return dict(zip(scores, (weights / weights.sum()).tolist(), strict=True))
