"""Moving, extending, snoozing and cancelling what is set. A doubt about which one is a question."""

from dataclasses import replace
from datetime import datetime, timedelta

from assistant.day import choosing
from assistant.day.reminders import name, schedule_of, scheduled, timing, title
from assistant.initiative.commitment_kinds import Reminder
from assistant.initiative.commitments import Alarm, Kept
from assistant.requests import named, skipping
from assistant.requests.actions.quiet import quiet
from assistant.requests.actions.reminders import too_often
from assistant.requests.actions.talk import undone
from assistant.requests.actions.today import ended
from assistant.requests.context import Context
from assistant.requests.table import (
    IT,
    UNSURE,
    Call,
    Did,
    Outcome,
    Question,
    When,
    Which,
    action,
    asked,
    done,
    failed,
)
from assistant.requests.undoing import Deed
from assistant.text.wording import folded, joined, stems
from assistant.times import phrases
from assistant.times.moments import later

_SNOOZE = 300.0  # seconds, where no length is given
_A_SESSION = stems("focus session check ins checking pomodoro timer nudge poke")
_JUST_NOW = 600.0  # seconds
_A_LITTLE_EARLY = timedelta(days=14)  # for a monthly or yearly one
_MOST_READ = 60  # words
_NAMED = 4  # reminders in one sentence
_POINTING = {"it", "that"}
_BY_ID = "#"  # begins a target that code chose, for a yes to settle


@action(
    examples={
        "push the vet thing to friday morning": '"vet", "friday morning"',
        "no sorry make that 7": '"", "7"',
    },
    templates=[
        "(move|change|reschedule) (the|my) {which:plain} (reminder|timer|alarm) to {when}",
        "(move|change) (it|that) to {when}",
        "[no] [sorry] make (it|that) {when}",
    ],
    needs="tools",
)
def move(context: Context, which: Which, when: When) -> Outcome:
    """Changes the time of one that is set."""
    if which.lower() in IT and any("quiet_until" in each.after.settings for each in _just_done(context)):
        return quiet.run(context, when)
    call = Call("move", {"which": which, "when": when})
    if isinstance(kept := _one(context, call), Did):
        if kept.outcome == "failed" and which.strip(UNSURE) and phrases.mentions_time(when):
            offer = Question(Call("remind", {"when": when, "about": which}))
            return asked(f"{kept.line} Shall I set a new one?", offer)
        return kept
    old = kept.value.reminder
    if old.kind == "timer" and (seconds := phrases.length(when)):
        return _changed(context, kept, replace(old, at=later(context.now, seconds), seconds=seconds))
    try:
        waking, due = old.kind == "alarm", kept.value.due
        time = phrases.schedule(when, context.now, waking=waking, near=due, old=schedule_of(kept.value))
    except phrases.Unclear as unclear:
        return asked(str(unclear), Question(_settled(call, kept), "when"))
    if not time.repeating:
        return _moved(context, kept, time.at)
    same_kind = (old.month_day and time.month_day) or (old.days and time.days)
    if same_kind or (old.every and time.every and old.until and time.at < old.until):  # so it keeps its end
        time = replace(time, until=time.until or old.until)
    return too_often(time.every) or _changed(context, kept, scheduled(replace(old, seconds=0.0), time))


def _moved(context: Context, kept: Kept[Alarm], at: datetime, seconds: float = 0.0) -> Did:
    """A weekly, monthly or yearly one that goes to another day does so only once."""
    old, due, series = kept.value.reminder, kept.value.due, schedule_of(kept.value)
    moved_before = due < series.at
    new_hour = at.date() == due.date() and not moved_before
    off_its_days = old.month_day or (old.days and at.weekday() not in old.days)
    if new_hour or not (off_its_days and kept in context.reminders.waiting):
        return _changed(context, kept, replace(old, at=at, seconds=seconds))
    # Brought forward a little, it must not ring on its own date too. Much earlier, it is an extra one.
    resumes = phrases.following(series, due) if moved_before or due - at < _A_LITTLE_EARLY else due
    if not resumes:
        return _changed(context, kept, scheduled(old, phrases.Schedule(at)))
    return _told(context, context.reminders.change(kept, replace(old, at=resumes), due=at))


