"""Setting reminders, timers, alarms and check-ins."""

from dataclasses import replace
from datetime import datetime

from assistant.day import reminders
from assistant.initiative.commitment_kinds import Reminder
from assistant.initiative.commitments import MOST
from assistant.requests import anchors
from assistant.requests.calls import words_of
from assistant.requests.context import Context, stored
from assistant.requests.table import Call, Did, Question, When, Words, action, asked, done, failed
from assistant.text.person import yours
from assistant.text.wording import folded, stems
from assistant.times import phrases
from assistant.times.moments import later

_SHORTEST_REPEAT = 60.0  # seconds
_A_STRETCH = 4 * 3600.0
_LINKS = ("to", "about", "that", "of", "for")  # between "remind me" and its subject
_SET_BY = {"reminder": "remind", "alarm": "alarm", "check_in": "check_on_me"}
_NO_SUBJECT = stems("timer alarm reminder check set wake countdown new later minuteur temporizador wecker")


@action(
    examples={
        "give me a shout tomorrow at 9 to ring the bank": '"tomorrow at 9", "ring the bank"',
        "I need reminding about the rent": '"", "the rent"',
        "erinnere mich jeden Montag um 8 an den Müll": '"jeden Montag um 8", "den Müll"',
    },
    templates=[
        "remind me {when} (to|about|that) {about}",
        "remind me (to|about|that) ({about}|{about} {when})",
        "{when} remind me (to|about|that) {about}",
        "remind me {when}",
        "<set> a reminder [[for] {when}] [(to|about) {about}]",
    ],
    needs="tools",
)
def remind(context: Context, when: When, about: Words) -> Did:
    """Sets a reminder, when they ask to be reminded."""
    subject = _rung_again(context, about) or _subject(about, context.said) or _same_again(context)
    return _schedule(context, Reminder("reminder", subject), when, about)


@action(
    event="remind",
    examples={
        "put 12 minutes on for the pasta": '"12 minutes", "pasta"',
        "lance un minuteur de 2 heures et 5 minutes": '"2 heures et 5 minutes"',
    },
    templates=[
        "[<set>] [a|an] timer [[for] {length}] [(for [the]|called|named) {name}]",
        "[<set>] [a|an] {length} timer [(for [the]|called|named) {name}]",
        "[<set>] (a|an) {length} {name} timer",
        "<set> (a|an) {name} timer for {length}",
    ],
    needs="tools",
)
def timer(context: Context, length: When, name: Words) -> Did:
    """Starts a timer."""
    label = yours(name).removeprefix("the ").removeprefix("your ") if _is_subject(name) else ""
    if seconds := phrases.length(length):
        return _keep(context, Reminder("timer", label, later(context.now, seconds), seconds=seconds))
    if phrases.mentions_time(length):  # "a timer for 4 pm"
        return _schedule(context, Reminder("alarm", label and f"for {label}"), length, name)
    return asked("How long should the timer run?", Question(Call("timer", {"name": name}), "length"))


@action(
    event="remind",
    examples={"I have to be up at 6:45 so wake me": '"at 6:45"'},
    templates=["wake me [up] {when}", "<set> (an|my|the) alarm [[for] {when}]"],
    needs="tools",
)
def alarm(context: Context, when: When, about: Words) -> Did:
    """Sets an alarm."""
    return _schedule(context, Reminder("alarm", _subject(about, context.said)), when, about)


@action(
    event="remind",
    examples={"poke me every 20 minutes till 5 about my essay": '"every 20 minutes till 5", "my essay"'},
    templates=["check [in] (on|with) me {when}", "{when} check [in] (on|with) me"],
    needs="tools",
)
def check_on_me(context: Context, when: When, about: Words) -> Did:
    """Checks on them later, when they ask for that."""
    return _schedule(context, Reminder("check_in", _subject(about, context.said)), when, about)


def too_often(every: float) -> Did | None:
    line = "I haven't set that, because I can't repeat more often than once a minute."
    return failed(line) if 0 < every < _SHORTEST_REPEAT else None


