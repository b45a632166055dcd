"""Whether a turn is about today's tasks, a focus session or a rehearsal, by its likeness to examples.

Among fifty actions a small model misses these, or copies one task of three. So they are not on its menu: a
turn that is like them gets a question to the model of its own.
"""

from assistant.day.day import Day
from assistant.life.life import Life
from assistant.requests import stints
from assistant.requests.intents import Intents
from assistant.requests.table import Call
from assistant.text.wording import asks, folded
from perception.words import words

# What each must score, where a copy of an example has about 1 and talk has 0. Where the turn must also hold a
# length, or come during a rehearsal, less will do.
_LEAST = {
    "plan_today": 0.36,
    "focus_session": 0.3,
    "end_session": 0.38,
    "interview": 0.4,
    "listen": 0.4,
    "role_play": 0.4,
    "feedback": 0.2,
}
_REHEARSALS = ("interview", "listen", "role_play")
ROUTED = frozenset(_LEAST)
_CLEARLY, _FOR_A_SESSION = (
    0.6,
    1.4,
)  # a score at which one only has to lead the menu's best; a factor below it
_A_RIVAL, _ASKED_AGAIN = 0.2, 0.4
_ASKING = {"whats", "what's"}
_OPENING = (4, 6)  # words that may hold a request, before the reason for it drowns it
_AN_ASIDE = 20  # words; in a rehearsal, more is an answer
# The calls from the menu that are poorer readings of the same request.
_REPLACES = {
    "plan_today": ("list_add", "note", "cannot_contact", "cannot_order"),
    "focus_session": ("check_on_me", "quiet", "focus", "timer"),
    "end_session": ("cancel", "resume", "stop_work"),
}
ANSWER = Call("rehearse")


class Router:
    """Call it with a turn for the call that it asks for, or for None."""

    def __init__(self, life: Life, day: Day, intents: Intents) -> None:
        self._life, self._day, self._intents = life, day, intents

    def __call__(self, text: str) -> Call | None:
        if not (found := self._intents(text)):
            return None
        scores, rival = {name: found[name] for name in _LEAST}, self._rival(text)
        if self._day.focus.running:
            openings = (" ".join(text.split()[:size]) for size in _OPENING)
            scores["end_session"] = max(self._intents(each)["end_session"] for each in (text, *openings))
        # The kinds of rehearsal are much alike, and would otherwise split the vote.
        scores[max(_REHEARSALS, key=scores.__getitem__)] = sum(map(found.__getitem__, _REHEARSALS))
        for name in sorted(scores, key=scores.__getitem__, reverse=True):
            margin = _FOR_A_SESSION if name == "focus_session" and scores[name] < _CLEARLY else 1
            if scores[name] >= max(_LEAST[name], margin * rival) and self._fits(name, text):
                return Call("rehearsal", {"stage": "start"}) if name == "listen" else Call(name)
        return None

    def has_a_rival(self, text: str) -> bool:
        """Whether the turn may ask for something on the menu as well."""
        return self._rival(text) >= _A_RIVAL

    def _rival(self, text: str) -> float:
        scores = self._intents(text)
        return max((scores[name] for name in scores.keys() - {*ROUTED, "talk", "rehearsal"}), default=0)

    def _fits(self, name: str, text: str) -> bool:
        rehearsal = self._day.rehearsal
        if name == "feedback":
            again = rehearsal.recent and self._intents(text)[name] >= _ASKED_AGAIN
            return (rehearsal.on or rehearsal.answered or again) and is_aside(text)
        if name == "end_session":
            return self._day.focus.running is not None and not rehearsal.on
        if name == "focus_session":
            return not rehearsal.on and stints.read(text, self._life.wall()) is not None
        return not (
            rehearsal.on or (name == "plan_today" and (asks(text) or _ASKING & {*words(folded(text))}))
        )


def is_aside(text: str) -> bool:
    return len(text.split()) <= _AN_ASIDE


def together(made: list[Call], routed: Call | None) -> list[Call]:
    """What the model read from the menu, and then the routed call."""
    if not routed:
        return made
    return [*(call for call in made if call.name not in _REPLACES.get(routed.name, ("rehearsal",))), routed]
