"""Whether a turn's call is the answer to the question that an earlier action asked."""

from dataclasses import dataclass, replace
from datetime import datetime

from assistant.requests.calls import Table
from assistant.requests.table import IT, Action, Call, Question, When
from assistant.text.wording import stems
from assistant.times import phrases
from assistant.times.resolving import WHAT_TIME

_BARE_TIMES = ("remind", "move")  # what a model makes of an answer such as "oh, five I guess"


@dataclass(frozen=True)
class Open:
    """A question that has been asked."""

    question: Question
    id: str
    at: float
    said: str  # the turn that it is about
    line: str


def settled(table: Table, question: Question, call: Call, now: datetime) -> Call | None:
    """The call that was waiting, completed by this one, or None if this one is about something else."""
    waiting, missing = question.call, question.missing
    if call.name == "yes":
        return None if missing else waiting
    row, other = table[waiting.name], table[call.name]
    if not missing:
        return None
    if not wants_a_time(table, question):
        return replace(waiting, arguments={**waiting.arguments, **call.arguments}) if row is other else None
    time = next((call.arguments.get(each.name) for each in other.parameters if each.type is When), None)
    known, named = _subject(row, waiting), _subject(other, call)
    if not time or not (row is other or other.name in _BARE_TIMES):
        return None
    if named and not (named & known or (row is other and not known)):
        return None
    given = call.arguments if row is other and len(named) > len(known) else {}  # they may say it more fully
    time = _with_earlier(waiting.arguments.get(missing, ""), time, now)
    return replace(waiting, arguments={**waiting.arguments, **given, missing: time})


def declines(question: Question, call: Call) -> bool:
    """While a question is open, "cancel that" is about the question, and not about something that is set."""
    if call.name == "cancel" and question.call.name != "cancel":
        return call.arguments.get("which", "").lower() in IT
    return call.name in ("no", "undo")


def wants_a_time(table: Table, question: Question) -> bool:
    parameters = table[question.call.name].parameters
    return any(each.name == question.missing and each.type is When for each in parameters)


def _subject(row: Action, call: Call) -> set[str]:
    return stems(" ".join(str(call.arguments.get(each.name, "")) for each in row.parameters if each.theirs))


def _with_earlier(earlier: str, answer: str, now: datetime) -> str:
    """After "tomorrow" and "at what time?", "at 5" is tomorrow at 5, but "in an hour" stands by itself."""
    is_length = not answer.isdigit() and phrases.length(answer)
    if not earlier or earlier in answer or is_length:
        return answer
    try:
        phrases.schedule(both := f"{earlier} {answer}", now)
    except phrases.Unclear as unclear:
        # "Next week" and then "Tuesday" still lack an hour, and the answer alone would be another day.
        return both if phrases.is_time(both) and str(unclear) == WHAT_TIME else answer
    return both