@action(
    event="move",
    examples={
        "give the rice another 4 minutes": '"rice", "4 minutes"',
        "put my alarm back by an hour": '"alarm", "an hour"',
    },
    templates=[
        "add {length} to (the|my) [{which:plain}] timer",
        "extend (the|my) [{which:plain}] timer by {length}",
    ],
    needs="tools",
)
def extend(context: Context, which: Which, length: When) -> Outcome:
    """Adds time to a timer, or makes one later by some time."""
    return _shift(context, "extend", which, length)


@action(
    event="move",
    examples={"take 2 minutes off the tea": '"tea", "2 minutes"'},
    templates=["take {length} off (the|my) [{which:plain}] timer"],
    needs="tools",
)
def shorten(context: Context, which: Which, length: When) -> Outcome:
    """Takes time off a timer, or makes one earlier by some time."""
    return _shift(context, "shorten", which, length)


def _shift(context: Context, how: str, which: str, length: str) -> Outcome:
    if not length and phrases.is_time(which) and not _find(context, which).sure:
        which, length = "", which  # the model gave the time first
    seconds = phrases.length(length)
    if not seconds and phrases.is_time(length):  # it is a new time, and no length
        return move.run(context, which, length)
    call = Call(how, {"which": which, "length": length})
    if isinstance(kept := _one(context, call), Did):
        return kept
    if not seconds:
        return asked("By how long?", Question(_settled(call, kept), "length"))
    old, change = kept.value.reminder, seconds if how == "extend" else -seconds
    if (at := later(max(kept.value.due, context.now), change)) <= context.now:
        return failed(f"Your {name(old)} has less time left than that, so I've changed nothing.")
    return _moved(context, kept, at, old.seconds and old.seconds + change)


@action(event="move", templates=["snooze [it|that] [[for] {length}]"], needs="tools")
def snooze(context: Context, length: When) -> Did:
    """Puts off one that has just rung."""
    if not (rang := context.reminders.just_rang):
        meant = _find(context, length.replace("_", " ")).sure if length and not phrases.length(length) else ()
        if len(meant) == 1:  # a small model takes "kill the six o'clock one" for a snooze
            offer = Question(_settled(Call("cancel"), meant[0]))
            return asked(f"Shall I cancel your {name(meant[0].value.reminder)}?", offer)
        return failed("Nothing has just rung, so there is nothing to snooze.")
    if length and not phrases.mentions_time(length):  # the model gave its name
        lengths = filter(phrases.length, phrases.times_in(context.said.split()[-_MOST_READ:]))
        length = When(next(lengths, length))
    try:
        seconds = phrases.length(length) if length else _SNOOZE
        at = later(context.now, seconds) if seconds else phrases.schedule(length, context.now).at
    except phrases.Unclear:
        return asked("For how long?", Question(Call("snooze"), "length"))
    once = scheduled(rang.value.reminder, phrases.Schedule(at))
    if earlier := context.reminders.snoozed:
        return _changed(context, earlier, once)
    return _told(context, context.reminders.add(once, rang.said, rang.moment).value)


@action(
    examples={"scrap the vet one I'll go next week": '"vet"', "get rid of both timers": '"both timers"'},
    templates=[
        "(cancel|delete|remove|stop) {which:reminders}",
        "(cancel|delete|remove) (the|my) reminder (to|about) {which}",
        "cancel (it|that)",
    ],
    needs="tools",
)
def cancel(context: Context, which: Which) -> Outcome:
    """Cancels or stops a reminder, timer, alarm or check-in."""
    deeds = _just_done(context)
    touched = [kept.value for each in deeds for kept in (each.before.kept | each.after.kept).values()]
    if which.lower() in IT and deeds and not any(isinstance(each, Alarm) for each in touched):
        return undone(context)
    found = _find(context, which)
    chosen = list(found.sure)
    if (session := context.focus.session) and not (found.sure or found.likely):
        names_it = stems(which) <= _A_SESSION | stems(session.value.task)  # as in "stop the check-ins"
        if names_it and not context.reminders.just_rang:
            return ended(context, session)
    alike = len({each.value.reminder.subject for each in chosen}) == 1 and "reminders" in folded(context.said)
    if not ((found.every or alike) and chosen):
        if isinstance(kept := _one(context, Call("cancel", {"which": which})), Did):
            return kept
        if kept not in context.reminders.waiting:
            return failed(f"Your {name(kept.value.reminder)} has already gone off.")
        chosen = [kept]
    if skipped := skipping.one_day(context, chosen):
        return skipped
    context.mind.commitments.remove(*(each.id for each in chosen))
    names = [f"your {name(each.value.reminder)}" for each in chosen]
    counted = "both" if len(names) == 2 else f"all {len(names)}"
    what = joined(names) if len({*names}) == len(names) <= _NAMED else counted
    return done(f"Cancelled {what}", f"Okay, I've cancelled {what}.")


