"""Things the user has coming up that a friend would ask about afterwards. The model reads; code checks."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from assistant.initiative import questions
from assistant.models.request import Request
from assistant.text.person import yours
from assistant.text.wording import stems
from assistant.times import phrases

TASK = (
    "Does the speaker mention a coming occasion in their own life that a friend would ask about afterwards? "
    "If so, say whether it is by day or in the evening, what to ask, and the words that say when. If not, "
    "say what it is instead: past, routine, chore, unsure, denied, request or other."
)
_EXAMPLES = {
    "I've got an audition on Monday. It's at 10, keep your fingers crossed.": (
        "day: how your audition went | Monday at 10"
    ),
    "my checkup was at 2 and it took ages": "past",
    "im a terrible sleeper and ive got my viva friday at ten": "day: how your viva went | friday at ten",
    "the bank shuts at 4 today": "other",
    "we're having drinks with Jo's parents friday at 7": (
        "evening: how drinks with Jo's parents went | friday at 7"
    ),
    "I'll iron my wedding suit tomorrow and get an early night": "chore",
    "choir has switched days, it's Thursday now": "routine",
    "I'm talking to the headteacher in two hours, any tips?": (
        "day: how talking to the headteacher went | in two hours"
    ),
    "if I had a date tonight I'd be nervous": "unsure",
    "have I got a meeting today": "request",
    "Dad has his scan next week, and my pitch is at noon": (
        "day: how your dad's scan went | next week\nday: how your pitch went | at noon"
    ),
    "I don't have a lesson tomorrow": "denied",
}
_GRAMMAR = r"""root ::= plan ("\n" plan)? | none
plan ::= ("day" | "evening") ": how " phrase " went | " phrase
none ::= "past" | "routine" | "chore" | "unsure" | "denied" | "request" | "other"
"""
_JOINING = ("your", "the", "with", "appointment", "visit")  # the model may add these to the user's words
_GENERAL = stems("appointment meeting session call seeing going having big first new final visit")
_ONLY_A_TIME = stems("day week weekend morning afternoon evening night today tomorrow")
LASTS = timedelta(hours=1)  # most appointments are over by then
_MORNING, _OVER_BY = 9, 18  # a thing of the day on "Friday" is between these hours
EVENING = 17  # the hour at which it begins


@dataclass(frozen=True)
class Plan:
    subject: str  # fits "How did ___ go?"
    starts: datetime
    ask_from: datetime  # when it is surely over
    said: str
    noticed: datetime | None = None  # when it was last spoken of


def timed(text: str) -> str:
    """The passage of a turn that holds a time. Without one, there is no plan to look for."""
    return next(filter(phrases.mentions_time, questions.passages(text)), "")


def request(said: str) -> Request:
    owners = [f"{word}'s" for word in said.split() if word.isalpha()]
    grammar = _GRAMMAR + questions.phrase_rule(said, *_JOINING, *owners)
    return questions.request(TASK, _EXAMPLES, said, grammar)


def found(reply: str, said: str, now: datetime) -> list[Plan]:
    """The plans in the model's reply that are in the user's words, and still to come."""
    plans: dict[datetime, Plan] = {}  # a second for the same time is the model running on
    for line in reply.strip().splitlines():
        part, _, rest = line.partition(": how ")
        name, _, when = rest.partition(" went | ")
        times = span(when, now, part == "evening") if questions.theirs(when, said) else None
        if times and _is_name(name, said):
            plans.setdefault(times[0], Plan(yours(name), *times, said, now))
    return list(plans.values())


def _is_name(name: str, said: str) -> bool:
    """A model that wants a word which was not said may go round in circles."""
    telling = [word for word in name.lower().split() if stems(word)]
    ours, theirs = stems(name), stems(said)
    return (
        bool(ours & theirs - _ONLY_A_TIME)
        and ours <= theirs | stems(" ".join(_JOINING))
        and len(set(telling)) == len(telling)
    )


def span(
    when: str, now: datetime, evening: bool, near: datetime | None = None
) -> tuple[datetime, datetime] | None:
    """When an occasion starts, and when it is surely over. `near` is its start, if it is being moved."""
    if start := phrases.appointment(when, now, evening=evening, near=near):
        return start, start + LASTS
    if not (period := phrases.period(when, now)):
        return None
    start, end = period
    start = max(now, start if start.hour else start + timedelta(hours=_MORNING))
    if not (evening or end.hour or start.hour >= EVENING):
        end -= timedelta(hours=24 - _OVER_BY)
    return (start, end) if end > start else None


def same(a: Plan, b: Plan) -> bool:
    """Whether these are one event, mentioned twice."""
    first, second = stems(a.subject) - _GENERAL, stems(b.subject) - _GENERAL
    if not first or not second:  # "your appointment" may be any, so the time must tell
        return a.starts == b.starts or (first == second and a.starts < b.ask_from and b.starts < a.ask_from)
    return a.starts < b.ask_from and b.starts < a.ask_from and (first <= second or second <= first)
