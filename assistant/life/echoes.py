"""Finds where the companion repeated something that it was told, and could learn it again."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from assistant.life.matching import Held, musings
from assistant.memory.recollection import Recollection
from assistant.memory.spellings import LONG_NUMBER, figures, unaccented
from assistant.memory.store import Memory
from assistant.record.entry import Entry, time_of
from assistant.record.forget import Passage, passages
from assistant.record.reading import find
from assistant.text.numerals import numbers
from assistant.text.wording import names, terms

_ITS_OWN = ("say", "cut", "thought", "held", "urge")  # the kinds of entry that the companion words


class Echoes:
    """A word is distinctive if it is a name or a long number, or if only `told` brought it into the talk."""

    def __init__(self, folder: Path, memory: Memory, told: Sequence[Recollection]) -> None:
        self._memory = memory
        self._words = set[str]().union(*(_words(each.text) for each in told))
        self._has_figures = any(map(str.isdecimal, self._words))
        family = memory.family([each.id for each in told])
        going = {each.id for each in family}
        others = [(m, self.shared(m.text)) for m, _, _ in memory.everything() if m.id not in going]
        self._inferences = [(m, words) for m, words in others if words and m.trust == "inference"]
        self._elsewhere = set[str]().union(*(words for m, words in others if m.trust == "user"))

        firsts = [find(folder, each.moment) if each.moment else None for each in told]
        seq = min((entry["seq"] for entry in firsts if entry), default=None)
        times = [each.time for each, entry in zip(told, firsts, strict=True) if not entry]

        def later(entry: Entry) -> bool:
            time = time_of(entry)
            by_time = bool(time and times and time.timestamp() >= min(times).timestamp())
            return by_time or (seq is not None and entry["seq"] >= seq)

        self._lines: list[tuple[Passage, set[str]]] = []
        before, written = set[str](), [each.text for each in family if each.trust != "user"]
        for passage in passages(folder):
            if passage.entries[0]["kind"] in _ITS_OWN and (words := self.shared(passage.text)):
                written.append(passage.text)
                if later(passage.entries[-1]):
                    self._lines.append((passage, words))
                else:
                    before |= words
        long = {word for word in self._words if word.isdecimal() and len(word) >= LONG_NUMBER}
        self._marks = long | (self._words & _names([each.text for each in told], written))
        self._distinctive = self._marks | (self._words - before - self._elsewhere)

    def shared(self, text: str) -> set[str]:
        """Its words that were told."""
        plain = unaccented(text).lower()
        if self._has_figures or any(word in plain for word in self._words):  # most texts end here
            return self._words & _words(text)
        return set()

    def gives_away(self, text: str, fact: str) -> bool:
        """Whether a text from the same turn holds a name or a number of the fact, or all its words."""
        words, secret = self.shared(text), self.shared(fact)
        telling = {word for word in secret - self._elsewhere if word in self._marks or word.isdecimal()}
        return bool(words & telling) or set() < secret <= words

    def found(self, kept: Iterable[str] = ()) -> Held:
        """The echoes, but for those of the words that stay in these texts."""
        words = self._distinctive.difference(*map(self.shared, kept))
        unknown = (words & self._marks) - self._elsewhere  # so an inference can only have it from here
        return Held(
            entries=[entry for passage, held in self._lines if held & words for entry in passage.entries],
            memories=[each for each, held in self._inferences if held & unknown],
            musings=[each for each in musings(self._memory) if self.shared(each["text"]) & words],
        )


def _words(text: str) -> set[str]:
    """Not stems, which would take "time" for "Tim"."""
    return {_singular(t) for t in terms(numbers(unaccented(text))) if not t[0].isdecimal()} | figures(text)


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def _names(told: list[str], written: list[str]) -> set[str]:
    """Words with a capital inside a sentence, or that the companion never wrote without one.

    People type names in lower case, and put them first in a sentence, so their own words cannot settle it.
    """
    inside = {_singular(name) for text in (*told, *written) for name in names(unaccented(text))}
    words = ["".join(run) for text in written for _, run in groupby(unaccented(text), str.isalpha)]
    upper = {_singular(word.lower()) for word in words if word[0].isupper()}
    return inside | (upper - {_singular(word) for word in words if word.islower()})