def _just_done(context: Context) -> list[Deed]:
    """What "that" would mean, which need not be a reminder."""
    return [each for each in context.undoing.chosen() if context.mind.state.now - each.at < _JUST_NOW]


def _find(context: Context, which: str) -> choosing.Found:
    if which == UNSURE:
        return choosing.Found(likely=context.reminders.waiting)
    return choosing.find(which, context.reminders.waiting, context.now, context.mind.meaning.likeness)


def _one(context: Context, call: Call) -> Kept[Alarm] | Did:
    """The one that the call is about, which may just have rung, or else what to say instead."""
    which, reminders = call.arguments["which"], context.reminders
    waiting, rang, likeness = reminders.waiting, reminders.just_rang, context.mind.meaning.likeness
    if which.startswith(_BY_ID):
        gone = failed("That one is no longer set.")
        return next((each for each in [*waiting, rang] if each and f"{_BY_ID}{each.id}" == which), gone)
    found = _find(context, which)
    if not which and (spoken_of := choosing.spoken_of(context.said, waiting)):
        return spoken_of
    if found.vague and (latest := reminders.latest) and latest in found.sure:
        return latest
    over = rang and rang.id not in {each.id for each in waiting}
    just_over = over and (not found.sure or (found.vague and not reminders.latest))
    if rang and just_over and choosing.find(which, [rang], context.now, likeness).sure:
        return rang
    unnamed_move = call.name == "move" and which.lower() in IT  # "make it 7" may be about anything
    if len(found.sure) == 1 and not unnamed_move:
        return found.sure[0]
    options = found.sure or found.likely
    if not options and folded(which) not in folded(context.said):  # the model garbled their words for it
        options = [each for each in waiting if stems(each.value.reminder.subject) & stems(context.said)]
    if not options and call.name != "cancel" and _POINTING & {*folded(context.said).split()}:
        options = [*filter(None, [reminders.latest])]  # the model took their reason for its name
    if any(each.value.reminder.kind != "timer" for each in options):  # as "the first one" is counted
        options = sorted(options, key=lambda each: each.value.due)
    names = [f"your {name(e.value.reminder)} {timing(e.value, context.now)}" for e in options[:_NAMED]]
    if len(options) == 1:
        return asked(f"Do you mean {names[0]}?", Question(_settled(call, options[0])))
    if options:
        return asked(f"Which one: {joined(names, 'or')}?", Question(call, "which"))
    if stems(which) and named.event(context, which):
        return failed("That's in your calendar, which I can only read.")
    like = (
        f" like “{which}”" if which.strip(UNSURE) and not found.vague else " of that kind" if waiting else ""
    )
    return failed(f"I have no reminder or timer{like}, so I've changed nothing.")


def _settled(call: Call, kept: Kept[Alarm]) -> Call:
    return Call(call.name, {**call.arguments, "which": f"{_BY_ID}{kept.id}"})


def _changed(context: Context, kept: Kept[Alarm], reminder: Reminder) -> Did:
    if kept in context.reminders.waiting:
        return _told(context, context.reminders.change(kept, reminder))
    return _told(context, context.reminders.add(reminder, kept.said, kept.moment).value)


def _told(context: Context, alarm: Alarm) -> Did:
    time = timing(alarm, context.now)
    return done(
        f"{title(alarm.reminder)}, now {time}", f"Okay, your {name(alarm.reminder)} is now due {time}."
    )
