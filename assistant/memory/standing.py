"""What stands until it is done or taken back, such as a rule. It is forgotten with the words it came from."""

import json
from dataclasses import dataclass
from datetime import datetime

from assistant.memory.database import Database
from assistant.memory.wording import folded


@dataclass(frozen=True)
class Row:
    id: int
    kind: str
    said: str  # the user's words
    data: str  # JSON, whose shape goes with the kind
    at: float  # Unix seconds


class StandingTable:
    def __init__(self, file: Database) -> None:
        self._file = file

    def all(self) -> list[Row]:
        with self._file.transaction() as db:
            return [
                Row(*row) for row in db.execute("SELECT id, kind, said, data, at FROM standing ORDER BY id")
            ]

    def add(self, kind: str, said: str, data: str, time: datetime, moment: str | None) -> int:
        with self._file.transaction(write=True) as db:
            values = kind, said, data, time.timestamp(), moment
            return db.execute("INSERT INTO standing VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0

    def remove(self, id: int) -> None:
        with self._file.transaction(write=True) as db:
            db.execute("DELETE FROM standing WHERE id = ?", (id,))

    def forget(self, text: str) -> None:
        for row in self.all():
            if folded(text) in folded(f"{row.said} {row.data}"):
                self.remove(row.id)

    def forget_moments(self, moments: list[str]) -> None:
        with self._file.transaction(write=True) as db:
            chosen = "moment IN (SELECT value FROM json_each(?))"
            db.execute(f"DELETE FROM standing WHERE {chosen}", (json.dumps(moments),))

    def forget_before(self, time: datetime) -> None:
        with self._file.transaction(write=True) as db:
            if db.execute("DELETE FROM standing WHERE at < ?", (time.timestamp(),)).rowcount:
                self._file.set("unscrubbed", "yes")
