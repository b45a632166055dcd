"""Carries out erasures in every life of a home, so that the next start can finish what a kill cut short."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from assistant.memory.erasing import Erasure
from assistant.memory.store import FILE, Memory
from assistant.messages import Problem
from assistant.record.forget import fingerprint
from assistant.record.home import Home, lives
from assistant.record.record import Record

HERE = ""  # the name of the current life; a kept one goes by its folder's


@dataclass(frozen=True)
class Opened:
    record: Record
    memory: Memory


class Lives:
    def __init__(self, home: Path, record: Record, memory: Memory, wall: Callable[[], datetime]) -> None:
        self._home, self._wall = home, wall
        self.current = {HERE: Opened(record, memory)}

    def read(self) -> Iterator[tuple[str, Path, Memory]]:
        """Each one's name, folder and memory."""
        for name, folder in self._folders().items():
            with self._memory_of(folder) as memory:
                yield name, folder, memory

    @contextmanager
    def held(self) -> Iterator[dict[str, Opened]]:
        """All are held before any is changed, since a kept life may be running as a home of its own."""
        with ExitStack() as stack:
            opened = dict(self.current)
            for name, folder in self._folders().items():
                if name != HERE:
                    stack.enter_context(Home(folder, self._wall))
                    record = stack.enter_context(Record(folder, self._wall))
                    opened[name] = Opened(record, stack.enter_context(closing(Memory(folder / FILE, None))))
            yield opened

    def unfinished(self) -> bool:
        """A kept life counts too, since `--fresh` may have come between the kill and this start."""
        for folder in self._folders().values():
            with suppress(Problem), self._memory_of(folder) as memory:  # a damaged one must not stop a start
                if memory.eraser.asked or memory.eraser.unfinished:
                    return True
        return False

    def _folders(self) -> dict[str, Path]:
        return {HERE: self._home} | {each.name: each for each in lives(self._home) if each != self._home}

    def _memory_of(self, folder: Path) -> AbstractContextManager[Memory]:
        if folder == self._home:
            return nullcontext(self.current[HERE].memory)
        return closing(Memory(folder / FILE, None, read_only=True))


def resolve(memory: Memory, erasures: Mapping[str, Erasure]) -> None:
    """Once this is stored, the erasures will be done whatever happens."""
    # This life's is kept even if it is empty, since its rewrite removes the hashes of what was asked.
    wanted = {name: asdict(each) for name, each in erasures.items() if name == HERE or each != Erasure()}
    with memory.together():
        memory.eraser.asked, memory.eraser.unfinished = "", json.dumps(wanted)


def finish(opened: Mapping[str, Opened]) -> int:
    """Does all that has been resolved, and counts the entries. Any step can be done again."""
    redacted = 0
    for holder in opened.values():
        if not (stored := holder.memory.eraser.unfinished):
            continue
        for name, fields in json.loads(stored).items():
            if life := holder if name == HERE else opened.get(name):
                redacted += _erase(life, Erasure(**fields))
        holder.memory.eraser.unfinished = ""
    return redacted


def _erase(life: Opened, erasure: Erasure) -> int:
    """The memory goes first, so that nothing is recalled from it during the record's long rewrite."""
    life.memory.eraser.erase(erasure)
    chosen = {*erasure.entries}
    return life.record.redact(lambda entry: fingerprint(entry) in chosen) if chosen else 0
