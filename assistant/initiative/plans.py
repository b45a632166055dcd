"""Things the user has coming up that a friend would ask about afterwards. The model reads; code checks."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from assistant.initiative import questions
from assistant.models.request import Request
from assistant.remembering import asking
from assistant.text.person import yours
from assistant.text.wording import stems
from assistant.times import phrases

TASK = (
    "Quote only the speaker's words that hold a time, and say what they are about. For an appointment, a "
    "visitor, a call, an occasion or an evening out that is still to come, add what a friend would ask "
    "afterwards, and when it starts. Anything else is past, routine, a chore, unsure, denied, a question, a "
    "reminder or other."
)
_EXAMPLES = {
    "I've got an audition on Monday. It's at 10, keep your fingers crossed.": (
        "an audition on Monday | an appointment: how your audition went | Monday at 10"
    ),
    "the courier showed up at 2 and took ages": "showed up at 2 | past",
    "must sweep up today and pay the rates and raymond is calling round at four for his drill": (
        "sweep up today | a chore\n"
        "raymond is calling round at four | a visitor: how raymond's visit went | at four"
    ),
    "we won five to two and she scored": "won five to two | past",
    "im supposed to raise it with dana friday": (
        "raise it with dana friday | an appointment: how your talk with dana went | friday"
    ),
    "the bank shuts at 4 today": "the bank shuts at 4 | other",
    "we're having drinks with Jo's parents friday at 7": (
        "drinks with Jo's parents friday at 7 | an evening out: how drinks with Jo's parents went | "
        "friday at 7"
    ),
    "I'll iron my wedding suit tomorrow and get an early night": "iron my wedding suit tomorrow | a chore",
    "im a terrible sleeper and ive got my viva at ten no hang on quarter to ten and its miles away": (
        "my viva at ten | an appointment: how your viva went | quarter to ten"
    ),
    "i generally have my breakfast around nine": "my breakfast around nine | routine",
    "that was the builder he's ringing back in two hours with a price any tips": (
        "he's ringing back in two hours | a call: how the builder's call went | in two hours"
    ),
    "if I had a date tonight I'd be nervous": "if I had a date tonight | unsure",
    "have I got a meeting today": "have I got a meeting today | a question",
    "pie's in so call out at ten to six for me to turn it": "call out at ten to six | a reminder",
    "I'm taking Dad for his scan next week, and I'm talking to the headteacher at noon": (
        "Dad for his scan next week | an appointment: how your dad's scan went | next week\n"
        "talking to the headteacher at noon | an appointment: how talking to the headteacher went | at noon"
    ),
    "I don't have a lesson tomorrow": "don't have a lesson tomorrow | denied",
}
_EVENING_OUT = "an evening out"
_GRAMMAR = rf"""root ::= line ("\n" line){{0,2}}
line ::= quote (" " quote-word){{0,3}} " | " (plan ": how " phrase " went | " time | none)
plan ::= "an appointment" | "a visitor" | "a call" | "an occasion" | "{_EVENING_OUT}"
none ::= "past" | "routine" | "a chore" | "unsure" | "denied" | "a question" | "a reminder" | "other"
"""
_MOST_TOKENS = 80
_LONGEST_NAME = 5  # words that carry meaning
# The model may add these to the user's words.
_JOINING = ("your", "the", "with", "appointment", "visit", "call", "talk")
_GENERAL = stems("appointment meeting session call talk seeing going having big first new final visit")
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

    @property
    def is_timed(self) -> bool:
        """If not, only its day or a part of that is known."""
        return self.ask_from - self.starts == LASTS


def timed(text: str) -> str:
    """The passage of a turn that holds a time. Without one, there is no plan to look for."""
    return next(filter(phrases.mentions_time, questions.passages(text)), "")


def request(said: str) -> Request:
    owners = [f"{word}'s" for word in said.split() if word.isalpha()]
    times = phrases.times_in([word.strip(",.;!?") for word in said.split()])
    rules = (
        questions.phrase_rule(said, *_JOINING, *owners),
        questions.phrase_rule(said, name="quote"),
        questions.phrase_rule(" ".join(times) or said, name="time"),
    )
    return replace(
        asking.request(TASK, _EXAMPLES, said, _MOST_TOKENS, _GRAMMAR + "\n".join(rules)), tuned=True
    )


def found(reply: str, said: str, now: datetime) -> list[Plan]:
    """The plans in the model's reply that are in the user's words, and still to come."""
    lines = [line.partition(" | ") for line in reply.strip().splitlines()]
    # A deadline from elsewhere in the turn, as in "they'll decide by Friday", is when nothing starts.
    lines = [each for each in lines if timed(each[0]) or " went | by " not in each[2]]
    read = [(plan, timed(quote)) for quote, _, rest in lines if (plan := _plan(rest, said, now))]
    # One whose quote has no time in it may have borrowed another's.
    sound = [plan for plan, time in read if time] or [plan for plan, _ in read]
    return [plan for at, plan in enumerate(sound) if not any(_runs_on(plan, other) for other in sound[:at])]


def _runs_on(plan: Plan, earlier: Plan) -> bool:
    """Whether the model has only gone over the same plan again."""
    alike = bool(stems(plan.subject) & stems(earlier.subject) - _GENERAL)
    return plan.starts == earlier.starts or (alike and abs(plan.starts - earlier.starts) <= LASTS)


def _plan(verdict: str, said: str, now: datetime) -> Plan | None:
    kind, _, rest = verdict.partition(": how ")
    name, _, when = rest.partition(" went | ")
    times = (
        _first_span(_with_its_day(when, said), now, kind == _EVENING_OUT)
        if questions.theirs(when, said)
        else None
    )
    if not times or _is_no_start(when, said) or not _is_name(name, said):
        return None
    # With no time of day, "email Jo today" is a task, though the model makes a call or a visit of it.
    return None if times[0] == now and stems(name) - stems(said) else Plan(yours(name), *times, said, now)


def _with_its_day(when: str, said: str) -> str:
    """The model may copy only "at ten" out of "tomorrow at ten"."""
    times = phrases.times_in([word.strip(",.;!?") for word in said.split()])
    holding = [each for each in times if f" {when} " in f" {each} "]
    if len(holding) != 1 or holding[0].endswith(" to"):
        return when
    return holding[0] if phrases.figures(holding[0]) == phrases.figures(when) else when


def _is_no_start(when: str, said: str) -> bool:
    """As in "he talked for ten minutes", and "ten pages a day"."""
    a_rate = when.startswith(("a ", "an ")) and "in" not in said.partition(when)[0].split()[-2:]
    return bool(phrases.length(when)) and (f"for {when}" in said or (a_rate and "from" not in said))


def _first_span(when: str, now: datetime, evening: bool) -> tuple[datetime, datetime] | None:
    """The model may copy on past the end of the time, as in "at three in" from "at three in town"."""
    row = when.split()
    starts = (" ".join(row[:end]) for end in range(len(row), 0, -1))
    return next(filter(None, (span(each, now, evening) for each in starts)), None)


def _is_name(name: str, said: str) -> bool:
    """A model that wants a word which was not said may go round in circles."""
    telling = [word for word in name.lower().split() if stems(word)]
    ours, theirs = stems(name), stems(said)
    return (
        bool(ours & theirs - _ONLY_A_TIME)
        and "is" not in name.split()
        and ours <= theirs | stems(" ".join(_JOINING))
        and len(set(telling)) == len(telling) <= _LONGEST_NAME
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
