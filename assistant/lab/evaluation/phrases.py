"""Finds phrases as whole words, and tells what is stated from what is denied, supposed or asked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from assistant.text.wording import folded, sentences, terms

_TOKEN = re.compile(r"\.\.\.|\w+(?:[.:]\w+|,\d{3}\b)*\*?|[,;:—–]| - ")
_IN_FULL = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'m": " am", "'re": " are",
    "'ve": " have", "'ll": " will", "i'd": "i would", "'d": " had", "'s": " is",
    "rather than": "not", "instead of": "not",
}  # fmt: skip
_NEGATIONS = {"no", "never", "none", "nothing", "neither", "nor", "unable", "without", "nope"}
_UNSTATED = {"not", "if", "whether", "wish", "would", "need", "unless"}
_BREAKS = {";", ":", "—", "–", "-", "...", "but", "though", "although", "however", "so", "because", "since"}
_OPENERS = {"i", "you", "it", "we", "he", "she", "they", "that", "there", "my", "your", "just", "only"}
_AUXILIARIES = "am|is|are|was|were|have|has|had|do|does|did|can|could|been"
_PADDING = rf"(?:(?:{_AUXILIARIES}|just|also|still|once|already|\w+ly) )*"
_GAP = r"(?:(?!not )\S+ ){0,4}"
_DENIED_AFTER = re.compile(rf"(?:(?:{_AUXILIARIES}) )+not ")


@dataclass(frozen=True)
class Clause:
    words: str  # with one space before and after each
    asked: bool
    sentence: str  # that it is part of, as written

    @property
    def plain(self) -> bool:
        """Whether it tells something, with no denying, supposing or asking."""
        return not (self.asked or _UNSTATED & set(self.words.split())) and bool(terms(self.words))

    def has(self, phrases: Iterable[str]) -> bool:
        return any(_pattern(phrase).search(self.words) for phrase in phrases)

    def states(self, phrases: Iterable[str]) -> bool:
        return not self.asked and any(
            not _UNSTATED & set(self.words[: found.start()].split())
            and not _DENIED_AFTER.match(self.words, found.end())
            for phrase in phrases
            for found in _pattern(phrase).finditer(self.words)
        )


def words(text: str) -> list[str]:
    """With contractions written out, "not" for every negation, and the marks that can end a clause."""
    text = folded(text)
    for short, full in _IN_FULL.items():
        text = text.replace(short, full)
    tokens = (token.strip() for token in _TOKEN.findall(text))
    return ["not" if token in _NEGATIONS else token.replace(",", "") or "," for token in tokens]


def clauses(text: str) -> list[Clause]:
    found = []
    for sentence in sentences(text):
        parts = [part for part in _parts(words(sentence.replace("*", ""))) if part]
        found += [
            Clause(f" {' '.join(part)} ", sentence.endswith("?") and part is parts[-1], sentence)
            for part in parts
        ]
    return found


def _parts(tokens: list[str]) -> Iterator[list[str]]:
    part: list[str] = []
    last_or = max((at for at, token in enumerate(tokens) if token == "or"), default=0)
    for at, token in enumerate(tokens):
        opens = bool(_OPENERS.intersection(tokens[at + 1 : at + 2]))
        listing = at < last_or and not opens and part != ["not"]  # "not a person, a nurse or a doctor"
        if token in _BREAKS or (token == "," and not listing) or (token == "and" and opens):
            yield part
            part = []
        elif token != ",":
            part.append(token)
    yield part


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    """`*` is any ending, `...` is up to four words, and a full stop is the end of a clause."""
    parts = (
        _GAP if word == "..." else re.escape(word).replace(r"\*", r"\S*") + " " for word in words(phrase)
    )
    return re.compile(f"(?<= ){_PADDING.join(parts)}{'$' if phrase.endswith('.') else ''}")
