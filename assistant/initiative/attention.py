"""The workspace. Percepts, memories, thoughts and results compete for it. Only winners reach the model."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.initiative.meaning import Meaning
from assistant.memory.recollection import Recollection

PLACES = 7
BUDGET = 110  # tokens for all the winners but the user's own words
THRESHOLD = 0.25
_WEIGHTS = {"novelty": 0.25, "relevance": 0.4, "urgency": 0.35, "emotion": 0.25}
_OWN = 0.55  # what a thought's salience is multiplied by: a small model copies its thoughts
_DISTRACTION = 0.5  # and that of anything which has nothing to do with the focus
_ON_TOPIC = 0.3  # likeness to the focus
_HALF_LIFE = 180.0  # seconds
_FOCUS_LASTS = 3600.0
_MOST_ITEMS = 20


@dataclass(eq=False)
class Item:
    kind: str  # turn, percept, bound, memory, thought, result, pattern or focus
    text: str
    at: float
    urgency: float = 0.0
    emotion: float = 0.0
    novelty: float = 1.0
    lasting: bool = False  # it does not fade while it is so
    memory: Recollection | None = None
    told: bool = False  # the model has it in its history

    @property
    def tokens(self) -> int:
        return 0 if self.kind == "turn" else len(self.text) // 4 + 1


@dataclass(frozen=True)
class Entry:
    item: Item
    salience: float
    parts: dict[str, float]
    won: bool


class Workspace:
    def __init__(self, on: bool, meaning: Meaning) -> None:
        self.on, self._meaning = on, meaning
        self.clear()

    def clear(self) -> None:
        self._items: deque[Item] = deque(maxlen=_MOST_ITEMS)
        self._topic = ""  # the user's latest words
        self._focus, self._focus_until = "", 0.0

    def focus(self, now: float) -> str:
        return self._focus if now < self._focus_until else ""

    def redirect(self, topic: str, now: float) -> None:
        self._focus, self._focus_until = topic, now + _FOCUS_LASTS
        self.drop(*(item for item in self._items if item.kind == "focus"))
        if topic:
            self.add(Item("focus", f"they want to keep to {topic}", now, urgency=0.6))

    def add(self, item: Item) -> Item:
        """Something that is already there is that much less new."""
        if item.kind == "turn":
            self._topic = item.text
        for twin in [
            each for each in self._items if each.text == item.text or each.kind == item.kind == "turn"
        ]:
            self._items.remove(twin)
            item.novelty = twin.novelty / 2 if twin.text == item.text else item.novelty
        self._items.append(item)
        return item

    def drop(self, *items: Item | None) -> None:
        self._items = deque((each for each in self._items if each not in items), _MOST_ITEMS)

    def latest(self, kind: str) -> Item | None:
        return next((item for item in reversed(self._items) if item.kind == kind), None)

    def contest(self, now: float, topic: str | None = None, newcomers: Sequence[Item] = ()) -> list[Entry]:
        """Everything, the most salient first. It changes nothing, so that a draft can use it."""
        focus, topic = self.focus(now), self._topic if topic is None else topic
        scored = [(item, *self._score(item, now, topic, focus)) for item in (*self._items, *newcomers)]
        scored.sort(key=lambda each: (each[0].kind != "turn", -each[1]))
        entries, places, budget = [], PLACES, BUDGET
        for item, salience, parts in scored:
            fits = salience >= THRESHOLD and places > 0 and item.tokens <= budget
            won = fits or item.kind == "turn" or not self.on
            places, budget = places - won, budget - item.tokens * (won and not item.told)
            entries.append(Entry(item, salience, parts, won))
        return entries

    def winners(self, now: float, topic: str | None = None, newcomers: Sequence[Item] = ()) -> list[Item]:
        return [entry.item for entry in self.contest(now, topic, newcomers) if entry.won]

    def _score(self, item: Item, now: float, topic: str, focus: str) -> tuple[float, dict[str, float]]:
        recency = 1.0 if item.lasting else float(0.5 ** ((now - item.at) / _HALF_LIFE))
        to_focus = self._meaning.likeness(item.text, focus)
        parts = {
            "novelty": item.novelty * (0.5 if item.told else 1),
            "relevance": max(self._meaning.likeness(item.text, topic), to_focus),
            "urgency": item.urgency,
            "emotion": item.emotion,
        }
        salience = recency * sum(_WEIGHTS[name] * part for name, part in parts.items())
        if item.kind == "thought":
            salience *= _OWN
        if focus and to_focus < _ON_TOPIC:
            salience *= max(_DISTRACTION, item.urgency)
        return min(salience, 1.0), parts | {"recency": recency}
