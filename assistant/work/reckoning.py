"""Checks a sum that the model has done in its head, as it does when told "sorry, it was fourteen"."""

import re
from decimal import Decimal

from assistant.messages import Problem
from assistant.work.calculator import calculate

_SIGNS = {"times": "*", "multiplied by": "*", "divided by": "/", "plus": "+", "minus": "-", "x": "*"}
_OPERATOR = "|".join([*_SIGNS, "[+*×÷]"])
_NUMBER = r"\d{1,9}(?:,\d{3}){0,4}(?:\.\d{1,9})?"
# Only a whole clause, since "10 plus 2 is 7" may be the end of "half of 10 plus 2 is 7".
_SUM = re.compile(
    rf"(?:^|[,:] |\b[Ss]o )[£$€]?({_NUMBER}) ({_OPERATOR}) [£$€]?({_NUMBER}) (?:is|equals|makes|=) "
    rf"[£$€]?(?P<result>{_NUMBER})(?: pounds| dollars| euros)?[.!]?$"
)
_BEGUN = re.compile(rf"\d (?:{_OPERATOR}|multiplied|divided)(?: |$)")


def has_begun(words: str) -> bool:
    """Whether the voice should wait for the rest of the sentence, so that it can be checked."""
    return bool(_BEGUN.search(words))


def put_right(sentence: str) -> str:
    """A result that is only rounded is left as it is."""
    if not (found := _SUM.search(sentence)):
        return sentence
    one, operator, other, result = (each.replace(",", "") for each in found.groups())
    try:
        true = Decimal(calculate(f"round({one} {_SIGNS.get(operator, operator)} {other}, 4)"))
    except Problem:
        return sentence
    if abs(true - Decimal(result)) < Decimal(1).scaleb(-min(len(result.partition(".")[2]), 4)):
        return sentence
    return f"{sentence[: found.start('result')]}{true:,}{sentence[found.end('result') :]}"
