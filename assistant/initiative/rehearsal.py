"""A rehearsal's cut-ins end with it. Left standing, "stop me after a minute" would nag for ever."""

from collections.abc import Callable

from assistant.initiative.commitment_kinds import Rule
from assistant.initiative.commitments import Commitments, Kept
from assistant.initiative.preferences import Preferences

_LASTS = 3600  # seconds from its start, within which a cut-in that is taught belongs to it
_FOR_GOOD = ("always", "from now on", "for good")  # a rule taught with these words outlasts it


class Rehearsal:
    def __init__(self, commitments: Commitments, preferences: Preferences, save: Callable[[], None]) -> None:
        self._commitments, self._preferences, self._save = commitments, preferences, save

    @property
    def rules(self) -> list[Kept[Rule]]:
        cut_ins = [each for each in self._commitments.of(Rule) if each.value.then.kind == "cut_in"]
        cut_ins = [each for each in cut_ins if not any(words in each.said.lower() for words in _FOR_GOOD)]
        return [each for each in cut_ins if 0 <= each.at - self._preferences.rehearsing_from < _LASTS]

    def begin(self, now: float) -> None:
        """`now` is in Unix seconds."""
        if now - self._preferences.rehearsing_from >= _LASTS:
            self._preferences.rehearsing_from = now
            self._save()

    def end(self) -> list[Kept[Rule]]:
        """The rules that end with it."""
        ended, self._preferences.rehearsing_from = self.rules, 0.0
        self._save()
        return ended
