"""Reads a length of time from a row of words."""

from assistant.times.moments import DAY
from assistant.times.words import Words, number, whole

UNITS = {
    "second": 1, "minute": 60, "h": 3600, "hour": 3600, "day": DAY, "week": 7 * DAY, "fortnight": 14 * DAY,
}  # fmt: skip
FRACTIONS = {"half": 0.5, "quarter": 0.25}
ROUGHLY = {"couple": 2.0, "few": 3.0}
LONGEST = 3660 * DAY  # ten years: more is a figure of speech, and may not fit in a date


def read_length(words: Words, *, implied: bool = False) -> float | None:
    """Seconds. With `implied`, a unit alone is one of it, as in "every hour"."""
    start, total, last_unit = words.place, 0.0, 0
    while True:
        before = words.place
        if total:
            words.skip(",", "and")
        count = read_count(words)
        words.take("more")
        unit = UNITS.get(words.pop(), 0)
        if count is None and not total and (implied or words.peek() == "and"):  # "hora y media"
            count = 1
        if count is None or not unit or 0 < last_unit <= unit:
            words.place = before
            break
        total += (count + _added_fraction(words)) * unit
        last_unit = unit
    if last_unit in (60, 3600) and whole(words.peek(), 1, 59) and words.peek(1) not in (*UNITS, "am", "pm"):
        total += int(words.pop()) * last_unit / 60  # "1 hour 30"
    if 0 < total <= LONGEST:
        return total
    words.place = start
    return None


def read_count(words: Words) -> float | None:
    """How many: "2", "a", "two and a half", "three quarters of an", "a couple of"."""
    count = _fraction(words)
    if count is not None:
        words.take("of")
        words.take("a")
        return count
    if words.peek() == "a" and number(words.peek(1)):  # "a 5 minute"
        words.pop()
    article = words.take("a")
    if rough := words.take_from(ROUGHLY):
        words.take("of")
        return ROUGHLY[rough]
    if article:
        return 1 + _added_fraction(words, before_unit=True)
    if (count := number(words.peek())) is None:
        return None
    words.pop()
    if "/" in words.peek():  # "1 1/2"
        return count + (_fraction(words) or 0)
    return count + _added_fraction(words, before_unit=True)


def _fraction(words: Words) -> float | None:
    if "/" in words.peek() and 0 < (number(words.peek()) or 0) < 1:
        return number(words.pop())
    if words.peek(1) in FRACTIONS and words.peek() in ("a", "1", "3"):
        return (number(words.pop()) or 1) * FRACTIONS[words.pop()]
    return FRACTIONS.get(words.take_from(FRACTIONS))


def _added_fraction(words: Words, *, before_unit: bool = False) -> float:
    """The "and a half" of "an hour and a half", but not that of "an hour and half a minute"."""
    start = words.place
    fraction = words.take("and") and _fraction(words)
    if fraction and (before_unit or not {words.peek(), words.peek(1)} & UNITS.keys()):
        return fraction
    words.place = start
    return 0.0
