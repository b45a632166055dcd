"""Turns that put an earlier one right, as "he lands at six, not four" does."""

from assistant.text.numerals import in_digits
from assistant.text.wording import folded, stems, terms
from assistant.times.words import WEEKDAYS

_LEADS_IN = {"a", "an", "the", "at", "on", "in", "mr", "mrs", "ms", "dr"}  # between "not" and the mistake
_BEFORE_A_DENIAL = {"still", "maybe", "perhaps", "might", "must", "rather", "better", "try", "im", "thats"}


def mistake(text: str) -> str:
    """The word that it takes back, if any. Something must stand in its place, unlike in "it's not far"."""
    row = _row(text)
    for at in (at for at, word in enumerate(row) if at and word == "not"):
        before, after = row[at - 1], next((each for each in row[at + 1 :] if each not in _LEADS_IN), "")
        stands_in = terms(before) and not (
            before.endswith("ly") or "'" in before or before in _BEFORE_A_DENIAL
        )
        if stands_in and terms(after):
            return after
    return ""


def corrects(later: str, earlier: str) -> bool:
    """Whether the earlier text has the mistake, and something else in common."""
    if not (wrong := mistake(later)):
        return False
    shared = stems(in_digits(later)) & stems(in_digits(earlier)) - stems(wrong)
    return bool(shared) and wrong in _row(earlier) and mistake(earlier) != wrong


def mended(later: str, earlier: str) -> str:
    """Both as one text, with the mistake left out. Asked what they said, a model would give it if it saw it.

    Empty unless one number or weekday has replaced another, since any other word may mean something else too.
    """
    wrong, new, old = mistake(later), _row(later), _row(earlier)
    if not _kind(wrong) or old.count(wrong) != 1 or new.count(wrong) != 1:
        return ""
    end = new.index(wrong)
    start = max(at for at in range(end) if new[at] == "not")
    if _kind(wrong) not in map(_kind, new[:start]):
        return ""
    return f"{' '.join(each for each in old if each != wrong)}. {' '.join(new[:start] + new[end + 1 :])}"


def _kind(word: str) -> str:
    return "number" if word[:1].isdigit() else "weekday" if word.removesuffix("s") in WEEKDAYS else ""


def _row(text: str) -> list[str]:
    return [word for each in in_digits(folded(text)).split() if (word := each.strip(".,;!?"))]
