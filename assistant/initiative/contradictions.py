"""Whether new words go against something that the user said before. The model reads; code checks.

A wrong correction is a nag, so doubt is a no. A small model's verdict on two sentences is little better
than a guess, but it quotes well. So it first quotes, and code compares the quotes. If they differ, it is
shown the new words alone, to tell a slip from news or a question.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from assistant.initiative import questions
from assistant.initiative.meaning import Meaning
from assistant.memory.recollection import Recollection
from assistant.models.request import Request
from assistant.text.wording import asks, names, sentences, stems
from assistant.times import phrases
from assistant.times.said import read
from perception.words import words

TASK = "Quote the fact in the first sentence, and the same fact in the second, as thing = detail."
_EXAMPLES = {
    ("My exam is on Monday", "I revise on Sunday as the exam is on Friday"): "exam = Monday\nexam = Friday",
    ("My boss is called Ines", "so I told my boss carla about it"): "boss = Ines\nboss = carla",
    ("I have two cats", "we don't have cats"): "cats = two\ncats = none",
    ("I run at 6", "I stretch at 5 before the run"): "run = 6\nstretch = 5",
}
_GRAMMAR = r"""root ::= old " = " (old | polar) "\n" new " = " (new | polar)
polar ::= "yes" | "none"
"""
TONE_TASK = (
    "Label the words: plain, if they just tell or mention something; update, if they say outright that "
    "something has changed or was wrong; question; or supposing."
)
_TONES = {
    "I revise on Sunday as the exam is on Friday": "plain",
    "I work at Lidl these days": "update",
    "is the train at 10": "question",
    "the loan is 500": "plain",
    "sorry I meant room 9": "update",
    "if the class was at 7 I could eat first": "supposing",
    "right so I told my boss carla about it and she isn't keen": "plain",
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
        if len(earlier) <= _LONGEST and not asks(earlier)
        for said in questions.passages(text)
        if stems(earlier) & stems(said) and not _only_asks(said)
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
    if len(lines) != 2:
        return False
    (thing, _, was), (new_thing, _, is_now) = lines
    quoted = all(
        detail in ("yes", "none") or questions.theirs(detail, text)
        for detail, text in ((was, pair.earlier), (is_now, pair.said))
    )
    if not quoted or (unfinished and words(is_now)[-1] == words(pair.said)[-1]):
        return False
    said_at = now if stems(thing) & _YEARLY else pair.memory.time.astimezone(now.tzinfo)
    named = bool(stems(was) & stems(" ".join(names(pair.earlier))))
    if not _same_thing(thing, new_thing, pair):
        return False
    if "none" in (was, is_now):
        return was != is_now
    return not _one_of_many(thing, pair.earlier) and _differ(was, said_at, is_now, now, named)


def tone_request(pair: Pair) -> Request:
    labels = " | ".join(f'"{label}"' for label in dict.fromkeys(_TONES.values()))
    return questions.request(TONE_TASK, _TONES, pair.said, f"root ::= {labels}")


def is_slip(tone: str) -> bool:
    return tone.strip().lower().startswith("plain")


def _only_asks(text: str) -> bool:
    return all(each.endswith("?") for each in sentences(text))


def _case(earlier: str, said: str) -> str:
    return f"First: {earlier}\nSecond: {said}"


def _same_thing(old: str, new: str, pair: Pair) -> bool:
    """The model may cut "my sister's flight" down to "flight", so the word before it counts too."""
    shared, row = stems(old) & stems(new), words(pair.said)
    before = [row[at - 1] for at in range(1, len(row)) if stems(row[at]) & shared]
    owners = stems(" ".join(word for word in before if word.endswith("'s") or _is_owned(word, row)))
    return bool(shared) and stems(new) | owners <= stems(pair.earlier)


def _one_of_many(thing: str, text: str) -> bool:
    """Someone with "a meeting at 3" can have another at 5."""
    return any(word in ("a", "an") and stems(after) & stems(thing) for word, after in pairwise(words(text)))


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
