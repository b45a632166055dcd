"""Facts: short statements that stand alone, each filed under whom and what it is about."""

from collections.abc import Callable
from dataclasses import dataclass

from assistant.memory.database import Database, Packed, insert, recollection
from assistant.memory.recollection import Note, Recollection

USER = "you"  # whom a fact about the user is filed under


@dataclass(frozen=True)
class Fact:
    memory: Recollection
    about: str  # empty for a note, and for what an older release inferred
    topic: str


class FactTable:
    def __init__(self, file: Database, pack: Callable[[list[str]], list[Packed]]) -> None:
        self._file, self._pack = file, pack

    def all(self) -> list[Fact]:
        """Oldest first, with those that have been superseded."""
        return self._select("LEFT JOIN facts USING (id) WHERE kind = 'fact'")

    def add(self, text: str, about: str, topic: str, turn: Recollection) -> Fact | None:
        """None if the turn has been forgotten meanwhile."""
        [vector] = self._pack([text])
        with self._file.transaction(write=True) as db:
            if not db.execute("SELECT 1 FROM memories WHERE id = ?", (turn.id,)).fetchone():
                return None
            note = Note(text, turn.time, (turn.id,))
            new = insert(db, note, "fact", "inference", "dream", turn.moment, vector)
            db.execute("INSERT INTO facts VALUES (?, ?, ?)", (new.id, about, topic))
        return Fact(new, about, topic)

    def _select(self, clause: str, *values: float | str) -> list[Fact]:
        with self._file.transaction() as db:
            rows = db.execute(f"SELECT * FROM memories {clause} ORDER BY at, id", values)
            return [Fact(recollection(row), row["about"] or "", row["topic"] or "") for row in rows]
