"""Saying what is coming: events, reminders and things to do."""

from dataclasses import replace
from datetime import datetime, timedelta

from assistant.day import focus, reminders, tasks
from assistant.day.calendars import DAYS_AHEAD
from assistant.day.diary import Entry, overlaps
from assistant.day.lists import TO_DO
from assistant.initiative.commitments import Alarm
from assistant.requests import counting_days, named
from assistant.requests.actions import lists
from assistant.requests.actions.memories import CLOSE, from_memory, with_plans
from assistant.requests.context import Context
from assistant.requests.table import Did, Outcome, When, Words, action, done
from assistant.text.wording import folded, joined, stems
from assistant.times import phrases, stretches
from assistant.times.dating import days_in
from assistant.times.moments import DAY, day_of, later, spoken, wall, when
from perception.words import words

_LISTED = 5  # of a kind are read aloud; the page has them all
_NEXT_WITHIN, _NEXT = timedelta(days=7), 2  # events that are named when no day is asked about
_KINDS_OF_ALARM = stems("remind reminder timer alarm")
_ONLY_WHAT_IS_SET = _KINDS_OF_ALARM | stems("long")

_HOW_LONG = ("long", "longer", "minutes", "nearly", "much more", "much time", "much left")
_OF_THE_DAY = stems("day")
_ABOUT_A_STRETCH = {"after", "before", "from", "till", "until", "between", "by"}
_AN_HOUR = 3600.0
_CHECKED = "Checked what is coming up"

_Span = tuple[datetime, datetime] | None


@action(
    examples={
        "what was I meant to remember": "",
        "any alarms on for tomorrow": '"tomorrow", "alarms"',
        "what time is my gym alarm": '"", "gym alarm"',
    },
    templates=[
        "(what|which) (reminders|timers|alarms) (do I have|have I got|are there) [set]",
        "(list|read|show|tell) [me] my (reminders|timers|alarms)",
        "(what's|what is|what are) (set|on my agenda|my reminders)",
        "how (long|much time) is left [on (the|my) timer]",
        "(what's|what is) next",
        "(anything|what have I got|what do I have) [on] {day}",
        "(what's|what is) on my (calendar|schedule) [[for] {day}]",
    ],
    needs="tools",
)
def agenda(context: Context, day: When, what: Words) -> Outcome:
    """Tells what is on their calendar, which reminders, timers and alarms are set, and how long is left."""
    if not (what or phrases.mentions_time(day)):  # the model gave the subject as the day
        what = Words(day)
    called_a_list = f"{folded(what).removesuffix(' list')} list" in folded(context.said)
    if called_a_list and context.lists.named(what) in context.lists.names:
        return lists.list_read.run(context, what)
    one = named.the_one(context, what) or named.when_it_is(context, exactly=bool(named.subject(what)))
    return one or counting_days.counted(context) or _at_a_time(context, day) or _broadly(context, day, what)


def _broadly(context: Context, day: str, what: str) -> Outcome:
    """For a question that no one event or reminder answers."""
    subject = named.subject(what)
    span = stretches.narrowed(day, named.day_asked(context, day), context.now)
    also = None if subject else phrases.period(what, context.now)
    if span and also and also[0] == span[1]:  # the model splits "today and tomorrow" between the two
        span = span[0], also[1]
    names_something = span or subject or stems(context.said) & named.REMINDERS
    if not names_something and (left := _session_left(context)):
        return left
    # A timer or an alarm with no name may be the one that they mean.
    absent = bool(subject) and all(each.value.reminder.subject for each in context.reminders.waiting)
    unlisted = subject or (named.asks_of_an_event(context.said) and not span)
    only_mentioned = unlisted and not (_KINDS_OF_ALARM if absent else _ONLY_WHAT_IS_SET) & stems(context.said)
    if only_mentioned and (recalled := from_memory(context, CLOSE)):
        return recalled
    if subject and (loosely := named.when_it_is(context)):
        return replace(loosely, line=f"I'm not sure that this is what you mean. {loosely.line}")
    if not span and _OF_THE_DAY & stems(context.said) and context.diary.rest_of_today():
        span = context.now, context.diary.midnight
    told = _coming(context, day, span, only_set=bool(stems(what) & named.REMINDERS))
    unread = f" I only read your calendar from yesterday to {DAYS_AHEAD} days ahead." * _unread(context, span)
    not_found = absent and not span and named.asks_of_an_event(context.said)
    missing = f"I can't find “{what}” on your agenda. " * not_found
    return _with_doubt(context, replace(told, line=missing + told.line + unread + _to_do(context, span)))


def _unread(context: Context, span: _Span) -> bool:
    """Whether the calendars may have events in it that were never looked at."""
    first, last = (wall(context.now.date(), 24 * days, context.now) for days in (-1, DAYS_AHEAD))
    return bool(span and context.diary.has_calendars and (span[0] < first or span[1] > last))


def _with_doubt(context: Context, told: Did) -> Did:
    unsure = " I couldn't read your calendar, so there may be more." * bool(context.diary.troubles)
    return replace(told, line=told.line + unsure)


def _at_a_time(context: Context, day: str) -> Did | None:
    """For "am I free at two". None unless the calendar has something in the hour from then."""
    now = context.now
    at = None if _ABOUT_A_STRETCH & {*day.split()} else phrases.appointment(day, now, evening=False)
    entries = [each for each in context.diary.between(at, later(at, _AN_HOUR)) if each.timed] if at else []
    if not (at and entries):
        return None
    entries = [each for each in entries if each.start == at] or entries
    events = [each.told(now, with_day=True) + _runs_until(each, at) for each in entries[:_LISTED]]
    place = f" It's at “{entries[0].place}”." if len(entries) == 1 and entries[0].place else ""
    line, outside = f"You have {joined(events)}.{place}", any(not each.plan for each in entries)
    return _with_doubt(context, Did("done", _CHECKED, line, outside=outside))


