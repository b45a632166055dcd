"""The turns in which they told of abuse. None may be brought up again, since the abuser may be listening."""

from datetime import datetime, timedelta

from assistant.life.life import Life

_LASTS = timedelta(minutes=15)  # from the last turn that was about it


class Confiding:
    def __init__(self, life: Life) -> None:
        self._life = life
        self._until: datetime | None = None
        self.moments: list[str] = []

    @property
    def on(self) -> bool:
        """For a while, what they say of it is not left to the model."""
        return self._until is not None and self._life.wall() < self._until

    def reload(self) -> None:
        """Takes up those that are still stored, and leaves no sign of any that were erased."""
        memory = self._life.memory
        with self._life.carefully():
            turns = memory.of_moments(marked := memory.facts.confided)
            self.moments = [each for each in marked if any(turn.moment == each for turn in turns)]
            self._until = max((turn.time + _LASTS for turn in turns), default=None)
            if self.moments != marked:
                memory.facts.confided = self.moments

    def go_on(self, said: str) -> None:
        """These words were about it. They may be the latest turn, or several that were read as one."""
        life, now = self._life, self._life.wall()
        self._until = now + _LASTS
        with life.carefully():
            parts = [e.moment for e in life.memory.turns(now - _LASTS, now) if f" {e.text} " in f" {said} "]
            new = [*filter(None, (*parts, life.turn))]
            self.moments = [*dict.fromkeys(self.moments + new)]
            if life.remembers and not life.off_record:
                life.memory.facts.confided = self.moments
                for moment in new:
                    life.memory.facts.mark_asked(moment)
