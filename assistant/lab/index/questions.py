"""Makes multiple-choice questions from the record. The same past gives the same questions."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, permutations
from random import Random

from assistant.record.entry import Entry, time_of
from assistant.text.wording import folded, stems, terms

OPTIONS = 3
_EACH = 5  # questions in each family, which take the default model a few minutes in all
_TIMED = 2  # of those, that go by the clock: digits are slow to read
_TURNS = 100  # the newest, that questions are drawn from
_QUOTED, _WORDS = 100, 9  # characters and words of a line: the default model reads slowly
_UNSPOKEN = re.compile(r'["\x00-\x1f\x7f-\x9f\U00010000-\U0010ffff]')  # a runner's grammar cannot take these
# Everyday words of several sorts, for things that were never said.
_FOILS = (
    "holiday", "piano", "cousin", "garden", "airport", "coffee", "library", "winter", "painting", "doctor",
    "football", "kitchen", "worried", "borrowed", "yellow", "evening", "concert", "running", "letter",
)  # fmt: skip


@dataclass
class _Turn:
    at: str
    said: str
    reply: str = ""
    replied_at: str = ""
    then: str = ""  # "restarted" or "slept", if that came before the next turn
    then_at: str = ""


@dataclass(frozen=True)
class Question:
    family: str
    text: str
    answer: str
    options: tuple[str, ...]
    cues: tuple[str, ...]  # what memory is searched for, which does not give the answer away
    record: tuple[str, ...]  # the lines of the moments behind the answer and the other options
    timed: bool


def quote(text: str) -> str:
    return " ".join(_UNSPOKEN.sub(" ", text[:_QUOTED]).split()[:_WORDS])


def clock(time: datetime) -> str:
    return f"{time:%H:%M:%S}"


def questions(entries: Sequence[Entry], never_said: Callable[[str], bool]) -> list[Question]:
    """`entries` are oldest first. Forgotten and off-the-record turns have no words, and so are not asked."""
    turns = _turns(entries)
    if len(turns) < OPTIONS:
        return []
    heard = stems(" ".join(str(each["content"].get("text", ""))[:2000] for each in entries))
    foils = [word for word in _FOILS if not stems(word) & heard and never_said(word)]
    past = _Past(turns, foils, Random(" ".join(turn.at for turn in turns)))
    made: list[Question] = []
    for timed, untimed in (past.reply, past.together), (past.before, past.first), (past.when, past.happened):
        family = [*islice(timed(), _TIMED), *untimed()]
        made += list({(each.text, each.answer): each for each in family}.values())[:_EACH]
    return made


def _turns(entries: Sequence[Entry]) -> list[_Turn]:
    turns: dict[str, _Turn] = {}
    last = None
    for entry in entries:
        kind, content, time = entry["kind"], entry["content"], time_of(entry)
        if not time:
            continue
        text = quote(content["text"]) if isinstance(content.get("text"), str) else ""
        if kind == "heard":
            last = _Turn(clock(time), text) if terms(text) else None
            turns |= {entry["momentId"]: last} if last else {}
        elif kind == "say" and content.get("reason") == "reply" and not content.get("outside"):
            if (turn := turns.get(entry["momentId"])) and not turn.reply:
                turn.reply, turn.replied_at = text, clock(time)
        elif last and not last.then and (kind == "start" or entry["state"] != "awake"):
            last.then, last.then_at = "restarted" if kind == "start" else "slept", clock(time)
    alike = Counter(folded(turn.said) for turn in turns.values())  # a repeated turn has no one time or reply
    return [turn for turn in turns.values() if alike[folded(turn.said)] == 1][-_TURNS:]


class _Past:
    """Each method yields the questions of one kind, in a shuffled order."""

    def __init__(self, turns: list[_Turn], foils: list[str], random: Random) -> None:
        self._turns, self._foils, self._random = turns, foils, random

    def reply(self) -> Iterator[Question]:
        """By its time, since which reply fits which turn can be guessed."""
        for turn, others in self._drawn([turn for turn in self._turns if turn.reply]):
            if all(each.replied_at != turn.replied_at for each in others):
                text, replies = f"What did you say at {turn.replied_at}?", [t.reply for t in (turn, *others)]
                ordered = sorted([turn, *others], key=self._turns.index)
                lines = (f'{each.replied_at} You said "{each.reply}"' for each in ordered)
                yield from self._asked("general", text, replies, replies, lines, timed=True)

    def together(self) -> Iterator[Question]:
        for turn, others in self._drawn([turn for turn in self._turns if _keywords(turn)]):
            cue, *rest = self._random.sample(_keywords(turn), len(_keywords(turn)))
            wrong = [self._random.choice(_keywords(each)) for each in others]
            unique = sum(stems(cue) <= stems(each.said) for each in self._turns) == 1
            if rest and unique and not stems(" ".join(wrong)) & stems(turn.said):
                text = f'Which word did the user say in the same message as "{cue}"?'
                yield from self._asked("general", text, [rest[0], *wrong], [cue], self._lines(turn, *others))

    def before(self) -> Iterator[Question]:
        for turn, others in self._drawn(self._turns):
            if turn.then_at:
                text = f"You {turn.then} at {turn.then_at}. What did the user say last before that?"
                yield from self._among("continuity", text, turn, others, timed=True)

    def first(self) -> Iterator[Question]:
        for one, others in self._drawn(self._turns):
            turn, *later = sorted([one, *others], key=self._turns.index)
            yield from self._among("continuity", "Which of these did the user say first?", turn, later)

    def when(self) -> Iterator[Question]:
        for turn, others in self._drawn(self._turns):
            if all(each.at != turn.at for each in others):
                text = f"What did the user say at {turn.at}?"
                yield from self._among("discreteness", text, turn, others, timed=True)

    def happened(self) -> Iterator[Question]:
        for turn, others in self._drawn(self._turns):
            if _keywords(turn) and len(self._foils) >= OPTIONS - 1:
                word = max(_keywords(turn), key=len).lower()  # a bland one would stand out among the foils
                words = [word, *self._random.sample(self._foils, OPTIONS - 1)]
                text = "Which one of these words did the user really say?"
                yield from self._asked("discreteness", text, words, words, self._lines(turn, *others))

    def _drawn(self, turns: list[_Turn]) -> Iterator[tuple[_Turn, list[_Turn]]]:
        for turn in self._random.sample(turns, len(turns)) if len(turns) >= OPTIONS else []:
            yield turn, self._random.sample([each for each in turns if each is not turn], OPTIONS - 1)

    def _lines(self, *turns: _Turn, timed: bool = False) -> Iterator[str]:
        for turn in sorted(turns, key=self._turns.index):
            yield (f'{turn.at} The user said "{turn.said}"' if timed else f'The user said "{turn.said}"')
            if timed and turn.then_at:
                yield f"{turn.then_at} You {turn.then}."

    def _among(
        self, family: str, text: str, turn: _Turn, others: list[_Turn], timed: bool = False
    ) -> Iterator[Question]:
        said = [each.said for each in (turn, *others)]
        return self._asked(family, text, said, said, self._lines(turn, *others, timed=timed), timed)

    def _asked(
        self,
        family: str,
        text: str,
        options: list[str],
        cues: list[str],
        record: Iterable[str],
        timed: bool = False,
    ) -> Iterator[Question]:
        """The first option is the right one. There is no question if one option holds another."""
        if not any(folded(one) in folded(other) for one, other in permutations(options, 2)):
            shuffled = tuple(self._random.sample(options, len(options)))
            yield Question(family, text, options[0], shuffled, tuple(sorted(cues)), tuple(record), timed)


def _keywords(turn: _Turn) -> list[str]:
    return [word for word in re.findall(r"\w+", turn.said) if _is_keyword(word)]


def _is_keyword(word: str) -> bool:
    return word.isalpha() and 4 <= len(word) <= 20 and bool(terms(word))
