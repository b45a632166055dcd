"""A memory that knows how far it has followed the record, and takes nothing from it twice."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from assistant.memory.database import FOLLOWS_FROM, insert
from assistant.memory.recollection import Note
from assistant.memory.store import Memory


@dataclass(frozen=True)
class Told:
    """One of the user's turns, or their correction of a memory."""

    text: str
    time: datetime
    moment: str | None  # None while a full disk keeps it out of the record
    late: bool = False  # it was recorded afterwards, so the memory may have it without its moment
    correction: bool = False


class BackedMemory(Memory):
    @property
    def follows_from(self) -> int | None:
        """The first entry that it may lack: 0 if the file is new, and None if an older release made it."""
        seq = self._file.get(FOLLOWS_FROM)
        return int(seq) if seq.isdecimal() else None

    @property
    def blank(self) -> bool:
        """Whether it has never held a memory."""
        with self._file.transaction() as db:
            return not db.execute("SELECT 1 FROM sqlite_sequence WHERE name = 'memories'").fetchone()

    def has(self, moment: str) -> bool:
        with self._file.transaction() as db:
            found = db.execute("SELECT 1 FROM memories WHERE moment = ? AND trust = 'user'", (moment,))
            return bool(found.fetchone())

    def reached(self, seq: int) -> None:
        """It lacks nothing from the entries up to this one."""
        self._file.set(FOLLOWS_FROM, str(seq + 1))

    def take(self, turn: Told) -> None:
        if turn.late:
            with self._file.transaction(write=True) as db:
                if _tie(db, turn):
                    return
        self.heard(turn.text, turn.time, turn.moment)

    def restore(self, missing: Sequence[Told], reached: int) -> None:
        """All or none. Their vectors are slow to make, and are left to `embed_restored`."""
        with self._file.transaction(write=True) as db:
            for each in missing:
                note = Note(each.text, each.time)
                if each.correction:
                    insert(db, note, "fact", "user", "note", each.moment, (None, None))
                elif not (each.late and _tie(db, each)):
                    insert(db, note, "episode", "user", "talk", each.moment, (None, None))
            self.reached(reached)

    def embed_restored(self) -> None:
        if self._embed:
            self._fill_in_vectors()


def _tie(db: sqlite3.Connection, turn: Told) -> bool:
    """Gives a turn its moment, if it was remembered before it could be recorded."""
    untied = "SELECT min(id) FROM memories WHERE moment IS NULL AND origin = 'talk' AND text = ?"
    changed = db.execute(f"UPDATE memories SET moment = ? WHERE id = ({untied})", (turn.moment, turn.text))
    return changed.rowcount > 0
