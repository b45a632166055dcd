"""Raises an urge when the user says something that goes against what they said before."""

from functools import partial

from assistant.initiative import contradictions, urges
from assistant.initiative.chooser import Chooser
from assistant.initiative.contradictions import Pair
from assistant.initiative.meaning import Meaning
from assistant.initiative.mood import Mood
from assistant.initiative.situation import Situation
from assistant.life.life import Life
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply

_EVERY, _WINDOW = 8, 32  # words of a turn in progress: between two looks, and in one


class Corrections:
    def __init__(
        self, life: Life, chooser: Chooser, state: Situation, meaning: Meaning, mood: Mood, model: ModelQueue
    ) -> None:
        self._life, self._chooser, self._state = life, chooser, state
        self._meaning, self._mood, self._model = meaning, mood, model
        self._contested: set[str] = set()
        self._call: ModelCall | None = None
        self._looks = 0

    def clear(self) -> None:
        self.drop()
        self._contested.clear()

    def drop(self) -> None:
        """Gives up the turn that is being checked."""
        self._model.cancel(self._call)
        self._call = None

    def suspect(self, text: str) -> Pair | None:
        """What a turn might go against. It needs no model."""
        fresh = [each for each in self._life.related(text) if each.text not in self._contested]
        return contradictions.closest(text, fresh, self._meaning)

    def overhear(self, text: str) -> None:
        """Checks a turn that is still going, every few words."""
        words = text.split()
        before, self._looks = self._looks, len(words) // _EVERY
        due = self._looks > before and not self._model.holds(Priority.JUDGEMENT)
        if due and (pair := self.suspect(" ".join(words[-_WINDOW:]))):
            self._ask(pair, text, Priority.JUDGEMENT)

    def check(self, pair: Pair | None, text: str) -> None:
        """Checks a whole turn, once its answer has been written."""
        if pair and pair.memory.text not in self._contested:
            self._ask(pair, text, Priority.SECOND_LOOK)

    def _ask(self, pair: Pair, text: str, priority: Priority) -> None:
        self.drop()
        then = partial(self._quoted, pair, text, priority)
        self._call = self._model.ask(contradictions.request(pair), priority, then)

    def _quoted(self, pair: Pair, text: str, priority: Priority, reply: Reply) -> None:
        self._call = None
        unfinished = priority is Priority.JUDGEMENT
        if contradictions.clash(reply.text, pair, self._life.wall(), unfinished):
            then = partial(self._labelled, pair, text)
            self._call = self._model.ask(contradictions.tone_request(pair), priority, then)

    def _labelled(self, pair: Pair, text: str, reply: Reply) -> None:
        """Neither side is raised again, so that settling it does not set off another correction."""
        self._call = None
        if contradictions.is_slip(reply.text):
            self._contested |= {pair.memory.text, text}
            self._chooser.pending.append(urges.correction(self._state, pair.earlier, pair.memory.moment))
            self._mood.move(0.2, coherence=0.3, confidence=0.3)
