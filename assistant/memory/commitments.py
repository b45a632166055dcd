"""What stands until it is done or taken back, such as a rule. It is forgotten with the words it came from."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assistant.memory.database import Database
from assistant.text.wording import folded

_EXPIRES = "kind != 'reminder'"  # one stays until it has sounded, since that was promised
_LABELS = {"kind", "status", "tool", "face"}  # fields that hold nobody's words


@dataclass(frozen=True)
class Row:
    id: int
    kind: str
    said: str  # the user's words
    data: str  # JSON, whose shape goes with the kind
    at: float  # Unix seconds
    moment: str | None  # in the record, of those words


class CommitmentTable:
    def __init__(self, file: Database) -> None:
        self._file = file

    def all(self) -> list[Row]:
        with self._file.transaction() as db:
            return [
                Row(*row)
                for row in db.execute("SELECT id, kind, said, data, at, moment FROM standing ORDER BY id")
            ]

    def add(self, kind: str, said: str, data: str, time: datetime, moment: str | None) -> int:
        with self._file.transaction(write=True) as db:
            values = kind, said, data, time.timestamp(), moment
            return db.execute("INSERT INTO standing VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0

    def change(self, id: int, data: str) -> None:
        with self._file.transaction(write=True) as db:
            db.execute("UPDATE standing SET data = ? WHERE id = ?", (data, id))

    def remove(self, id: int) -> None:
        with self._file.transaction(write=True) as db:
            db.execute("DELETE FROM standing WHERE id = ?", (id,))

    def forget(self, text: str) -> None:
        for row in self.all():
            if folded(text) in folded(f"{row.said} {json.loads(row.data, object_hook=_words)}"):
                self.remove(row.id)

    def forget_moments(self, moments: list[str], expiring: bool) -> None:
        with self._file.transaction(write=True) as db:
            chosen = f"moment IN (SELECT value FROM json_each(?)) AND {_EXPIRES if expiring else 1}"
            db.execute(f"DELETE FROM standing WHERE {chosen}", (json.dumps(moments),))

    def forget_before(self, time: datetime) -> None:
        with self._file.transaction(write=True) as db:
            old = f"DELETE FROM standing WHERE at < ? AND {_EXPIRES}"
            if db.execute(old, (time.timestamp(),)).rowcount:
                self._file.set("unscrubbed", "yes")


def _words(fields: dict[str, Any]) -> str:
    values = [
        value if isinstance(value, list) else [value] for name, value in fields.items() if name not in _LABELS
    ]
    return " ".join(each for value in values for each in value if isinstance(each, str))
