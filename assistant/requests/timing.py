"""Holds the time in a call to the time that the user really said."""

import re

from assistant.times import phrases
from assistant.times.said import read
from assistant.times.words import WEEKDAYS, in_english

_LINKS = ("to", "till", "of", "after", "past")
_SEARCHED = 40  # of their latest words
_TAKES_BACK, _CORRECTION = (["no"], ["sorry"], ["wait"], ["actually"]), 7  # and the most words of one
_AFTER_A_TIME = ("", "to", "about", "for", "please")
_REPEATS = {"every", "each", "month", "monthly", "year", "yearly", "annually"}
_A_DATE = 4  # words that it adds to a repeat

# These are matched against the time reader's English, in which "Wednesday nights" is "wednesday every night".
_DAY_WORDS = (*WEEKDAYS, "today", "tomorrow", "weekday", "weekend")
_DAY_AND_PART = re.compile(
    rf"(?:(\w+) )?(?:(?:every|on|this|next) )*\b({'|'.join(_DAY_WORDS)}) (?:every |in the |at )?"
    r"(morning|afternoon|evening|night)\b"
)
_REQUEST = r"\b(?:remind\w*|me|{})\b.*?(?=\b(?:because|cause|cos|since)\b|$)"  # from the asking or the time
_OTHER_USE = (
    "for",
    "about",
    "of",
    "before",
    "until",
    "by",
    "last",
    "good",
    "happy",
    "it",
    "its",
)  # before it
_PAST_OR_DENIED = {"was", "were", "had", "did", "went", "not", "t", "cant", "dont", "never", "away", "busy"}
_HOURS = {"morning": (4, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}


def as_said(time: str, theirs: list[str]) -> str:
    """The time in their own words, or nothing if the model made it up. `theirs` is in lower case."""
    wanted, numbers, near = time.lower().split(), phrases.figures(time), theirs[-_SEARCHED:]
    if corrected := _with_its_correction(wanted, near):
        return corrected
    if not phrases.is_time(time):  # it may have left a word out, as in "quarter eleven"
        whole = [each for each in phrases.times_in(near) if {*wanted} < {*each.split()}]
        if whole:
            return whole[-1]
    if numbers <= phrases.figures(" ".join(theirs)) or {*wanted} <= {*theirs}:  # it may have been translated
        return time if phrases.length(time) else _with_its_part(_with_its_day(time, near), near)
    # It rewrote the time, as "12:30" for "half twelve".
    return next((each for each in reversed(phrases.times_in(near)) if phrases.figures(each) & numbers), "")


def _with_its_correction(wanted: list[str], theirs: list[str]) -> str:
    """A model may stop at the first time in "at ten no half ten"."""
    ends = [n + len(wanted) for n in range(len(theirs)) if theirs[n : n + len(wanted)] == wanted]
    if not ends or theirs[ends[-1] : ends[-1] + 1] not in _TAKES_BACK:
        return ""
    rest = theirs[ends[-1] :]
    # What follows must be the subject or nothing, since "at five no one is in" corrects nothing.
    sizes = (
        n for n in range(2, min(len(rest), _CORRECTION) + 1) if "".join(rest[n : n + 1]) in _AFTER_A_TIME
    )
    longer = (" ".join([*wanted, *rest[:size]]) for size in sizes)
    of_a_kind = (
        each for each in longer if bool(phrases.length(each)) == bool(phrases.length(" ".join(wanted)))
    )
    return (
        ""
        if rest[:2] == ["no", "one"] and "to" in rest[2:3]
        else next(filter(phrases.corrects_itself, of_a_kind), "")
    )


def _with_its_day(time: str, theirs: list[str]) -> str:
    """A model may copy "at five" out of "Saturday at five in the morning". This puts the rest back."""
    wanted = time.lower().split()
    places = [n for n in range(len(theirs)) if wanted and theirs[n : n + len(wanted)] == wanted]
    if not places:
        return time
    start, end = places[-1], places[-1] + len(wanted)
    repeats = bool(_REPEATS & {*theirs})
    wider = (
        " ".join(theirs[start - before : end + extra - before])
        for extra in range(phrases.MOST_WORDS + _A_DATE * repeats - len(wanted), 0, -1)
        for before in range(min(extra, start) + 1)
        if end + extra - before <= len(theirs)
        and not (before and phrases.opens_with_a_meal(" ".join(theirs[start - before : end])))
    )
    # In "at ten to ring him", the "to" is no part of the time.
    wider = (each for each in wider if each.split()[-1] not in _LINKS)
    whole = next((each for each in wider if phrases.is_time(each) and _is_more_of(time, each)), time)
    return time if phrases.same(whole, time) else whole


def _is_more_of(time: str, wider: str) -> bool:
    """Another number makes another time, unless it is an hour or a monthly date that the time lacked."""
    if phrases.figures(wider) == phrases.figures(time):
        return True
    part, whole = read(time, phrases.ANY_DAY), read(wider, phrases.ANY_DAY)
    if whole.clock and not part.clock and wider.split().count("at") > time.split().count("at"):
        begins, ends = _HOURS.get(part.part, (0, 24))
        fits = any(begins <= hours < ends for hours in whole.clock.choices(part.part))
        if fits and part.day in (None, whole.day):
            return True
    return whole.by_date and part.clock in (None, whole.clock)


def _with_its_part(time: str, theirs: list[str]) -> str:
    """In "trash goes out Wednesday nights so remind me every Wednesday at seven", seven is in the evening.

    Only a part of the same day counts, and only outside the request, where it could belong to the subject.
    A single reminder is never made later by it, since that may be for getting ready, earlier in the day.
    """
    said = read(time, phrases.ANY_DAY)
    if said.part or not said.clock or said.clock.certain or said.clock.hour is None:
        return time
    days, row = in_english(time, "en"), in_english(" ".join(theirs), "en")
    around = re.sub(_REQUEST.format(re.escape(" ".join(days))), ",", " ".join(row))
    found = _DAY_AND_PART.findall(around)
    parts = {part for before, day, part in found if day in days and before not in _OTHER_USE}
    if len(parts) != 1 or _PAST_OR_DENIED & {*around.split()}:
        return time
    (part,) = parts
    (begins, ends), (hours,) = _HOURS[part], said.clock.choices(part)
    waking = part != "morning" and {"wake", "alarm"} & {*row}  # an evening flight is no reason to sleep in
    fits = begins <= hours < ends and (said.cycle or part == "morning")
    return f"in the {part} {time}" if fits and not waking else time
