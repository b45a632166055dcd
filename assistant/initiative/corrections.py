"""Raises an urge when the user says something that goes against what they said before."""

from functools import partial

from assistant.initiative import urges
from assistant.initiative.chooser import Chooser
from assistant.initiative.contradictions import contradicted
from assistant.initiative.meaning import Meaning
from assistant.initiative.mood import Mood
from assistant.initiative.situation import Situation
from assistant.life.life import Life
from assistant.memory.recollection import Recollection
from assistant.text.wording import sentences, statements

_EVERY, _WINDOW = 8, 32  # words of a turn in progress: between two looks, and in one
_LONGEST = 160  # characters of a sentence that can be quoted back


class Corrections:
    def __init__(self, life: Life, chooser: Chooser, state: Situation, meaning: Meaning, mood: Mood) -> None:
        self._life, self._chooser, self._state, self._meaning, self._mood = (
            life,
            chooser,
            state,
            meaning,
            mood,
        )
        self._contested: set[str] = set()
        self._looks = 0

    def clear(self) -> None:
        self._contested.clear()

    def find(self, text: str, unfinished: bool = False) -> Recollection | None:
        life = self._life
        if not statements(text):
            return None
        trusted = [each for each in life.related(text) if each.text not in self._contested]
        return contradicted(text, trusted, life.embed, life.wall(), unfinished=unfinished)

    def overhear(self, text: str) -> None:
        words = text.split()
        before, self._looks = self._looks, len(words) // _EVERY
        if self._looks > before:
            self.contest(self.find(" ".join(words[-_WINDOW:]), unfinished=True), text)

    def contest(self, memory: Recollection | None, text: str) -> None:
        """Neither side is raised again, so that settling it does not set off another correction."""
        if memory:
            self._contested |= {memory.text, text}
            closest = max(sentences(memory.text), key=partial(self._meaning.likeness, text))
            if len(closest) <= _LONGEST:
                self._chooser.pending.append(urges.correction(self._state, closest, memory.moment))
                self._mood.move(0.2, coherence=0.3, confidence=0.3)
