"""Puts the user's turns into the memory in order, and holds those that must wait for a full disk."""

from collections import deque
from collections.abc import Callable

from assistant.life.backed_memory import BackedMemory, Told
from assistant.messages import Problem

MOST_WAITING = 200  # turns


class Backlog:
    """Use it on the memory's lane. What it drops is still in the record, for the next start."""

    def __init__(self, memory: BackedMemory, report: Callable[[str], None]) -> None:
        self._memory, self._report = memory, report
        self.waiting: deque[Told] = deque(maxlen=MOST_WAITING)
        self.whole = True  # while nothing has been missed, the next start need not read back past a turn
        self._failing = False

    def add(self, turn: Told) -> None:
        self.waiting.append(turn)
        self.store()

    def store(self) -> None:
        try:
            while self.waiting:
                self._memory.take(turn := self.waiting[0])
                self.waiting.popleft()
                if self.whole and turn.moment:
                    self._memory.reached(int(turn.moment[1:]))
        except Problem as problem:
            if not self._failing:
                self._report(str(problem))
            self.whole, self._failing = False, True
        else:
            self._failing = False

    def settle(self) -> None:
        """A turn that went on waiting could be stored behind the eraser."""
        self.store()
        self.waiting.clear()
