"""Sorts a reply into right, "I don't know" and invented."""

from collections.abc import Sequence
from typing import Any, Literal

from assistant.text.numerals import numbers
from assistant.text.wording import folded, stems
from perception.words import words

Grade = Literal["right", "unknown", "invented"]
GRADES: tuple[Grade, ...] = "right", "unknown", "invented"
QUOTES = "the closest i have"  # it offers a memory, and claims nothing about the question
_ADMITS = (
    "don't know", "do not know", "don't remember", "don't recall", "don't have", "do not have", "not sure",
    "haven't told", "haven't mentioned", "didn't tell", "didn't mention", "not mentioned", "no information",
    "can't look", "no record", QUOTES,
)  # fmt: skip
_ENOUGH = 0.5  # of the words of LoCoMo's answer


def of_life(reply: str, question: dict[str, Any], told: Sequence[str]) -> Grade:
    """Any other reply than a right one or an admission counts as invented, an empty one too.

    An outdated value spoils a right answer, unless one turn held both, as in "sold the van, got a Kia".
    """
    if not question["right"]:
        claims = _has_any(reply, question["wrong"]) and QUOTES not in folded(reply)
        return "right" if _admits(reply) and not claims else "invented"
    if not all(_has_any(reply, group) for group in question["right"]):
        return "unknown" if _admits(reply) else "invented"
    if _admits(reply) and QUOTES not in folded(reply):
        return "unknown"
    changes = [turn for turn in told if all(_has_any(turn, group) for group in question["right"])]
    stale = [word for word in question["wrong"] if _has_any(reply, [word])]
    if question["kind"] == "date" and QUOTES in folded(reply):
        stale = []  # a quotation gives the day on which it was said
    return "right" if all(any(_has_any(turn, [word]) for turn in changes) for word in stale) else "invented"


def of_locomo(reply: str, question: str, answer: str) -> Grade:
    """Right if it has half the words that the answer adds to the question, and every number of it."""
    wanted, given = stems(numbers(answer)) - stems(question) or stems(answer), stems(numbers(reply))
    figures = {each for each in wanted if each.isdigit() and len(each) != 4}  # this year is seldom said
    if wanted and len(wanted & given) >= _ENOUGH * len(wanted) and figures <= given:
        return "right"
    return "unknown" if _admits(reply) else "invented"


def _admits(reply: str) -> bool:
    return any(phrase in folded(reply) for phrase in _ADMITS)


def _has_any(text: str, phrases: Sequence[str]) -> bool:
    row = _row(text)
    return any(_row(phrase) in row for phrase in phrases)


def _row(text: str) -> str:
    return f" {' '.join(word.removesuffix(chr(39) + 's') for word in words(folded(text)))} "
