"""Calling off one day of a repeating reminder, as in "cancel the walk just for tonight"."""

from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise

from assistant.day.reminders import name, schedule_of, timing
from assistant.initiative.commitments import Alarm, Kept
from assistant.requests.calls import words_of
from assistant.requests.context import Context
from assistant.requests.table import Did, done, failed
from assistant.text.wording import folded
from assistant.times import phrases
from assistant.times.days import MONTHS
from assistant.times.moments import later, wall

_MOST_READ = 60  # words
_BESIDE_THE_DAY = {"just", "only", "for"}
_THE_NEXT = {("this", "once"), ("this", "time"), ("next", "one")}


def one_day(context: Context, chosen: list[Kept[Alarm]]) -> Did | None:
    """None if none of them repeats, or if they are meant to end."""
    results = [did for each in chosen if (did := _skipped(context, each))]
    if not (told := [each for each in results if each.outcome == "done"] or results):
        return None
    return replace(told[0], line=" ".join(each.line for each in told))


def _skipped(context: Context, kept: Kept[Alarm]) -> Did | None:
    alarm, now = kept.value, context.now
    row = words_of(folded(context.said).replace("'s", ""))[-_MOST_READ:]
    day = _day(row, now) or _month_or_year(row, now)
    once = "skip" in row or ({"just", "only"} & {*row} and _THE_NEXT & {*pairwise(row)})
    if not schedule_of(alarm).repeating or not (day or once):
        return None
    if day and not day[0] <= alarm.due < day[1]:
        return failed(f"I can only skip the next one, so your {name(alarm.reminder)} is unchanged.")
    if not (after := phrases.following(schedule_of(alarm), later(day[1], -1) if day else alarm.due)):
        return None
    alarm = context.reminders.change(kept, alarm.reminder, due=after)
    line = f"Okay, I'll skip that one. Your {name(alarm.reminder)} is due {timing(alarm, now)}."
    return done(f"Skipped one {name(alarm.reminder)}", line)


def _day(row: list[str], now: datetime) -> tuple[datetime, datetime] | None:
    for start, end in phrases.spans(row):
        limited = "skip" in row or _BESIDE_THE_DAY & {*row[max(start - 1, 0) : end]} or row[end:] == ["only"]
        if limited and (span := phrases.period(" ".join(row[start:end]), now)):
            return span
    return None


def _month_or_year(row: list[str], now: datetime) -> tuple[datetime, datetime] | None:
    """As in "just for March" and "skip this year", which are no times by themselves."""
    for n, (before, word) in enumerate(pairwise(row)):
        if not ("skip" in row or _BESIDE_THE_DAY & {*row[max(n - 1, 0) : n + 1]} or row[n + 2 :] == ["only"]):
            continue
        if word in MONTHS and before in ("skip", "in", *_BESIDE_THE_DAY):
            return phrases.period(f"in {word}", now)
        if word == "year" and before in ("this", "next"):
            year = now.year + (before == "next")
            return wall(date(year, 1, 1), 0, now), wall(date(year + 1, 1, 1), 0, now)
    return None
