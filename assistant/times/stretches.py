"""The part of a day that lies between, after or before some hours."""

import re
from datetime import datetime, timedelta

from assistant.times import phrases
from assistant.times.dating import days_in
from assistant.times.moments import wall

Span = tuple[datetime, datetime]

_BOUNDS = re.compile(
    r"(?:(?:between|from|after) (?P<opens>.+?))? ?(?:\b(?:and|to|till|until|before) (?P<closes>.+))?"
)
_BEFORE_A_DAY = ("on", "this", "next")
_JUST_PASSED = timedelta(hours=3)  # "after ten", asked at ten past, is not about the evening


def narrowed(said: str, day: Span | None, now: datetime) -> Span | None:
    """`day` is the one that was asked about, if any. It stands if the words give no hours within it."""
    start, end = day or (wall(now.date(), 0, now), wall(now.date(), 24, now))
    if end > wall(start.date(), 24, now):  # the hours could be on any of its days
        return day
    hours = (
        word for word in said.lower().split() if not (days_in(word, now.date()) or word in _BEFORE_A_DAY)
    )
    if not (bounds := _BOUNDS.fullmatch(" ".join(hours))) or not any(bounds.groups()):
        return day
    for after in max(start, now - _JUST_PASSED), max(start, now):
        opens = _hour(bounds["opens"], after) if bounds["opens"] else max(start, now)
        closes = _hour(bounds["closes"], opens) if opens and bounds["closes"] else end
        if opens and closes and max(opens, now) < closes <= end:
            return max(opens, now), closes
    return day


def _hour(said: str, after: datetime) -> datetime | None:
    return phrases.appointment(f"at {said}", after, evening=False)
