"""Has the model read each turn for facts, in idle moments and in order, and keeps the facts up to date."""

from collections import deque
from collections.abc import Callable
from functools import partial

from assistant.life.life import Life
from assistant.memory.facts import Fact
from assistant.memory.recollection import Recollection
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply
from assistant.models.request import Request
from assistant.remembering import extracting, grounding, superseding, topics
from assistant.remembering.sources import turn_before
from assistant.text.kin import who
from assistant.text.wording import folded, sentences, stems, terms
from perception.words import words

_LULL = 15.0  # seconds of silence, so that a pause in the talk is not taken for an idle moment
_AFTER_A_FAILURE = 300.0  # seconds
_PASSAGE, _MOST_PASSAGES = 60, 8  # words that are read at once, and how many such parts of one turn
_KEEPING = {"remember", "keep", "note"}
_COMPARED = 12  # of the memories that are closest to a new fact


class Learner:
    """A turn counts as read only once all its calls are over, so a restart or a forgetting loses nothing."""

    def __init__(self, life: Life, model: ModelQueue) -> None:
        self._life, self._memory, self._model = life, life.memory, model
        self._call: ModelCall | None = None
        self._steps: deque[tuple[Request, Callable[[str], None]]] = deque()
        self._turn: Recollection | None = None
        self._now = self._look_at = 0.0

    def clear(self) -> None:
        self._model.cancel(self._call)
        self._call = self._turn = None
        self._steps.clear()

    def tick(self, now: float, silence: float) -> None:
        self._now, life = now, self._life
        if self._call or silence < _LULL or now < self._look_at or life.off_record or not life.remembers:
            return
        with life.carefully():
            if not self._steps:
                self._next_turn()
            if self._steps:
                self._call = self._model.ask(self._steps[0][0], Priority.DREAM, self._answered)

    def _next_turn(self) -> None:
        if self._turn:
            self._memory.facts.mark_read(self._turn)
        self._turn = turn = self._memory.facts.next_unread()
        if not turn:
            self._look_at = self._now + _LULL
            return
        if turn.moment in self._life.requests:
            return
        row, earlier = turn.text.split(), turn_before(self._memory, turn)
        before = " ".join(earlier.text.split()[-_PASSAGE:]) if earlier else ""
        for start in range(0, len(row), _PASSAGE)[:_MOST_PASSAGES]:
            if terms(said := " ".join(row[start : start + _PASSAGE])) and not _only_asks(said):
                before = before if grounding.leans_back(said) else ""
                self._steps.append(
                    (extracting.request(said, before), partial(self._keep, turn, said, before))
                )
            before = said

    def _answered(self, reply: Reply) -> None:
        self._call = None
        if reply.error and not reply.too_long:
            self._look_at = self._now + _AFTER_A_FAILURE
            return
        with self._life.carefully():
            self._steps.popleft()[1](reply.text)

    def _keep(self, turn: Recollection, said: str, before: str, reply: str) -> None:
        memory, embed = self._memory, self._life.embed
        for found in extracting.found(reply, said, before, turn.time.date()):
            hits = {each.id: cosine for each, cosine in memory.closest(found.text, _COMPARED)}
            close = [(fact, hits[fact.memory.id]) for fact in memory.facts.current([*hits])]
            if known := next((fact for fact, _ in close if _repeats(found, fact)), None):
                memory.facts.told_again(known, turn)
                continue
            if not (
                new := memory.facts.add(found.text, found.about, topics.nearest(found.topic, embed), turn)
            ):
                return
            if not self._life.off_record:
                self._life.witness("memory", "facts", {"text": f"Learned: {found.text}"}, turn.moment)
            for old in superseding.rivals(new, close):
                self._steps.append((superseding.request(old, new), partial(self._compare, old, new)))

    def _compare(self, old: Fact, new: Fact, reply: str) -> None:
        memory, embed = self._memory, self._life.embed
        if not (embed and superseding.same_subject(reply, new.about, embed)):
            return
        memory.supersede([old.memory.id], new.memory.id)
        for turn in memory.sources(old.memory.id):
            if all(each.superseded_by for each in memory.family([turn.id]) if each.id != turn.id):
                memory.supersede([turn.id], new.memory.id)


def _only_asks(said: str) -> bool:
    """The model would answer a question, and its guess would become a fact."""
    if _to_be_kept(said):
        return False
    parts = [part for sentence in sentences(said) for part in sentence.split(",") if len(terms(part)) > 1]
    return all(map(grounding.may_ask, parts or [said])) and not grounding.too_long_to_only_ask(said)


def _to_be_kept(said: str) -> bool:
    """Asking it to keep something has the form of a question. The model tells whether a fact follows."""
    _, asked, rest = folded(said).replace("could you ", "can you ").partition("can you ")
    row = [word.partition("'")[0] for word in words(rest)]
    return bool(asked and _KEEPING.intersection(row[:2])) and {*grounding.ASKING, "if"}.isdisjoint(row)


def _repeats(new: extracting.Found, old: Fact) -> bool:
    text = old.memory.text
    same_person = new.about == old.about and who(new.text) == who(text)
    return (
        same_person
        and stems(new.text) <= stems(text)
        and grounding.denies(new.text) == grounding.denies(text)
        and not grounding.qualifies(text, new.text)
    )
