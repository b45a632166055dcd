"""A rehearsal's cut-ins end with it. Left standing, "stop me after a minute" would nag for ever."""

from collections.abc import Callable

from assistant.mind.commitments import Teach
from assistant.mind.manner import Manner
from assistant.mind.standing import Kept, Standing

_LASTS = 3600  # seconds from its start, within which a cut-in that is taught belongs to it
_FOR_GOOD = ("always", "from now on", "for good")  # a rule taught with these words outlasts it


class Rehearsal:
    def __init__(self, standing: Standing, manner: Manner, save: Callable[[], None]) -> None:
        self._standing, self._manner, self._save = standing, manner, save

    @property
    def rules(self) -> list[Kept[Teach]]:
        cut_ins = [each for each in self._standing.of(Teach) if each.value.then.kind == "cut_in"]
        cut_ins = [each for each in cut_ins if not any(words in each.said.lower() for words in _FOR_GOOD)]
        return [each for each in cut_ins if 0 <= each.at - self._manner.rehearsing_from < _LASTS]

    def begin(self, now: float) -> None:
        """`now` is in Unix seconds."""
        if now - self._manner.rehearsing_from >= _LASTS:
            self._manner.rehearsing_from = now
            self._save()

    def end(self) -> list[Kept[Teach]]:
        """The rules that end with it."""
        ended, self._manner.rehearsing_from = self.rules, 0.0
        self._save()
        return ended
