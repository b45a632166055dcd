"""Sends the loop's events, each to the record first, and does not tell the page the same thing twice."""

from collections import deque
from collections.abc import Callable, Mapping

from assistant.conversation.utterance import Utterance
from assistant.initiative.meaning import repeats
from assistant.messages import Emit, Event

_RECENT = 12  # earlier thoughts that a new one must not repeat


class Display:
    def __init__(self, witness: Emit, emit: Emit, clock: Callable[[], float]) -> None:
        self.showing = {"presence": "idle", "partial": "", "error": ""}
        self.thoughts: deque[str] = deque(maxlen=_RECENT)
        self._witness, self._emit, self._clock = witness, emit, clock
        self._thinking = ""
        self._changed: set[str] = set()
        self._fields: dict[str, dict[str, object]] = {
            "attend": {"closely": False},
            "health": {"model_down": False},
        }

    def clear(self) -> None:
        self.thoughts.clear()
        self.show("partial", "")
        self._fields.pop("agenda", None)  # the pages drop theirs, so the next is sent even if it is the same
        self.changed("agenda")

    def emit(self, event: Event) -> None:
        self._witness(event)
        self._emit(event)

    def send(self, kind: str, **fields: object) -> None:
        self.emit({"type": kind, "at": round(self._clock(), 3), **fields})

    def show(self, kind: str, text: str) -> None:
        if text != self.showing[kind]:
            self.showing[kind] = text
            self.send(kind, **{"presence" if kind == "presence" else "text": text})

    def heard(self, text: str, spoken: bool, stored: bool) -> None:
        """The pages take their error away at this, and the partial transcript of a spoken turn."""
        self.send("heard", text=text, **({} if stored else {"stored": False}))
        self.showing |= {"error": "", "partial": ""} if spoken else {"error": ""}

    def changed(self, *kinds: str) -> None:
        """A part says that what these events show is out of date."""
        self._changed.update(kinds)

    def refresh(self, views: Mapping[str, Callable[[], dict[str, object]]]) -> None:
        """Sends one event for each kind that has changed, however many changes there were."""
        for kind in [each for each in views if each in self._changed]:
            self._changed.remove(kind)
            if (fields := views[kind]()) != self._fields.get(kind):
                self._fields[kind] = fields
                self.send(kind, **fields)

    def share_thoughts(self, utterance: Utterance, mend: Callable[[str], str], fields: Event) -> list[str]:
        """Returns those that were finished and new. `mend` gives what is fit to show of one."""
        shared = []
        for thought in map(mend, utterance.take_thoughts()):
            if not thought or any(repeats(thought, earlier) for earlier in self.thoughts):
                self.end_thought()
            else:
                self.thoughts.append(thought)
                shared.append(thought)
                self._thinking = ""
                self.send("thought", text=thought, **fields)
        if new := utterance.thinking[len(self._thinking) :]:
            self._thinking = utterance.thinking
            self.send("thought_delta", text=new)
        return shared

    def end_thought(self) -> None:
        if self._thinking:
            self._thinking = ""
            self.send("thought_end")
