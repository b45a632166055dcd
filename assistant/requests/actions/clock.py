"""The time and the date, here or elsewhere, now or some days on. A model miscounts these."""

from datetime import date, datetime

from assistant.requests import counting_days
from assistant.requests.actions import memories
from assistant.requests.context import Context
from assistant.requests.table import Outcome, action, done
from assistant.text.wording import folded
from assistant.times import phrases
from assistant.times.dating import Named, days_in, in_full, without_year
from assistant.times.moments import later, spoken
from assistant.times.zones import place_in
from perception.words import words

_MOST_READ = 60  # words
_OF_THE_DAY = {"date", "day", "month", "year", "today"}
_UNSURE = {"back", "before", "or"}  # with these, the day that is named may not be the one that is wanted


@action(event="")
def clock(context: Context) -> Outcome:
    row = [word.removesuffix("'s") for word in words(folded(context.said))[:_MOST_READ]]
    if counted := counting_days.counted(context):
        return counted
    if {"when", "did", "was"} & {*row} and {"i", "my", "we", "our"} & {*row}:  # "the date when I moved in"
        return memories.recall.run(context)
    time = _time(row, context.now) if "time" in row or place_in(row) else ""
    meant = days_in(context.said_before, context.now.date(), behind="was" in row) * (row[-1:] == ["that"])
    day = _day(row, context.now.date(), meant) if "date" in row or not time else ""
    return done(line) if (line := f"{time} {day}".strip()) else None


def _time(row: list[str], now: datetime) -> str:
    named_times = [each for each in phrases.times_in(row) if phrases.figures(each)]
    if ahead := next(filter(None, (phrases.length(each) for each in named_times if each[:3] == "in ")), 0):
        return f"It will be {spoken(later(now, ahead))} here."
    if place := place_in(row):
        name, zone = place
        there = now.astimezone(zone)
        day = f" on {there:%A}" * (there.date() != now.date())
        return f"It's now {spoken(there)}{day} in {name}, and {spoken(now)} here."
    return f"It's {spoken(now)}{' here. I only know the time in larger cities' * ('in' in row)}."


def _day(row: list[str], today: date, meant: list[Named]) -> str:
    """`meant` has the days that a "that" may point to."""
    others = [e.first for e in days_in(" ".join(row), today) or meant if e.count == 1 and e.first != today]
    if others and _UNSURE.isdisjoint(row) and row[:1] != ["is"]:
        return f"That is {without_year(in_full(others[-1]), today.year)}."
    return f"Today is {in_full(today)}." if others or _OF_THE_DAY.intersection(row) else ""
