"""The conversation as it was heard, kept small enough for the model's context."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from assistant.conversation import notes
from assistant.messages import Event
from assistant.models.request import ChatMessage

_TURN_TOKENS = 6  # a chat template's markers around one message
_PLAIN = b"abcdefghijklmnopqrstuvwxyz "


@dataclass(frozen=True)
class Line:
    role: Literal["user", "assistant"]
    text: str
    time: datetime | None = None

    @cached_property
    def tokens(self) -> int:
        """An overestimate: runners share no tokenizer. Digits, capitals and other scripts cost the most."""
        data = self.text.encode()
        plain = len(data) - len(data.translate(None, _PLAIN))
        return _TURN_TOKENS + plain // 3 + len(data) - plain


class History:
    def __init__(self) -> None:
        self.lines: list[Line] = []

    @property
    def tokens(self) -> int:
        return sum(line.tokens for line in self.lines)

    def add(self, role: Literal["user", "assistant"], text: str, time: datetime | None = None) -> None:
        self.lines.append(Line(role, text, time))

    def trim(self, above: int, down_to: int) -> None:
        """Drops the oldest lines in one big step, since any step costs the runner its cached prompt."""
        if self.tokens > above:
            self.lines = newest(self.lines, down_to) or self.lines[-1:]


def newest(lines: list[Line], budget: int) -> list[Line]:
    """The latest lines that fit the budget, starting with one of the user's."""
    start = len(lines)
    for index in reversed(range(len(lines))):
        budget -= lines[index].tokens
        if budget < 0:
            break
        if lines[index].role == "user":
            start = index
    return lines[start:]


def from_events(events: list[Event]) -> list[Line]:
    """Recorded talk as lines. What was cut off is there as far as it was heard."""
    turns: dict[object, Line] = {}
    for index, event in enumerate(_without_deeds(events)):
        key, text = event.get("utterance", f"turn {index}"), event["text"]
        if event.get("outside"):
            turns.setdefault(f"note {key}", Line("user", notes.OUTSIDE))
        if event["type"] == "heard":
            turns[key] = Line("user", text, datetime.fromisoformat(event["time"]))
        elif event["type"] == "say" and key in turns:
            turns[key] = Line("assistant", f"{turns[key].text} {text}")
        else:
            turns[key] = Line("assistant", f"say: {text}")
    return [line for line in turns.values() if line.text != "say: "]


def _without_deeds(events: list[Event]) -> list[Event]:
    """A request with only its read-back would teach the model to pretend. It is told what is set instead."""
    exchanges: list[list[Event]] = [[]]
    for event in events:
        if event["type"] == "heard":
            exchanges.append([])
        exchanges[-1].append(event)
    return [event for each in exchanges if all(e["type"] != "did" for e in each) for event in each]


def tainted(lines: Iterable[Line]) -> bool:
    """Whether a model that is shown these lines sees anything that came from outside."""
    return any(notes.UNCHECKED in line.text for line in lines)


def shortened(line: Line, budget: int) -> Line:
    """The line's start and end, where a question usually is, without the middle that does not fit."""
    keep = len(line.text) // 2
    short = line
    while short.tokens > budget and keep > 1:
        keep = keep * 9 // 10
        short = Line(line.role, f"{line.text[:keep]} [part left out] {line.text[-keep:]}")
    return short


def alternating(lines: list[Line]) -> list[ChatMessage]:
    """Strict chat templates refuse two messages in a row from one side."""
    messages: list[ChatMessage] = []
    for line in lines:
        if messages and messages[-1]["role"] == line.role:
            messages[-1]["content"] += f"\n{line.text}"
        else:
            messages.append({"role": line.role, "content": line.text})
    return messages
