"""The while after they have told of abuse, in which what they say of it is not left to the model."""

from datetime import datetime, timedelta

from assistant.initiative.mind import Mind

_LASTS = timedelta(minutes=15)  # from the last turn that was about it


class Confiding:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self.clear()

    def clear(self) -> None:
        self._until: datetime | None = None
        self._moments: list[str] = []

    @property
    def on(self) -> bool:
        return self._until is not None and self._mind.time < self._until

    def go_on(self) -> None:
        """The latest turn was about it."""
        life = self._mind.life
        self._moments = [*self._moments * self.on, *filter(None, [life.turn])]
        self._until = self._mind.time + _LASTS
        life.only_asked()  # as a source or a fact, it could be brought up while the abuser listens

    def along_with(self, moment: str | None) -> list[str]:
        """The moments of the turns about it, which "forget that" takes together with the latest turn's."""
        return self._moments if self.on or moment in self._moments else []
