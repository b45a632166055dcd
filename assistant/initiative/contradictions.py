"""Whether new words go against something that the user said before. The model reads; code checks.

A wrong correction is a nag, so doubt is a no. A small model's verdict on two sentences is little better
than a guess, but it quotes well. So it quotes each sentence's answer to one question, and code compares the
quotes. If they differ, it is shown the new words alone, to tell a slip from news or a question.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from assistant.initiative import questions
from assistant.initiative.meaning import Meaning
from assistant.memory.recollection import Recollection
from assistant.models.request import Request
from assistant.text.wording import names, sentences, stems
from assistant.times import phrases
from assistant.times.said import read
from perception.words import words

TASK = (
    "Write the question that the first sentence answers. "
    "Then quote each sentence's answer to just that question, or write unsaid."
)
_EXAM, _LOAN = ("My exam is on Monday", "When is my exam?"), ("My loan is 500", "How much is my loan?")
_EXAMPLES = [  # the first sentence, its question, the second sentence, and the two answers
    (*_EXAM, "I revise on Sunday as the exam is on Friday", "Monday", "Friday"),
    (*_EXAM, "the exam results come out on Friday", "Monday", "unsaid"),
    (
        "My boss is called Ines",
        "What is my boss called?",
        "so I told my boss carla about it",
        "Ines",
        "carla",
    ),
    ("I own six chairs", "How many chairs do I own?", "two of my chairs are broken", "six", "unsaid"),
    ("I have two cats", "How many cats do I have?", "we don't have cats", "two", "none"),
    ("The shop opens at 8", "When does the shop open?", "the shop shuts at 5", "8", "unsaid"),
    (*_LOAN, "that 900 loan is a worry", "500", "900"),
    (*_LOAN, "Jo has a 900 loan", "500", "unsaid"),
]
_GRAMMAR = r"""root ::= [A-Z] [^?\n]{3,70} "?\nFirst: " (old | polar) "\nSecond: " (new | polar | "unsaid")
polar ::= "yes" | "none"
"""
TONE_TASK = (
    "Label the sentence: changed, if it says that something is not as it used to be; corrected, if it owns "
    "up to a mistake; question; unsure; or else statement."
)
_TONES = {
    "I revise on Sunday as the exam is on Friday": "statement",
    "I work at Lidl these days": "changed",
    "the loan is 500": "statement",
    "sorry I meant room 9": "corrected",
    "so excited for the concert on the 3rd": "statement",
    "the exam got switched to May": "changed",
    "is the train at 10": "question",
    "right so I told my boss carla about it and she isn't keen": "statement",
    "if the class was at 7 I could eat first": "unsure",
    "the gym costing 60 is a bit much": "statement",
}
_ALIKE = 0.4  # sentences that are less alike than this are not put to the model
_LONGEST = 160  # characters of a sentence that can be quoted back
_ROUGHLY = 0.1  # figures within this share of each other agree
_SURELY_OVER = timedelta(hours=1)
_YEARLY = stems("birthday anniversary")


@dataclass(frozen=True)
class Pair:
    """A sentence from memory, and a passage of a turn that is about the same thing."""

    memory: Recollection
    earlier: str
    said: str


def closest(text: str, memories: Sequence[Recollection], meaning: Meaning) -> Pair | None:
    """What the turn is likeliest to go against, if it is like anything that the user has said."""
    pairs = [
        Pair(memory, earlier, said)
        for memory in memories
        if memory.trust == "user" and memory.superseded_by is None
        for earlier in sentences(memory.text)
        if len(earlier) <= _LONGEST and not earlier.endswith("?")
        for said in questions.passages(text)
        if stems(earlier) & stems(said) and not _only_asks(said)
    ]
    scored = [(meaning.likeness(pair.earlier, pair.said), pair) for pair in pairs]
    likeness, best = max(scored, key=lambda each: each[0], default=(0.0, None))
    # A turn that holds every word of the earlier one adds to it, or repeats it.
    return best if best and likeness >= _ALIKE and not {*words(best.earlier)} <= {*words(best.said)} else None


def request(pair: Pair) -> Request:
    rules = questions.phrase_rule(pair.earlier, name="old"), questions.phrase_rule(pair.said, name="new")
    examples = {
        _case(earlier, said): f"{question}\n{_case(was, is_now)}"
        for earlier, question, said, was, is_now in _EXAMPLES
    }
    return questions.request(TASK, examples, _case(pair.earlier, pair.said), _GRAMMAR + "\n".join(rules))


def clash(reply: str, pair: Pair, now: datetime, unfinished: bool = False) -> bool:
    """In an `unfinished` turn, a detail at the very end is not judged: "three" may become "three thirty"."""
    lines = reply.strip().splitlines()
    if len(lines) != 3:
        return False
    question, was, is_now = lines[0], *(line.partition(":")[2].strip() for line in lines[1:])
    quoted = all(
        detail in ("yes", "none") or questions.theirs(detail, text)
        for detail, text in ((was, pair.earlier), (is_now, pair.said))
    )
    if not quoted or (unfinished and words(is_now)[-1] == words(pair.said)[-1]):
        return False
    said_at = now if stems(question) & _YEARLY else pair.memory.time.astimezone(now.tzinfo)
    named = bool(stems(was) & stems(" ".join(names(pair.earlier))))
    if not _same_thing(question, pair):
        return False
    if "none" in (was, is_now):
        return was != is_now
    return not _one_of_many(question, pair.earlier) and _differ(was, said_at, is_now, now, named)


def tone_request(pair: Pair) -> Request:
    labels = " | ".join(f'"{label}"' for label in dict.fromkeys(_TONES.values()))
    return questions.request(TONE_TASK, _TONES, pair.said, f"root ::= {labels}")


def is_slip(tone: str) -> bool:
    return tone.strip().lower().startswith("statement")


def _only_asks(text: str) -> bool:
    return all(each.endswith("?") for each in sentences(text))


def _case(earlier: str, said: str) -> str:
    return f"First: {earlier}\nSecond: {said}"


def _same_thing(question: str, pair: Pair) -> bool:
    """The question must not have drifted to the new words, nor take "my sister's flight" for "my flight"."""
    shared, row = stems(question) & stems(pair.said), words(pair.said)
    before = [row[at - 1] for at in range(1, len(row)) if stems(row[at]) & shared]
    owners = stems(" ".join(word for word in before if word.endswith("'s") or _is_owned(word, row)))
    return shared | owners <= stems(pair.earlier)


def _one_of_many(question: str, text: str) -> bool:
    """Someone with "a meeting at 3" can have another at 5."""
    return any(
        word in ("a", "an") and stems(after) & stems(question) for word, after in pairwise(words(text))
    )


def _is_owned(word: str, row: list[str]) -> bool:
    return row.index(word) > 0 and row[row.index(word) - 1] in ("my", "our", "the")


def _differ(was: str, said_at: datetime, is_now: str, now: datetime, named: bool) -> bool:
    """Details must be of one kind: two days, hours, figures or names. A car can be both blue and old."""
    old, new = read(was, said_at.date()), read(is_now, now.date())
    if old.day and (period := phrases.period(was, said_at)) and period[1] + _SURELY_OVER <= now:
        return False
    if old.day and new.day and abs((old.day.first - new.day.first).days) >= max(old.day.count, new.day.count):
        return True
    if old.clock and new.clock:
        return {hour % 12 for hour in old.clock.choices("")}.isdisjoint(h % 12 for h in new.clock.choices(""))
    if old.day or new.day:
        return False
    figures = phrases.figures(was), phrases.figures(is_now)
    if any(figures):
        return all(figures) and not any(_agree(a, b) for a in figures[0] for b in figures[1])
    starts = [{stem[:3] for stem in stems(detail)} for detail in (was, is_now)]  # Sam is Samantha
    return named and all(starts) and starts[0].isdisjoint(starts[1])


def _agree(one: float, other: float) -> bool:
    """A budget of 40 may be one of 40,000."""
    small, large = sorted((one, other))
    return any(abs(large - small * scale) <= _ROUGHLY * large for scale in (1, 1000))
