"""What the companion has still to say in answer to a turn."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.initiative.situation import Situation
from assistant.memory.recollection import Recollection
from assistant.messages import Event
from assistant.requests.leads import Lead

_SHOWN = 500  # characters of a source


@dataclass
class Owed:
    since: float
    line: str = ""  # said as it is, first
    more: bool = True  # the model is to answer
    outside: bool = False  # the line rests on outside content
    must_be_heard: bool = False  # the line is owed until it has been heard whole
    retried: bool = False
    reads: str = ""  # how the model is to read the turn for requests, as `prompt.reply` takes it
    lead: Lead | None = None  # a topic that is to read it first
    question: str = ""  # the part of the turn that is left for the model
    hint: str = ""  # a note to the model on how to answer it
    asks: str = ""  # the part of the line that is an action's question
    sources: tuple[Recollection, ...] = ()  # the memories that the line rests on

    @property
    def grounds(self) -> Event:
        """The fields that its `say` events gain."""
        return ({"outside": True} if self.outside else {}) | shown(self.sources)


def shown(sources: Sequence[Recollection]) -> Event:
    """The page shows them as the user's own words, so it is given no others."""
    theirs = [
        {"id": each.id, "text": each.text[:_SHOWN], "time": each.time.isoformat(timespec="seconds")}
        for each in sources
        if each.trust == "user"
    ]
    return {"sources": theirs} if theirs else {}


class LateAnswers:
    """The results of slow work, each waiting for whatever is owed before it."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.waiting: deque[Owed] = deque()

    def clear(self) -> None:
        self.waiting.clear()

    def add(
        self,
        line: str,
        outside: bool,
        question: str = "",
        sources: tuple[Recollection, ...] = (),
        hint: str = "",
    ) -> None:
        """With no words, the answer is left to the model."""
        owed = Owed(self._situation.now, line, not line, outside, hint=hint, asks=question, sources=sources)
        self.waiting.append(owed)
