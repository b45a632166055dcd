"""Pairs typed messages with their `heard` events, so that a page can safely send one again."""

from collections import deque

from assistant.messages import Event

_REMEMBERED = 1_000  # messages: many times what all pages together can have waiting


class Receipts:
    def __init__(self) -> None:
        self._known: deque[str] = deque(maxlen=_REMEMBERED)
        self._waiting: deque[tuple[str, str]] = deque(maxlen=_REMEMBERED)

    def admit(self, message_id: str, text: str) -> bool:
        """False if this message came before."""
        if message_id in self._known:
            return False
        self._known.append(message_id)
        self._waiting.append((message_id, _letters(text)))
        return True

    def awaits(self, message_id: str) -> bool:
        """Whether its `heard` is still to come."""
        return any(waiting == message_id for waiting, _ in self._waiting)

    def stamp(self, heard: Event) -> Event:
        letters = _letters(heard["text"])
        for waiting in self._waiting:
            if waiting[1] == letters:
                self._waiting.remove(waiting)
                return {**heard, "id": waiting[0]}
        return heard


def _letters(text: str) -> str:
    """The loop may tidy spaces and marks before it acknowledges a turn."""
    return "".join(filter(str.isalnum, text))
