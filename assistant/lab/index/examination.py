"""Asks each question twice, with only memory and then with the record too, and scores the answers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from assistant.lab.index.measures import Fields
from assistant.lab.index.questions import OPTIONS, Question, clock, questions, quote
from assistant.memory.store import Memory
from assistant.messages import Problem
from assistant.models.request import Request
from assistant.record.reading import latest
from assistant.text.wording import folded

_SYSTEM = "Answer the question about your past talk with the user. Reply with one option, word for word."
_RECALLED = 3  # memories for a question, which is as many as a turn gets
_REPLY_TOKENS = 20  # the longest option


class Examination:
    """Making one reads the record and searches the memory, so it is not for the assistant thread."""

    def __init__(self, folder: Path, memory: Memory | None) -> None:
        entries = [stretch.last for stretch in latest(folder)]
        self.questions = questions(entries, lambda word: not (memory and memory.mentions(word, 1)))
        if not self.questions:
            raise Problem(
                f"There is too little past to ask about. Say {OPTIONS} different things to it first."
            )
        self.requests: list[Request] = []
        self._chosen: list[str | None] = []
        for question in self.questions:
            remembered = _section("What you remember, oldest first", _recalled(memory, question))
            recorded = _section("The record, oldest first", question.record)
            self.requests += [_request(remembered, question), _request(remembered + recorded, question)]

    @property
    def done(self) -> int:
        return len(self._chosen)

    @property
    def request(self) -> Request | None:
        """The same one, until it has been answered."""
        return self.requests[self.done] if self.done < len(self.requests) else None

    def take(self, reply: str) -> None:
        self._chosen.append(_chosen(reply, self.requests[self.done].choices))

    def counts(self) -> Fields:
        """Numbers only, so that forgetting has nothing to find here."""
        if not any(self._chosen):
            raise Problem(
                "The model chose none of the options, so nothing was measured. Try another --model."
            )
        counts: dict[str, Counter[str]] = {}
        for question, *pair in zip(self.questions, self._chosen[::2], self._chosen[1::2], strict=True):
            memory, record = (int(each == question.answer) for each in pair)
            counts.setdefault(question.family, Counter()).update(
                asked=1,
                options=len(question.options),
                memory=memory,
                record=record,
                gained=int(record > memory),
                lost=int(record < memory),
                invalid=pair.count(None),
            )
        return {family: dict(each) for family, each in counts.items()}


def _recalled(memory: Memory | None, question: Question) -> list[str]:
    each = _RECALLED // len(question.cues)
    found = {one.id: one for cue in question.cues for one in (memory.recall(cue, each) if memory else [])}
    return [
        f"{clock(one.time)} " * question.timed
        + ("The user said " if one.trust == "user" else "A note says ")
        + f'"{quote(one.text)}"'
        for one in sorted(found.values(), key=lambda one: (one.time, one.id))
    ]


def _section(title: str, lines: Sequence[str]) -> str:
    return "\n".join([f"{title}:", *(lines or ["Nothing."])]) + "\n\n"


def _request(known: str, question: Question) -> Request:
    asked = known + _section("Options", [f"- {option}" for option in question.options]) + question.text
    messages = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": asked}]
    return Request(messages, _REPLY_TOKENS, temperature=0, background=True, choices=question.options)


def _chosen(reply: str, options: Sequence[str]) -> str | None:
    """The option that the reply starts with or was cut short of, or else the only one that it names."""
    said, bare = folded(reply).lstrip('-*" '), {option: folded(option).strip("-*.!? ") for option in options}
    named = (
        [option for option, words in bare.items() if said.startswith(words)]
        or [option for option, words in bare.items() if words in said]
        or [option for option, words in bare.items() if said and words.startswith(said)]
    )
    return named[0] if len(named) == 1 else None