def _schedule(context: Context, reminder: Reminder, when: str, about: str) -> Did:
    try:
        anchored = anchors.found(context) if _may_be_anchored(context, when) else None
        waking = reminder.kind == "alarm"
        time = anchored.time if anchored else phrases.schedule(when, context.now, waking=waking)
    except phrases.Unclear as unclear:
        again = Call(_SET_BY[reminder.kind], {"when": when, "about": about})
        return asked(str(unclear), Question(again, "when"))
    if (
        anchored and anchored.event and (not reminder.subject or "“" in reminder.subject)
    ):  # no "to" or "about" led to it
        reminder = replace(reminder, subject=f"about {yours(anchored.event)}")
    until = time.until or (_last_check_in(context, time) if reminder.kind == "check_in" else None)
    timed = reminders.scheduled(reminder, replace(time, until=until))
    return too_often(time.every) or _keep(context, timed)


def _last_check_in(context: Context, time: phrases.Schedule) -> datetime | None:
    """Frequent check-ins are for a stretch of work, so they end with its quiet, or after some hours."""
    if not 0 < time.every <= _A_STRETCH / 2:
        return None
    start = max(context.now, later(time.at, -time.every))
    quiet = context.mind.preferences.quiet_until - start.timestamp()
    return later(start, quiet if time.every <= quiet <= _A_STRETCH else _A_STRETCH)


def _may_be_anchored(context: Context, when: str) -> bool:
    """The model may leave out the "before standup". A time that comes later answers a question about it."""
    if "before" in when and not phrases.figures(when.partition("before")[2]):  # "an hour before dinner"
        return True
    return not (when and phrases.is_time(when)) or f"{folded(when)} before" in folded(context.said)


def _keep(context: Context, reminder: Reminder) -> Did:
    if len(context.reminders.waiting) >= MOST:
        return failed(f"I haven't set that, because I already have {MOST} reminders. Cancel some first.")
    kept = context.reminders.add(reminder, context.said)
    time = reminders.timing(kept.value, context.now)
    line = {
        "timer": f"Okay, your {reminder.subject} timer will go off {time}.",
        "alarm": f"Okay, your alarm {reminder.subject} will go off {time}.",
        "check_in": f"Okay, I'll check on you {reminder.subject} {time}.",
        "reminder": f"Okay, I'll remind you {reminder.subject} {time}.",
    }[reminder.kind]
    return done(f"{reminders.title(reminder)}, {time}", stored(kept, " ".join(line.split())))


def _rung_again(context: Context, about: str) -> str:
    """ "No answer, remind me again at ten" is about the one that just rang, and not about "no answer"."""
    rang, (reason, again, _) = context.reminders.just_rang, folded(context.said).partition(" me again")
    meant = again and folded(about) in reason and not _subject(about, context.said).startswith("to ")
    return rang.value.reminder.subject if rang and meant and rang.value.reminder.kind == "reminder" else ""


def _same_again(context: Context) -> str:
    """ "And one for Sunday at nine" is about the same thing as the last."""
    latest, goes_on = context.reminders.latest, folded(context.said).startswith(("and ", "also ", "same "))
    return (
        latest.value.reminder.subject
        if goes_on and latest and latest.value.reminder.kind == "reminder"
        else ""
    )


def _is_subject(words: str) -> bool:
    return bool(stems(words) - _NO_SUBJECT) and not phrases.is_time(words)


def _subject(about: str, said: str) -> str:
    """With the word that led to it in their sentence, so that it reads back as they put it."""
    if not _is_subject(about):
        return ""
    first, _, rest = about.partition(" ")
    if first.lower() in _LINKS and rest:
        link, about = first.lower(), rest
    else:
        theirs, first = words_of(folded(said)), folded(first)
        before = (theirs[n - 1] for n in range(1, len(theirs)) if theirs[n] == first)
        link = next((word for word in before if word in _LINKS), "")
    link = "about" if link in ("of", "for") else link
    return f"{link} {yours(about)}" if link else f"about “{yours(about)}”"
