"""Ends a reply after so many sentences. A small model that runs on starts to invent."""

import re
from collections.abc import Iterable, Iterator

# A full stop after "Dr", "St", an initial or a list's number ends nothing.
_END = re.compile(
    r"(?:[!?]|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)(?<!\bProf)(?<![\n.:]\s\d)(?<!\n\d)\.)"
    r"[\"”')]?(?=\s+[A-Z\"“])"
)
_LEAST_WORDS = 4  # "That's great!" does not count as one


def at_most(sentences: int, pieces: Iterable[str]) -> Iterator[str]:
    text, start = "", 0
    for piece in pieces:
        given, text = len(text), text + piece
        while end := _END.search(text, start):
            sentences -= len(text[start : end.end()].split(":", 1)[-1].split()) >= _LEAST_WORDS
            start = end.end()
            if not sentences:
                yield text[given:start]
                return
        yield piece
