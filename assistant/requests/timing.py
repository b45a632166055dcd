"""Holds the time in a call to the time that the user really said."""

from assistant.times import phrases

_LINKS = ("to", "till", "of", "after", "past")
_SEARCHED = 40  # of their latest words
_TAKES_BACK, _CORRECTION = (["no"], ["sorry"], ["wait"], ["actually"]), 7  # and the most words of one
_AFTER_A_TIME = ("", "to", "about", "for", "please")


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
        return time if phrases.length(time) else _with_its_day(time, near)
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
    wider = (
        " ".join(theirs[start - before : end + extra - before])
        for extra in range(phrases.MOST_WORDS - len(wanted), 0, -1)
        for before in range(min(extra, start) + 1)
        if end + extra - before <= len(theirs)
    )
    # In "at ten to ring him", the "to" is no part of the time.
    wider = (each for each in wider if each.split()[-1] not in _LINKS)
    whole = next(
        (e for e in wider if phrases.is_time(e) and phrases.figures(e) == phrases.figures(time)), time
    )
    return time if phrases.same(whole, time) else whole
