"""Runs the rules that the user has taught. Each fires once for an occasion, and may set off another."""

import math
from collections.abc import Hashable, Iterator

from assistant.initiative.commitment_kinds import Condition, Rule
from assistant.initiative.commitments import Commitments, Kept
from assistant.initiative.faces import LOOKS
from assistant.initiative.meaning import SAME_SUBJECT, Meaning
from assistant.initiative.mood import PRESETS, Mood
from assistant.initiative.situation import Situation
from assistant.initiative.urges import LONG_ABSENCE, Urge, span
from assistant.text.wording import stems
from perception.words import words

_VALUE = 1.5  # enough to cut in at any setting of the slider
# The rest are in seconds.
_STEADY_FACE = 5.0
_AFTER_WORDS = 4.0  # before a rule fires again; its own line may come back through the microphone
_AFTER_STATE = 300.0  # likewise for a face or a mood, which come and go
_CONCLUSION_LASTS = 600.0
_CUT_IN_LASTS, _LINE_LASTS = 3.0, 120.0
_BACK_WITHIN = 30.0


class Rules:
    def __init__(self, commitments: Commitments, state: Situation, mood: Mood, meaning: Meaning) -> None:
        self._commitments, self._state, self._mood, self._meaning = commitments, state, mood, meaning
        self._turn = 0
        self._fired: dict[int, tuple[Hashable, float]] = {}
        self.clear()

    def clear(self) -> None:
        self._concluded: dict[str, float] = {}
        self._in_turn: dict[Condition, int] = {}  # how often each has been met in this turn
        self._since: dict[Condition, float] = {}  # when a mood that still holds began

    @property
    def conclusions(self) -> list[str]:
        return [name for name, at in self._concluded.items() if self._state.now - at < _CONCLUSION_LASTS]

    def conditions(self, *kinds: str) -> list[Condition]:
        return [each for rule in self._commitments.of(Rule) for each in rule.value.when if each.kind in kinds]

    def hear(self, text: str, whole: bool) -> None:
        """Takes the words of a turn so far. A later reading may lose a word, but it was still heard."""
        if not (listening := self.conditions("says", "mentions")):
            return
        spaced, stemmed = f" {'  '.join(words(text))} ", stems(text)
        for condition in listening:
            if condition.kind == "says":
                times = spaced.count(f" {'  '.join(words(condition.value))} ")
            else:
                named = set() < stems(condition.value) <= stemmed
                times = named or (whole and self._meaning.likeness(text, condition.value) >= SAME_SUBJECT)
            self._in_turn[condition] = max(times, self._in_turn.get(condition, 0))

    def judged(self, condition: Condition) -> None:
        self._in_turn[condition] = 1

    def end_turn(self) -> None:
        self._in_turn, self._turn = {}, self._turn + 1

    def fire(self) -> Iterator[Urge]:
        """Conclusions and moods take effect here, and are followed up until nothing more fires."""
        while rule := next(filter(self._is_due, self._commitments.of(Rule)), None):
            then = rule.value.then
            if then.kind == "conclude":
                self._concluded[then.value] = self._state.now
            elif then.kind == "mood":
                self._mood.move(1.0, **PRESETS.get(then.value, {}))
            else:
                yield self._urge(rule)

    def _is_due(self, rule: Kept[Rule]) -> bool:
        occasion = tuple(map(self._occasion, rule.value.when))
        last, at = self._fired.get(rule.id, (None, -math.inf))
        if None in occasion or occasion == last:
            return False
        flickers = all(each.kind in ("looks", "is", "mood") for each in rule.value.when)
        due = self._state.now - at >= (_AFTER_STATE if flickers else _AFTER_WORDS)
        self._fired[rule.id] = occasion, self._state.now if due else at
        return due

    def _occasion(self, condition: Condition) -> Hashable:
        """What tells this time that the condition holds from the last, or None if it does not hold."""
        state, value = self._state, condition.value
        match condition.kind:
            case "says" | "mentions" | "judged" if self._in_turn.get(condition):
                return self._turn, self._in_turn[condition]
            case "talks" if state.talking and state.now - state.talking_since > condition.seconds:
                return state.talking_since
            case "silent" if state.present and not state.talking:
                since = max(state.heard_at, state.present_since)
                return since if state.now - since >= condition.seconds else None
            case "is" if same := [name for name in self.conclusions if stems(name) == stems(value)]:
                return self._concluded[same[0]]
            case "looks" | "is" if state.face and value in (state.face, LOOKS.get(state.face)):
                return state.face_since if state.now - state.face_since >= _STEADY_FACE else None
            case "returns" if state.absence >= LONG_ABSENCE / 5 and state.present_since > 0 and state.present:
                return state.present_since if state.now - state.present_since < _BACK_WITHIN else None
            case "mood" if self._mood.is_(value):
                return self._since.setdefault(condition, state.now)
        self._since.pop(condition, None)
        return None

    def _urge(self, rule: Kept[Rule]) -> Urge:
        now, then = self._state.now, rule.value.then
        cuts_in = then.kind == "cut_in" and self._state.talking
        percepts = tuple(_worded(each)[1] for each in rule.value.when)
        noticed = f"{percepts[0][0].upper()}{percepts[0][1:]}."
        return Urge(
            "rule",
            f"rule {rule.id} {now}",
            f"to keep your rule: {describe(rule.value)}",
            percepts,
            _VALUE,
            now + (_CUT_IN_LASTS if cuts_in else _LINE_LASTS),
            "helpfulness",
            line=then.value or (noticed if then.kind == "cut_in" else f"{noticed} How are you doing?"),
            personal=not (cuts_in and rule.value.when[0].kind in ("says", "talks", "judged")),
            cuts_in=cuts_in,
            asked_at=rule.at,
            moment=rule.moment,
        )


def describe(rule: Rule) -> str:
    """In its own voice, to be read back."""
    value = rule.then.value
    then = {
        "cut_in": f"cut in with “{value}”" if value else "cut in",
        "say": f"say “{value}”" if value else "check in",
        "conclude": f"take it that you're {value}",
        "mood": f"turn {value}",
    }[rule.then.kind]
    return f"I'll {then} {awaited(rule)}."


def awaited(rule: Rule) -> str:
    return f"when {' and '.join(_worded(each)[0] for each in rule.when)}"


def _worded(condition: Condition) -> tuple[str, str]:
    """The condition as something awaited, and as something that has happened."""
    value, long = condition.value, span(condition.seconds)
    return {
        "says": (f"you say “{value}”", f"you said “{value}”"),
        "mentions": (f"you mention “{value}”", f"you mentioned “{value}”"),
        "talks": (f"you talk for over {long}", f"you've been talking for over {long}"),
        "silent": (f"you're silent for {long}", f"you've been silent for {long}"),
        "looks": (f"you look {LOOKS.get(value, value)}", f"you seem {LOOKS.get(value, value)}"),
        "is": (f"you're {value}", f"you may be {value}"),
        "mood": (f"my mood is {value}", f"my mood is {value}"),
        "returns": ("you come back", "you're back"),
        "judged": (f"I think you {value}", f"you asked me to stop you if you {value}"),
    }[condition.kind]