def _session_left(context: Context) -> Did | None:
    """For "how long have I got" or "how much more", unless a timer is running too."""
    session = context.focus.running
    timed = any(each.value.reminder.kind == "timer" for each in context.reminders.waiting)
    said = f" {' '.join(words(folded(context.said)))} "
    if not session or timed or not any(f" {each} " in said for each in _HOW_LONG):
        return None
    left = named.in_minutes(session.until - context.now)
    return done(
        f"{left} left", f"You have {left} left{focus.on(session.task)}, until {spoken(session.until)}."
    )


def _to_do(context: Context, span: _Span) -> str:
    left = tasks.of_today(context.lists, context.now)
    today = not span or span[0].date() <= context.now.date()
    wanted = today and left and not _ONLY_WHAT_IS_SET & stems(context.said)
    session = context.focus.running if today else None
    line = f" Your focus session{focus.on(session.task)} ends at {spoken(session.until)}." if session else ""
    return line + (f" Still on today's list: {tasks.named(left)}." if wanted else "")


def _coming(context: Context, day: str, span: _Span, only_set: bool) -> Did:
    now = context.now
    start, end = span or (now, now + _NEXT_WITHIN)
    only_set |= bool(_ONLY_WHAT_IS_SET & stems(context.said)) and not (span or day in named.GREETINGS)
    over = end <= now
    entries = [] if only_set else context.diary.between(start if over else max(start, now), end)
    entries = [each for each in entries if span or (each.start > now and (each.timed or each.plan))]
    if entries and entries[0].start.date() <= now.date() and not over:  # the day's greeting would repeat this
        context.mind.preferences.briefed_on = now.date()
        context.mind.save()
    alarms = sorted((each.value for each in context.reminders.waiting), key=lambda each: each.due)
    if not span and "long" in stems(context.said):  # "how long is left" is about a timer, if there is one
        alarms = [each for each in alarms if each.reminder.kind == "timer"] or alarms
    if span or entries:  # next week's bins would only bury what is coming
        alarms = _ringing(alarms, start, end if span else later(now, DAY))
    if span and not (entries or only_set or over) and (after := _later_that_day(context, end)):
        lines = [after, *_reminders(alarms, now, day_from=start)]
        return Did("done", "Nothing is on then", " ".join(lines), outside=True)
    if not (entries or alarms):
        return with_plans(
            context, day, _nothing(context, span, only_set), empty=not context.reminders.waiting
        )
    first = entries[: _LISTED if span else _NEXT]
    with_day = not span or end - start > timedelta(hours=25) or len(days_in(context.said, now.date())) > 1
    events = [each.told(now, with_day) + _runs_until(each, start) for each in first]
    events += [f"{len(entries) - _LISTED} more"] * bool(span and entries[_LISTED:])
    # Saying which day it took them to mean lets them catch a misreading.
    whose = "" if with_day else day_of(start, now)
    opening = f"{whose[0].upper()}{whose[1:]} you" if whose else "You"
    lines = [f"{opening} {'had' if over else 'have'} {joined(events)}."] * bool(events)
    lines += overlaps(first)[:1]
    lines += _reminders(alarms, now, day_from=None if with_day else start)
    text = _CHECKED if entries else "Checked your reminders"
    told = Did("done", text, " ".join(lines), outside=any(not each.plan for each in first))
    return told if first or only_set else with_plans(context, day, told, empty=False)


def _later_that_day(context: Context, end: datetime) -> str:
    midnight = wall((end - timedelta(seconds=1)).date(), 24, end)
    after = [each for each in context.diary.between(end, midnight) if each.timed and each.start >= end]
    return "".join(f"Nothing is on until {e.told(context.now, True)}." for e in after[:1])


def _ringing(alarms: list[Alarm], start: datetime, end: datetime) -> list[Alarm]:
    """In the order in which they ring between these times, counting repeats."""
    first = {each: due for each in alarms if (due := reminders.due_from(each, start)) and due < end}
    return sorted((each for each in alarms if each in first), key=first.__getitem__)


def _reminders(alarms: list[Alarm], now: datetime, day_from: datetime | None) -> list[str]:
    """Someone who asks about one day wants the time on that day, and not how often it repeats."""

    def timing(alarm: Alarm) -> str:
        if day_from and reminders.schedule_of(alarm).repeating:
            return f"at {when(reminders.due_from(alarm, day_from) or alarm.due, now)}"
        return reminders.timing(alarm, now)

    lines = [f"Your {reminders.name(each.reminder)} is due {timing(each)}." for each in alarms[:_LISTED]]
    return lines + ["The rest are on the page."] * (len(alarms) > _LISTED)


def _runs_until(entry: Entry, start: datetime) -> str:
    """Of one that begins before the time that they asked about, and so would seem beside the point."""
    return f" until {spoken(entry.end)}" if entry.timed and not entry.plan and entry.start < start else ""


def _nothing(context: Context, span: _Span, only_set: bool) -> Did:
    if span and context.diary.has_calendars and not (only_set or _unread(context, span)):
        today = span[0] <= context.now and span[1] == context.diary.midnight
        what = "more on your calendar today" if today else "on your calendar then"
        return done("Nothing is on then", f"There is nothing {what}, and no reminders.")
    if span and context.reminders.waiting:
        return done("Nothing is set for then", "You have no reminders for then.")
    # "What's left" may mean the list. Today's share of it is told in any case.
    older = [] if tasks.of_today(context.lists, context.now) else context.lists.items(TO_DO)
    rest = f" Your to-do list begins with {tasks.named(older)}." if older else ""
    return done("Nothing is set", f"You have no reminders.{rest}")
