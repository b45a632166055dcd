"""What can be measured of rehearsed answers, and feedback that rests on that alone."""

from collections import Counter
from dataclasses import dataclass, field

from assistant.initiative.preferences import Try
from assistant.text.wording import folded, joined
from perception.words import words

LONG_PAUSE = 2.0  # seconds
_SHORT, _LONG = 25, 280  # words of an answer: about ten seconds of speech, and two minutes
_SLOW, _FAST = 110, 180  # words a minute
_ENOUGH_FOR_A_PACE = 20  # spoken words
_MANY_FILLERS = 3  # in 100 words
_QUOTED, _NAMED = 12, 3  # words of an answer, and fillers
_FILLERS = "um|umm|uh|er|erm|like|basically|literally|actually|you know|i mean|i guess|sort of|kind of"
# After these, the same words are part of the sentence: "I'd like", "do you know", "that kind of".
_IN_EARNEST = {
    "like": "i i'd id we we'd you they would really don't dont didn't didnt look looks looked feel feels "
    "felt sound sounds seems things something to",
    "you know": "do did if as don't dont",
    "sort of": "a the that this what some any",
    "kind of": "a the that this what some any",
    "i mean": "what",
}


@dataclass
class Answer:
    question: str  # empty for a talk that they began unasked
    text: str = ""
    spoken_words: int = 0
    seconds: float = 0.0  # of speaking, without the long pauses
    pauses: list[float] = field(default_factory=list)  # the long ones

    @property
    def length(self) -> int:
        return len(self.text.split())


def fillers(text: str) -> Counter[str]:
    row, found = words(folded(text)), Counter[str]()
    for filler in _FILLERS.split("|"):
        wanted, earnest = filler.split(), _IN_EARNEST.get(filler, "").split()
        for at in range(len(row)):
            found[filler] += row[at : at + len(wanted)] == wanted and not (at and row[at - 1] in earnest)
    return +found


def measured(answers: list[Answer]) -> Try:
    count, spoken = sum(each.length for each in answers), sum(each.spoken_words for each in answers)
    seconds = sum(each.seconds for each in answers)
    return Try(
        words=round(count / len(answers)),
        fillers=round(100 * sum(fillers(each.text).total() for each in answers) / max(count, 1)),
        pace=round(60 * spoken / seconds) if seconds and spoken >= _ENOUGH_FOR_A_PACE else None,
    )


def feedback(answers: list[Answer], last: Try | None, may_be_short: bool = False) -> str:
    """In a talk with one person, unlike an interview, an answer `may_be_short`."""
    now = measured(answers)
    lines = [
        _length(answers, now),
        _fillers(answers),
        _pauses(answers),
        _to_work_on(answers, now, may_be_short),
    ]
    return " ".join(filter(None, [*lines, _compared(now, last) if last else ""]))


def _length(answers: list[Answer], now: Try) -> str:
    pace = f", at {now.pace} words a minute" if now.pace else ""
    if len(answers) == 1:
        return f"Your answer had {_counted(now.words, 'word')}{pace}."
    return f"Your {len(answers)} answers averaged {_counted(now.words, 'word')}{pace}."


def _fillers(answers: list[Answer]) -> str:
    found = sum((fillers(each.text) for each in answers), Counter[str]()).most_common(_NAMED)
    said = [f"“{filler}” {({1: 'once', 2: 'twice'}).get(count, f'{count} times')}" for filler, count in found]
    return f"You said {joined(said)}." if said else "I counted no fillers."


def _pauses(answers: list[Answer]) -> str:
    pauses = [seconds for each in answers for seconds in each.pauses]
    if len(pauses) > 1:
        return f"You made {len(pauses)} long pauses, of up to {max(pauses):.0f} seconds."
    return "".join(f"You paused once, for {seconds:.0f} seconds." for seconds in pauses)


def _to_work_on(answers: list[Answer], now: Try, may_be_short: bool) -> str:
    """The one thing that most needs it, if any does, with their own words."""
    shortest, longest = min(answers, key=lambda each: each.length), max(answers, key=lambda each: each.length)
    if shortest.length < _SHORT and not may_be_short:
        return f"{_quoted(shortest)} is too short to convince. Give an example, and say what came of it."
    if longest.length > _LONG and longest.question:
        return f"{_quoted(longest)} ran to {longest.length} words. Make your point first, and stop sooner."
    if now.fillers >= _MANY_FILLERS:
        worst = max(answers, key=lambda each: fillers(each.text).total())
        return f"{_quoted(worst)} had the most. Try a short silence in their place."
    if now.pace and not _SLOW <= now.pace <= _FAST:
        return f"{_quoted(longest)} would be easier to follow at about 150 words a minute."
    return ""


def _compared(now: Try, last: Try) -> str:
    changes = [f"{last.words} to {now.words} words an answer"]
    changes += [f"from {last.fillers} to {now.fillers} fillers in 100 words"] * bool(
        last.fillers or now.fillers
    )
    changes += [f"from {last.pace} to {now.pace} words a minute"] * bool(last.pace and now.pace)
    return f"Since your last try, you went from {joined(changes)}."


def _quoted(answer: Answer) -> str:
    start = " ".join(answer.text.split()[:_QUOTED]).rstrip(".,")
    return f"The answer that began “{start}”" if answer.length > _QUOTED else f"“{start}”"


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
