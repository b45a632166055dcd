"""The part of a day that lies between, after or before some hours."""

import re
from datetime import datetime

from assistant.times import phrases
from assistant.times.dating import days_in
from assistant.times.moments import wall

Span = tuple[datetime, datetime]

_BOUNDS = re.compile(
    r"(?:(?:between|from|after) (?P<opens>.+?))? ?(?:\b(?:and|to|till|until|before) (?P<closes>.+))?"
)
_BEFORE_A_DAY = ("on", "this", "next")


def narrowed(said: str, day: Span | None, now: datetime) -> Span | None:
    """`day` is the one that was asked about, if any. It stands if the words give no hours within it."""
    start, end = day or (now, wall(now.date(), 24, now))
    hours = (
        word for word in said.lower().split() if not (days_in(word, now.date()) or word in _BEFORE_A_DAY)
    )
    if not (bounds := _BOUNDS.fullmatch(" ".join(hours))) or not any(bounds.groups()):
        return day
    opens = _hour(bounds["opens"], max(start, now)) if bounds["opens"] else max(start, now)
    closes = _hour(bounds["closes"], opens) if opens and bounds["closes"] else end
    return (opens, closes) if opens and closes and opens < closes <= end else day


def _hour(said: str, after: datetime) -> datetime | None:
    return phrases.appointment(f"at {said}", after, evening=False)
