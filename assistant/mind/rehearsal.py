"""A rehearsal's cut-ins end with it. Left standing, "stop me after a minute" would nag for ever."""

import math
import re

from assistant.memory.wording import folded
from assistant.mind.standing import Kept, Standing
from assistant.understanding.intents import Teach

_LASTS = 3600  # seconds from its announcement
_MOST_READ = 2000  # characters of a turn
_BEGINS = re.compile(
    r"\b(?:let me|let's|help me|can (?:i|we)|(?:want|like|need|going|about|time) to|while i|i'll)"
    r" (?:\w+ )?(?:rehearse|practi[sc]e)\b|\bi(?:'m| am) (?:rehears|practi[sc])ing\b"
)
_FOR_GOOD = re.compile(r"\b(?:always|from now on|ever|for good|in (?:the )?future)\b")
_FILLER = r"(?:ok(?:ay)?|right|so|i think|i'm|i am|i've|i have|we're|we are|that's|let's|the|my|all|now) "
_ENDS = re.compile(  # a whole clause, so that "when I'm done practising" ends nothing
    rf"(?:^|[.,!] )(?:{_FILLER})*(?:(?:done|finished|enough|no more|stop|end)(?: of| with)?(?: the| my)?"
    r" (?:rehears|practi[sc])\w+|(?:rehearsal|practice)(?: is|'s)? (?:over|done|finished))"
    r"(?: now| for (?:now|today))?(?=[.,!]|$)"
)
_DONE = re.compile(rf"(?:^|[.,!] )(?:{_FILLER})+(?:done|finished)(?: now)?(?=[.,!]|$)")


class Rehearsal:
    def __init__(self, standing: Standing) -> None:
        self._standing, self._began = standing, -math.inf

    @property
    def rules(self) -> list[Kept[Teach]]:
        cut_ins = [each for each in self._standing.of(Teach) if each.value.then.kind == "cut_in"]
        # After a restart, only a rule's own words show that it began a rehearsal.
        starts = [self._began, *(each.at for each in cut_ins if _BEGINS.search(folded(each.said)))]
        return [
            each
            for each in cut_ins
            if any(0 <= each.at - at < _LASTS for at in starts) and not _FOR_GOOD.search(folded(each.said))
        ]

    def hear(self, turn: str, now: float) -> list[Kept[Teach]]:
        """The rules that this turn ends. `now` is in Unix seconds."""
        words = folded(turn[:_MOST_READ])
        under_way = now - self._began < _LASTS
        if _ENDS.search(words) or (under_way and _DONE.search(words)):
            ended, self._began = self.rules, -math.inf
            return ended
        if _BEGINS.search(words) and not under_way:
            self._began = now
        return []
