"""A time that is given by its distance from an event, as in "five minutes before standup"."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from assistant.day.calendars import DAYS_AHEAD
from assistant.day.diary import ANY_EVENT
from assistant.requests.calls import words_of
from assistant.requests.context import Context
from assistant.text.wording import folded, stems, terms
from assistant.times import phrases
from assistant.times.moments import later
from assistant.times.phrases import spans, times_in

_AHEAD, _JUST_SAID = timedelta(days=DAYS_AHEAD), timedelta(minutes=30)
_LENGTH_WORDS, _NAME_WORDS = 4, 4
_ENDS_A_NAME = {"to", "and", "so", "about", "that", "please", "remind", "starts", "begins", "i", "we", "it"}


@dataclass(frozen=True)
class Anchored:
    time: phrases.Schedule
    event: str  # in the user's words, if they named it


def found(context: Context) -> Anchored | None:
    """None if the turn has no such time. Raises Unclear if it has, and the event is unknown or too near."""
    row = words_of(folded(context.said))
    if "before" not in row or len(context.said) > 1000:
        return None
    at, now = len(row) - 1 - row[::-1].index("before"), context.now
    leads = (" ".join(row[start:at]) for start in range(max(at - _LENGTH_WORDS, 0), at))
    lead, rest = next(filter(phrases.is_time, leads), ""), row[at + 1 :]
    if lead.startswith("in ") or not (seconds := phrases.length(lead)):  # "in 20 minutes before it burns"
        return None
    rest = ["the", *rest[1:]] if rest[:1] == ["that"] and _names_an_event(context, rest[1:2]) else rest
    # "Dinner" is a time of day too.
    days = (
        each
        for each in spans(rest)
        if each[0] > 1 or not _names_an_event(context, rest[each[0] : each[1]][-1:])
    )
    day_at, day_end = next(days, (len(rest), len(rest)))
    after = rest[: min(day_at, _NAME_WORDS)]
    name = " ".join(takewhile(lambda word: word not in _ENDS_A_NAME, after))
    if terms(name):
        start = _start_of(context, name, " ".join(rest[day_at:day_end]))
    elif not (_points_back(rest) and (start := _just_told(context))):
        return None
    if not start:
        raise phrases.Unclear("I can't tell when that is. At what time shall I remind you?")
    if (due := later(start, -seconds)) <= now:
        raise phrases.Unclear("It's already closer than that. At what time shall I remind you?")
    return Anchored(phrases.Schedule(due), name if terms(name) else "")


def _points_back(rest: list[str]) -> bool:
    """By the words after "before". "That flight" and "we eat" are something else."""
    first = "".join(rest[:1])
    return first in ("", "to", "so", "and", "please") or (
        first in ("that", "it", "then") and not terms("".join(rest[1:2]))
    )


def _names_an_event(context: Context, words: list[str]) -> bool:
    return any(
        _in_the_diary(context, word, context.now, context.now + _AHEAD) for word in words if terms(word)
    )


def _start_of(context: Context, name: str, day: str) -> datetime | None:
    span = phrases.period(day, context.now) if day else (context.now, context.now + _AHEAD)
    return span and (_in_the_diary(context, name, *span) or (None if day else _just_said(context, name)))


def _just_told(context: Context) -> datetime | None:
    """For "an hour before that": the event that it has just read out, if there was only one."""
    now = context.now
    ahead = [each for each in context.diary.between(now, now + _AHEAD) if each.timed and each.start > now]
    named = [each for each in ahead if each.name in context.last_line]
    told = [each for each in named if f"{each.told(now, with_day=True)}." in context.last_line] or named
    return told[0].start if len({each.name for each in named}) == 1 else None


def _in_the_diary(context: Context, name: str, start: datetime, end: datetime) -> datetime | None:
    now, wanted = context.now, stems(name)
    entries = [each for each in context.diary.between(start, end) if each.timed and each.start > now]
    # Speech gives "stand up" for "Standup".
    squeezed = "".join(word for word in name.split() if word not in ("the", "my"))
    wanted = wanted - ANY_EVENT or wanted
    named = (
        e for e in entries if wanted <= stems(e.name) or squeezed in ("".join(terms(e.name)), *terms(e.name))
    )
    return next((each.start for each in named), None)


def _just_said(context: Context, name: str) -> datetime | None:
    """A daily event is never kept as a plan, and a plan takes some seconds to be found."""
    life, now = context.mind.life, context.now
    for turn in reversed(life.memory.turns(now - _JUST_SAID, now) if life.remembers else []):
        times = times_in(words_of(folded(turn.text[:1000])))
        if turn.text != context.said and stems(name) <= stems(turn.text) and len(times) == 1:
            return phrases.appointment(times[0], turn.time.astimezone(now.tzinfo), evening=False)
    return None
