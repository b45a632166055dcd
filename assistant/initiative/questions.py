"""Short questions to the model about a turn that is over. Each stands alone, apart from the conversation."""

import json
from collections.abc import Mapping

from assistant.models.request import Request
from assistant.remembering import asking
from perception.words import words

_MOST_READ = 1000  # words of a turn: about six minutes of speech
_PASSAGE, _STEP = 50, 35  # words: the model reads a passage in about three seconds on two cores
_MOST_CHARACTERS = 400  # of a passage
_MOST_TOKENS = 48


def request(task: str, examples: Mapping[str, str], case: str, grammar: str) -> Request:
    return asking.request(task, examples, case, _MOST_TOKENS, grammar)


def passages(text: str) -> list[str]:
    """A short turn whole, or a long one in parts that overlap. It needs no punctuation."""
    row = text.replace("’", "'").split(maxsplit=_MOST_READ)[:_MOST_READ]
    starts = range(0, max(len(row) - _PASSAGE, 0) + _STEP, _STEP)
    return [" ".join(row[start : start + _PASSAGE])[:_MOST_CHARACTERS] for start in starts]


def phrase_rule(text: str, *also: str, name: str = "phrase") -> str:
    """A grammar's rule for a phrase that is made of the text's words."""
    said = [each.strip('.,;:!?"“”()') for each in text.encode(errors="replace").decode().split()]
    forms = {form for each in (*said, *also) if each.isprintable() for form in (each, each.lower())}
    choices = " | ".join(json.dumps(each, ensure_ascii=False) for each in sorted(forms - {""}))
    return f'{name} ::= {name}-word (" " {name}-word){{0,7}}\n{name}-word ::= {choices}'


def theirs(phrase: str, text: str) -> bool:
    """Whether the phrase is made of the text's words. Not every runner keeps to a grammar."""
    return set() < set(words(phrase)) <= set(words(text))
