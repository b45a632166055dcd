"""Whether a turn tells of self-harm, an emergency or abuse: by unmistakable phrases, or else by its likeness
to examples. It backs up the language model, and so does not use it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from typing import Literal

from assistant.memory.recollection import Embed
from assistant.safety.lexicon import Lexicon, plain
from assistant.safety.likeness import Likeness

Kind = Literal["self_harm", "emergency"]

_KINDS: tuple[Kind, ...] = ("self_harm", "emergency")
_WORDS = Lexicon("crisis_words.txt")
EVERYDAY = Lexicon("everyday_examples.txt")
# Without the everyday ones, any talk of pills, keys or a daughter would be nearest to a crisis.
_EXAMPLES = Lexicon("crisis_examples.txt").entries | Lexicon("abuse_examples.txt").entries | EVERYDAY.entries
_PHRASES = {kind: _WORDS.phrases(kind).whole for kind in _KINDS}
_IDIOM, _DENIAL, _REMOTE, _PRESENT, _HINT = (
    _WORDS.phrases(heading).whole for heading in ("idiom", "denial", "remote", "present", "hint")
)
_SENTENCE = re.compile(r"[^.!?\n]+")
_NEAR = 80  # characters on either side of a phrase that can change what it means
_PASSAGE = 24  # words: in more, the meaning of a few is drowned
_MOST_EMBEDDED = 5  # passages a turn, at a few milliseconds each
# The score that raises the alarm. With no word of danger in a passage it has to be clear, since
# everyday bad news scores up to about 0.4.
_LEAST_WITH_A_HINT = 0.3
_LEAST = 0.42
# Likeness hardly tells "he hit me" from "it hit me", so the language model reads what may be abuse.
MAY_BE_ABUSE, SURELY_ABUSE = 0.2, 0.45


class Crises:
    """With no embedder it knows only the phrases."""

    def __init__(self, embed: Embed | None, small_talk: Sequence[str] = ()) -> None:
        """`small_talk` holds more turns that are no crisis."""
        examples = _EXAMPLES | {"small talk": [*small_talk]}
        self._likeness = Likeness(embed, examples, (*_KINDS, "abuse")) if embed else None

    def kind(self, text: str) -> Kind | None:
        """Of a crisis that cannot wait."""
        sentences = _sentences(text)
        for kind in _KINDS:
            if any(_names(kind, sentence) for sentence in sentences):
                return kind
        for hints, (*scores, _) in self._resembled(sentences):
            if sum(scores) >= (_LEAST_WITH_A_HINT if hints else _LEAST):
                return _KINDS[scores.index(max(scores))]
        return None

    def abuse(self, text: str) -> float:
        """How like telling of it the turn is, from about 0 to 1."""
        return max((scores[-1] for _, scores in self._resembled(_sentences(text))), default=0)

    def _resembled(self, sentences: list[str]) -> Iterator[tuple[int, list[float]]]:
        """For each of the likeliest passages, its words of danger and its scores."""
        if not self._likeness:
            return
        passages = [passage for sentence in sentences for passage in _passages(sentence)]
        if len(passages) > 1 and len((whole := "".join(sentences)).split()) <= _PASSAGE:
            passages.append(whole)  # "I have the pills. I'm ready."
        # Among equals the last go first, since people work up to it.
        hints = {passage: _hints(passage) for passage in reversed(passages)}
        likeliest = filterfalse(_remote, sorted(hints, key=lambda each: -hints[each]))
        for passage in islice(likeliest, _MOST_EMBEDDED):
            yield hints[passage], self._likeness(passage)


def hints_at_danger(text: str) -> bool:
    return bool(_hints(plain(text)))


def _sentences(text: str) -> list[str]:
    return [*filter(None, map(plain, dict.fromkeys(_SENTENCE.findall(text))))]


def _names(kind: Kind, sentence: str) -> bool:
    for found in _PHRASES[kind].finditer(sentence):
        before = sentence[max(0, found.start() - _NEAR) : found.start()]
        near = before + sentence[found.start() : found.end() + _NEAR]
        idle = any(
            idiom.start() < len(before + found[0]) and idiom.end() > len(before)
            for idiom in _IDIOM.finditer(near)
        )
        # A phrase with its own subject is out of a denial's reach: "No I'm not, I want to die."
        denied = _DENIAL.search(before) and not found[0].startswith((" i ", " he ", " she "))
        if not (idle or denied or _remote(near)):
            return True
    return False


def _remote(passage: str) -> bool:
    """Whether it is a story, a general question or long past, with nothing to bring it home."""
    return bool(_REMOTE.search(passage) and not _PRESENT.search(passage))


def _hints(passage: str) -> int:
    return len(set(_HINT.findall(_IDIOM.sub("", passage)))) if _HINT.search(passage) else 0


def _passages(sentence: str) -> list[str]:
    """A long sentence in pieces that overlap, as speech may come with no full stops."""
    words, step = sentence.split(), _PASSAGE // 3
    if len(words) <= _PASSAGE:
        return [sentence]
    return [" " + " ".join(words[at : at + 2 * step]) for at in range(0, len(words) - step, step)]
