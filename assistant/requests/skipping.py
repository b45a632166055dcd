"""Calling off one day of a repeating reminder, as in "cancel the walk just for tonight"."""

from dataclasses import replace
from datetime import datetime

from assistant.day.reminders import name, schedule_of, timing
from assistant.initiative.commitments import Alarm, Kept
from assistant.requests.calls import words_of
from assistant.requests.context import Context
from assistant.requests.table import Did, done, failed
from assistant.text.wording import folded
from assistant.times import phrases

_MOST_READ = 60  # words
_BESIDE_THE_DAY = {"just", "only", "for"}


def one_day(context: Context, kept: Kept[Alarm]) -> Did | None:
    """None if it does not repeat, or if they mean to end it."""
    alarm, now = kept.value, context.now
    row = words_of(folded(context.said).replace("'s", ""))[-_MOST_READ:]
    day = _day(row, now)
    if not (alarm.reminder.every or alarm.reminder.days) or not (day or "skip" in row):
        return None
    if day and not day[0] <= alarm.due < day[1]:
        return failed(f"I can only skip the next one, so your {name(alarm.reminder)} is unchanged.")
    if not (after := phrases.following(schedule_of(alarm), day[1] if day else alarm.due)):
        return None
    alarm = context.reminders.change(kept, replace(alarm.reminder, at=after))
    line = f"Okay, I'll skip that one. Your {name(alarm.reminder)} is due {timing(alarm, now)}."
    return done(f"Skipped one {name(alarm.reminder)}", line)


def _day(row: list[str], now: datetime) -> tuple[datetime, datetime] | None:
    for start, end in phrases.spans(row):
        limited = "skip" in row or _BESIDE_THE_DAY & {*row[max(start - 1, 0) : end]} or row[end:] == ["only"]
        if limited and (span := phrases.period(" ".join(row[start:end]), now)):
            return span
    return None
