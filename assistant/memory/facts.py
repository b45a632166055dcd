"""Facts: short statements that stand alone, each filed under whom and what it is about."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from assistant.memory.database import Database, Packed, insert, recollection
from assistant.memory.recollection import Note, Recollection

USER = "you"  # whom a fact about the user is filed under
_READ_TO = "facts read to"  # names the state that holds the id of the last turn that was read for facts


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

    def filed(self, ids: list[int]) -> list[Fact]:
        """Those of these memories that are filed under someone, oldest first."""
        return self._select(
            "JOIN facts USING (id) WHERE id IN (SELECT value FROM json_each(?))", json.dumps(ids)
        )

    def current(self, ids: list[int]) -> list[Fact]:
        return [each for each in self.filed(ids) if each.memory.superseded_by is None]

    def own(self, topic: str, most: int) -> list[Fact]:
        """The user's on a topic. This and the next two give only facts that still hold, newest first."""
        return self._newest("about = ? AND topic = ?", most, USER, topic)

    def holding(self, pieces: list[str], most: int) -> list[Fact]:
        """With any of these in their words, or as whom they are about."""
        chosen = "EXISTS (SELECT 1 FROM json_each(?) WHERE instr(text, value) OR about = value)"
        return self._newest(chosen, most, json.dumps(pieces))

    def introductions(self, most: int) -> list[Fact]:
        """The first fact on each person, which usually says who they are."""
        first = """SELECT min(id) FROM facts JOIN memories USING (id) WHERE about != ?
            AND superseded_by IS NULL GROUP BY lower(about)"""
        return self._newest(f"id IN ({first})", most, USER)

    def told_again(self, fact: Fact, turn: Recollection) -> None:
        """The turn is then erased with the fact, as its first source is."""
        both = "SELECT turn.id, fact.id FROM memories turn, memories fact WHERE turn.id = ? AND fact.id = ?"
        with self._file.transaction(write=True) as db:
            db.execute(f"INSERT OR IGNORE INTO sources {both}", (turn.id, fact.memory.id))

    def next_unread(self) -> Recollection | None:
        """The oldest turn that has still to be read for facts."""
        unread = """SELECT * FROM memories WHERE origin = 'talk' AND id > ? AND superseded_by IS NULL
            AND NOT EXISTS (SELECT 1 FROM asked WHERE asked.moment = memories.moment) ORDER BY id LIMIT 1"""
        with self._file.transaction() as db:
            row = db.execute(unread, (int(self._file.get(_READ_TO) or 0),)).fetchone()
        return recollection(row) if row else None

    def mark_read(self, turn: Recollection) -> None:
        self._file.set(_READ_TO, str(turn.id))

    def mark_asked(self, moment: str) -> None:
        """By its moment, since the turn itself may still be on its way into the memory."""
        with self._file.transaction(write=True) as db:
            db.execute("INSERT OR IGNORE INTO asked VALUES (?)", (moment,))

    def was_asked(self, turn: Recollection) -> bool:
        with self._file.transaction() as db:
            return bool(db.execute("SELECT 1 FROM asked WHERE moment = ?", (turn.moment,)).fetchone())

    @property
    def confided(self) -> list[str]:
        """The moments of the turns that told of abuse."""
        return self._file.get("confided").split()

    @confided.setter
    def confided(self, moments: list[str]) -> None:
        self._file.set("confided", " ".join(moments))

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

    def _newest(self, condition: str, most: int, *values: str) -> list[Fact]:
        clause = f"JOIN facts USING (id) WHERE superseded_by IS NULL AND {condition}"
        return self._select(clause, *values, most, order="facts.id DESC LIMIT ?")

    def _select(self, clause: str, *values: float | str, order: str = "at, id") -> list[Fact]:
        with self._file.transaction() as db:
            rows = db.execute(f"SELECT * FROM memories {clause} ORDER BY {order}", values)
            return [Fact(recollection(row), row["about"] or "", row["topic"] or "") for row in rows]
