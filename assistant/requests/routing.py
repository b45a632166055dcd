"""Whether a turn is about today's tasks, a focus session or a rehearsal, by its likeness to examples.

Among fifty actions a small model misses these, or copies one task of three. So they are not on its menu: a
turn that is like them gets a question to the model of its own.
"""

from functools import lru_cache
from pathlib import Path

from assistant.day.day import Day
from assistant.life.life import Life
from assistant.requests import stints
from assistant.requests.shortlist import EXAMPLES
from assistant.requests.table import Call
from assistant.safety.lexicon import Lexicon
from assistant.safety.likeness import Likeness
from assistant.text.wording import asks

_EXAMPLES = Lexicon(Path(__file__).with_name("day_examples.txt"))
# What each must score, where a copy of an example has about 1 and talk has 0. Where the turn must also hold a
# length, or come during a rehearsal, less will do.
_LEAST = {
    "plan_today": 0.36,
    "focus_session": 0.3,
    "end_session": 0.38,
    "interview": 0.4,
    "listen": 0.4,
    "feedback": 0.2,
}
_OTHERS = [name for name in EXAMPLES.entries if name not in ("talk", "rehearsal")]
_CLEARLY, _FOR_A_SESSION = (
    0.6,
    1.4,
)  # a score at which one only has to lead the menu's best; a factor below it
_A_RIVAL = 0.2
_AN_ASIDE = 20  # words; in a rehearsal, more is an answer
# The calls from the menu that are poorer readings of the same request.
_REPLACES = {
    "plan_today": ("list_add", "note", "contact", "transact"),
    "focus_session": ("check_on_me", "quiet", "focus", "timer"),
    "end_session": ("cancel", "resume", "stop_work"),
}
ANSWER = Call("rehearse")


class Router:
    """Call it with a turn for the call that it asks for, or for None."""

    def __init__(self, life: Life, day: Day) -> None:
        self._life, self._day = life, day
        examples = {name: EXAMPLES.entries[name] for name in _OTHERS} | _EXAMPLES.entries
        examples["talk"] = [*examples["talk"], *EXAMPLES.entries["talk"]]
        likeness = Likeness(life.embed, examples, [*_LEAST, *_OTHERS]) if life.embed else None
        self._likeness = likeness and lru_cache(maxsize=2)(likeness)  # for a draft, and then for its turn

    def clear(self) -> None:
        if self._likeness:
            self._likeness.cache_clear()

    def __call__(self, text: str) -> Call | None:
        if not self._likeness:
            return None
        found = self._likeness(text)
        scores, rival = dict(zip(_LEAST, found, strict=False)), max(found[len(_LEAST) :])
        # The two kinds of rehearsal are much alike, and would otherwise split the vote.
        scores[max("interview", "listen", key=scores.__getitem__)] = scores["interview"] + scores["listen"]
        for name in sorted(scores, key=scores.__getitem__, reverse=True):
            margin = _FOR_A_SESSION if name == "focus_session" and scores[name] < _CLEARLY else 1
            if scores[name] >= max(_LEAST[name], margin * rival) and self._fits(name, text):
                return Call("rehearsal", {"stage": "start"}) if name == "listen" else Call(name)
        return None

    def has_a_rival(self, text: str) -> bool:
        """Whether the turn may ask for something on the menu as well."""
        return bool(self._likeness and max(self._likeness(text)[len(_LEAST) :]) >= _A_RIVAL)

    def _fits(self, name: str, text: str) -> bool:
        rehearsal = self._day.rehearsal
        if name == "feedback":
            return (rehearsal.on or rehearsal.answered) and is_aside(text)
        if name == "end_session":
            return self._day.focus.running is not None and not rehearsal.on
        if name == "focus_session":
            return not rehearsal.on and stints.read(text, self._life.wall()) is not None
        return not (rehearsal.on or (name == "plan_today" and asks(text)))


def is_aside(text: str) -> bool:
    return len(text.split()) <= _AN_ASIDE


def together(made: list[Call], routed: Call | None) -> list[Call]:
    """What the model read from the menu, and then the routed call."""
    if not routed:
        return made
    return [*(call for call in made if call.name not in _REPLACES.get(routed.name, ("rehearsal",))), routed]
