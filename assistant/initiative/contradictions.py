"""Whether new words go against something that the user said before. The model reads; code checks.

A wrong correction is a nag, so doubt is a no. A small model that is asked only for a verdict finds
contradictions everywhere. So it must first quote the thing and its detail from both sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from assistant.initiative import questions
from assistant.initiative.meaning import Meaning
from assistant.memory.recollection import Recollection
from assistant.models.request import Request
from assistant.text.wording import sentences, stems
from assistant.times import phrases
from assistant.times.said import read
from perception.words import words

TASK = (
    "Compare two things that one person said. Quote the fact in the first, and the nearest fact in the "
    "second, as thing = detail. Then say how the second is put: stated, as a plain fact; changed, if they "
    "say that it is new or that they were wrong; asked; supposed; or extra, if both can be true."
)
_EXAMPLES = {
    ("My exam is on Monday", "I can revise all weekend as the exam is on Wednesday"): (
        "exam = Monday\nexam = Wednesday\nstated"
    ),
    ("I work at Boots", "I work at Lidl these days"): "work = Boots\nwork = Lidl\nchanged",
    ("Our wedding is in May", "my cousin's wedding is in July"): (
        "wedding = May\ncousin's wedding = July\nextra"
    ),
    ("I have two cats", "we don't have cats so the sofa is safe"): "cats = two\ncats = none\nstated",
    ("The train is at 9", "wait is the train at 10"): "train = 9\ntrain = 10\nasked",
    ("I like jazz", "I like folk music"): "like = jazz\nlike = folk music\nextra",
    ("My boss is called Ines", "so I told my boss Carla about it"): "boss = Ines\nboss = Carla\nstated",
    ("The fee is 80", "sorry, the fee is 90"): "fee = 80\nfee = 90\nchanged",
    ("My class is at 6", "if the class was at 7 I could eat first"): "class = 6\nclass = 7\nsupposed",
}
_GRAMMAR = r"""root ::= old " = " (old | polar) "\n" new " = " (new | polar) "\n" put
polar ::= "yes" | "none"
put ::= "stated" | "changed" | "asked" | "supposed" | "extra"
"""
_ALIKE = 0.45  # sentences that are less alike than this are not put to the model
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
        if stems(earlier) & stems(said)
    ]
    scored = [(meaning.likeness(pair.earlier, pair.said), pair) for pair in pairs]
    likeness, best = max(scored, key=lambda each: each[0], default=(0.0, None))
    # A turn that holds every word of the earlier one adds to it, or repeats it.
    return best if best and likeness >= _ALIKE and not {*words(best.earlier)} <= {*words(best.said)} else None


def request(pair: Pair) -> Request:
    rules = questions.phrase_rule(pair.earlier, name="old"), questions.phrase_rule(pair.said, name="new")
    examples = {_case(*case): answer for case, answer in _EXAMPLES.items()}
    return questions.request(TASK, examples, _case(pair.earlier, pair.said), _GRAMMAR + "\n".join(rules))


def clash(reply: str, pair: Pair, now: datetime, unfinished: bool = False) -> bool:
    """In an `unfinished` turn, a detail at the very end is not judged: "three" may become "three thirty"."""
    lines = [line.strip().partition(" = ") for line in reply.strip().splitlines()]
    if len(lines) != 3 or lines[2][0] != "stated":
        return False
    (thing, _, was), (new_thing, _, is_now) = lines[:2]
    quoted = all(
        detail in ("yes", "none") or questions.theirs(detail, text)
        for detail, text in ((was, pair.earlier), (is_now, pair.said))
    )
    if not quoted or (unfinished and words(is_now)[-1] == words(pair.said)[-1]):
        return False
    said_at = now if stems(thing) & _YEARLY else pair.memory.time.astimezone(now.tzinfo)
    return _one_thing(thing, new_thing, pair) and _differ(was, said_at, is_now, now)


def _case(earlier: str, said: str) -> str:
    return f"First: {earlier}\nSecond: {said}"


def _one_thing(old: str, new: str, pair: Pair) -> bool:
    """The model may cut "my sister's flight" down to "flight", so the word before it counts too."""
    shared, row = stems(old) & stems(new), words(pair.said)
    before = [row[at - 1] for at in range(1, len(row)) if stems(row[at]) & shared]
    owners = stems(" ".join(word for word in before if word.endswith("'s") or _is_owned(word, row)))
    return bool(shared) and stems(new) | owners <= stems(pair.earlier)


def _is_owned(word: str, row: list[str]) -> bool:
    return row.index(word) > 0 and row[row.index(word) - 1] in ("my", "our", "the")


def _differ(was: str, said_at: datetime, is_now: str, now: datetime) -> bool:
    """Details differ only if they are of one kind: a day does not go against an hour."""
    if "none" in (was, is_now):
        return was != is_now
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
    return all(starts) and starts[0].isdisjoint(starts[1])


def _agree(one: float, other: float) -> bool:
    """A budget of 40 may be one of 40,000."""
    small, large = sorted((one, other))
    return any(abs(large - small * scale) <= _ROUGHLY * large for scale in (1, 1000))
