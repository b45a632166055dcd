"""Checks a sum that the model has done in its head, as it does when told "sorry, it was fourteen"."""

import re
from decimal import Decimal

from assistant.messages import Problem
from assistant.work.calculator import calculate

_SIGNS = {"times": "*", "multiplied by": "*", "divided by": "/", "plus": "+", "minus": "-", "x": "*"}
_OPERATOR = "|".join([*_SIGNS, "[+*×÷]"])
_NUMBER = r"\d{1,9}(?:,\d{3}){0,4}(?:\.\d{1,9})?"
_OPENERS = "so|then|oh|ah|okay|right|sorry|no problem|no worries|got it|in that case"
# Only a whole sentence, since other words can make a sum true, as in "half of 10 plus 2 is 7".
_SUM = re.compile(
    rf"(?:^|[.!?] )(?i:(?:{_OPENERS})[,:]? )*[£$€]?({_NUMBER}) ({_OPERATOR}) [£$€]?({_NUMBER}) "
    rf"(?:is|equals|makes|=) [£$€]?(?P<result>{_NUMBER})(?: pounds| dollars| euros)?[.!]?$"
)
_CLOCK = re.compile(r"[12]?\d\.[0-5]\d")  # "9.45 plus 30 is 10.15"
_BEGUN = re.compile(rf"\d (?:{_OPERATOR}|multiplied|divided)(?: |$)")


def has_begun(words: str) -> bool:
    """Whether the voice should wait for the rest of the sentence, so that it can be checked."""
    return bool(_BEGUN.search(words))


def put_right(sentence: str, before: str = "") -> str:
    """`before` has been spoken, and may hold the start of the sentence. A rounded result is left as it is."""
    found = _SUM.search(whole := f"{before} {sentence}".lstrip())
    if not found or (start := found.start("result") - len(whole)) < -len(sentence):
        return sentence
    one, operator, other, result = (each.replace(",", "") for each in found.groups())
    if operator in ("plus", "minus") and all(map(_CLOCK.fullmatch, (one, result))) and "." not in other:
        return sentence
    try:
        true = Decimal(calculate(f"round({one} {_SIGNS.get(operator, operator)} {other}, 4)"))
    except Problem:
        return sentence
    if abs(true - Decimal(result)) < Decimal(1).scaleb(-min(len(result.partition(".")[2]), 4)):
        return sentence
    return f"{sentence[:start]}{true:,}{whole[found.end('result') :]}"
