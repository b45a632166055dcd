"""Which of the reminders some words point to: by subject, kind, time, length or position."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from assistant.initiative.commitments import Alarm, Kept
from assistant.text.wording import folded, stems
from assistant.times.phrases import Unclear, figures, is_time, length, period, schedule
from assistant.times.said import read

_ALIKE = 0.55  # likeness of other words to a subject, from which it is worth asking about
_LONGEST_TIME = 6  # words
_MOST_WORDS = 24

# In English, German, French and Spanish.
_KINDS = {
    "timer": "timer countdown minuteur minuterie temporizador",
    "alarm": "alarm wecker réveil alarme alarma despertador",
    "check_in": "check checkin nudge ping poke",
    "": "reminder erinnerung erinnerungen rappel recordatorio",
}
_PLACES = {
    0: "first 1st erste ersten premier première primer primero primera",
    1: "second 2nd zweite zweiten deuxième segundo segunda",
    2: "third 3rd dritte dritten troisième tercer tercero tercera",
    -1: "last latest letzte letzten dernier dernière último última",
}
_NEXT = {"next", "nächste", "nächsten", "prochain", "próximo", "próxima"}
_EVERY = {"all", "both", "everything", "alle", "alles", "beide", "tous", "toutes", "tout", "todos", "todas"}
_EMPTY = (
    "one ones thing things in ins set den die das der dem meinen meine mein für "
    "le la les du de des mon ma mes pour el los las del mi mis para"
)
_OF_A_CHANGE = stems(
    "cancel stop move change push put take make add give bring back off time one minute hour"
)

Choice = Sequence[Kept[Alarm]]


@dataclass(frozen=True)
class Found:
    sure: Choice = ()
    likely: Choice = ()  # only to be asked about
    every: bool = False  # the words are for more than one
    vague: bool = False  # they name no subject, time or position


def find(which: str, among: Choice, now: datetime, likeness: Callable[[str, str], float]) -> Found:
    words = folded(which).replace("-", " ").replace("l'", "").split()[:_MOST_WORDS]
    time, others = _without_time(words)
    if not figures(time) and any(set() < stems(time) <= stems(e.value.reminder.subject) for e in among):
        time = ""  # "the dinner reminder" is the one about dinner, and not the one at that hour
    words = others if time else words
    kinds = {word: kind for word in words for kind, names in _KINDS.items() if _among(word, names)}
    places = {word: place for word in words for place, names in _PLACES.items() if word in names.split()}
    every = bool(_EVERY & {*words}) or "ins" in words or any(word.endswith("s") for word in kinds)
    subject = " ".join(w for w in words if w not in {*kinds, *places, *_NEXT, *_EVERY, *_EMPTY.split()})
    if wanted := {*kinds.values()} - {""}:
        of_kind = [each for each in among if each.value.reminder.kind in wanted]
        if "check_in" in wanted and not of_kind:
            of_kind = [each for each in among if each.value.reminder.every]
        among = of_kind if of_kind or not (stems(subject) or time) else among  # people mix the kinds up
    elif kinds and not (every or places or time or stems(subject)):  # "my reminder" is not the timer
        among = [each for each in among if each.value.reminder.kind == "reminder"] or among
    if time:
        among = [each for each in among if _is_at(each.value, time, now)]
    if places and among:
        as_listed = sorted(among, key=lambda each: each.value.due)
        among, listed = ([row[n] for n in places.values() if n < len(row)] for row in (among, as_listed))
        if among != listed and -1 not in places.values() and "timer" not in wanted:
            return Found((), listed)  # the first to be set is not the first that they hear and see
    elif _NEXT & {*words}:
        among = sorted(among, key=lambda each: each.value.due)[:1]
    if not (asked := stems(subject)):
        return Found(among, (), every or len(places) > 1, vague=not (time or places or _NEXT & {*words}))
    shares = {each.id: _share(asked, each.value) for each in among}
    if sure := [each for each in among if shares[each.id] == 1]:
        return Found(sure, (), every)
    likely = [
        e for e in among if shares[e.id] >= 0.5 or likeness(subject, e.value.reminder.subject) >= _ALIKE
    ]
    unnamed = [
        each for each in among if each.value.reminder.kind in wanted and not each.value.reminder.subject
    ]
    return Found((), likely or unnamed, every)


def spoken_of(said: str, among: Choice) -> Kept[Alarm] | None:
    """The one whose subject is in a whole turn, for when the model left it out of the call."""
    row = folded(said).split()
    if any(_among(word, _KINDS["timer"]) for word in row):
        return None
    least = (
        2 if {"it", "that"} & {*row} and "reminder" not in row else 1
    )  # words; "it" is likely to be the latest
    named = [e for e in among if len(stems(e.value.reminder.subject) & stems(said) - _OF_A_CHANGE) >= least]
    return named[0] if len(named) == 1 else None


def _among(word: str, names: str) -> bool:
    return any(word in (name, f"{name}s", f"{name}es") for name in names.split())


def _without_time(words: list[str]) -> tuple[str, list[str]]:
    """The longest run of words that is a time, and the others. "One" and "second" alone are no times here."""
    for size in range(min(len(words), _LONGEST_TIME), 0, -1):
        for start in range(len(words) - size + 1):
            run = words[start : start + size]
            bare = {*run} <= {"the", "one", "at", "a", *_NEXT, *" ".join(_PLACES.values()).split()}
            if (run == ["at", "one"] or not (bare or run[-1] == "one")) and is_time(" ".join(run)):
                return " ".join(run), words[:start] + words[start + size :]
    return "", words


def _is_at(alarm: Alarm, time: str, now: datetime) -> bool:
    if (seconds := length(time)) and seconds in (alarm.reminder.seconds, alarm.reminder.every):
        return True
    said, its = read(time, now.date()), alarm.reminder
    if said.cycle and said.cycle.unit and not (said.day or figures(time)):  # "the monthly one"
        return bool(its.month_day) and bool(its.month) == (said.cycle.unit == "year")
    if said.cycle and not (said.by_date or figures(time)):  # "the daily one" may be on weekdays only
        return bool(its.every or its.days)
    try:
        found = schedule(time, now, near=alarm.due)
        if found.month_day:  # by its date, since the next one may have been skipped
            return (found.month_day, found.month, found.at.hour) == (its.month_day, its.month, alarm.due.hour)
        if found.at == alarm.due.replace(second=0, microsecond=0):
            return True
    except Unclear:
        pass
    span = period(time, now)
    return bool(span and span[0] <= alarm.due < span[1])


def _share(asked: set[str], alarm: Alarm) -> float:
    """How much of what was asked for is in its subject. Naming the whole subject is as good as all."""
    subject = stems(alarm.reminder.subject)
    if subject and subject <= asked:
        return 1.0
    near = {word for word in asked - subject if any(_begins_alike(word, each) for each in subject)}
    return (len(asked & subject) + len(near) / 2) / len(asked)


def _begins_alike(word: str, other: str) -> bool:
    """German joins its words, as in "Pizzatimer". It is no proof: "card" begins "cardiologist"."""
    short, long = sorted((word, other), key=len)
    return len(short) >= 4 and long.startswith(short)
