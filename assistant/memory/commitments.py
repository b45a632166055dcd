"""What stands until it is done or taken back, such as a rule. It is forgotten with the words it came from."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assistant.memory.database import Database

_EXPIRES = "kind != 'reminder'"  # one stays until it has sounded, since that was promised
_LABELS = {"kind", "status", "tool", "face"}  # fields that hold nobody's words
_TIMES = {"at", "due", "until", "time", "starts", "ask_from", "noticed"}  # their digits could pass for a PIN
_LASTING = {  # the kinds that were asked for, and what each is called; the others were only inferred
    "reminder": "Reminder",
    "item": "List item",
    "focus": "Focus session",
    "rule": "Rule",
    "limit": "Limit",
    "subject": "Not to be brought up",
}


@dataclass(frozen=True)
class Row:
    id: int
    kind: str
    said: str  # the user's words
    data: str  # JSON, whose shape goes with the kind
    at: float  # Unix seconds
    moment: str | None  # in the record, of those words

    @property
    def lasting(self) -> bool:
        return self.kind in _LASTING

    @property
    def details(self) -> Any:
        try:
            return json.loads(self.data)
        except ValueError:  # a damaged one must still be found and erased
            return self.data

    @property
    def words(self) -> list[str]:
        """Those in its data."""
        found: list[str] = []

        def note(text: str) -> str:
            found.append(text)
            return text

        _reworded(self.details, note)
        return [each for each in found if each]

    @property
    def shown(self) -> str:
        words = ", ".join(self.words)
        if not self.lasting:
            return self.said or words
        name = ": ".join(filter(None, (_LASTING[self.kind], words)))
        return f"{name} (you said “{self.said}”)" if self.said else name


class CommitmentTable:
    def __init__(self, file: Database) -> None:
        self._file = file
        self._withheld: set[int] = set()

    def all(self, withheld: bool = False) -> list[Row]:
        """Without those that are about to be erased, unless `withheld` asks for them too."""
        with self._file.transaction() as db:
            found = db.execute("SELECT id, kind, said, data, at, moment FROM standing ORDER BY id")
            return [Row(*row) for row in found if withheld or row["id"] not in self._withheld]

    @contextmanager
    def withholding(self, rows: Sequence[Row]) -> Iterator[None]:
        self._withheld = {row.id for row in rows}
        try:
            yield
        finally:
            self._withheld = set()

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

    def detach(self, ids: list[int]) -> None:
        """They stay, without the words that set them."""
        with self._file.transaction(write=True) as db:
            db.executemany("UPDATE standing SET said = '', moment = NULL WHERE id = ?", [(id,) for id in ids])

    def reword(self, old: str, said: str, new: str | None, reword: Callable[[str], str]) -> None:
        """What was asked for at the `old` moment now rests on a correction of those words."""
        with self._file.transaction(write=True) as db:
            for row in self.all(withheld=True):
                if row.moment == old and row.lasting:
                    values = said, json.dumps(_reworded(row.details, reword), ensure_ascii=False), new, row.id
                    db.execute("UPDATE standing SET said = ?, data = ?, moment = ? WHERE id = ?", values)

    def forget_moments(self, moments: list[str], expiring: bool) -> None:
        with self._file.transaction(write=True) as db:
            chosen = f"moment IN (SELECT value FROM json_each(?)) AND {_EXPIRES if expiring else 1}"
            db.execute(f"DELETE FROM standing WHERE {chosen}", (json.dumps(moments),))

    def forget_before(self, time: datetime) -> None:
        with self._file.transaction(write=True) as db:
            old = f"DELETE FROM standing WHERE at < ? AND {_EXPIRES}"
            if db.execute(old, (time.timestamp(),)).rowcount:
                self._file.set("unscrubbed", "yes")


def _reworded(value: Any, reword: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {k: each if k in _LABELS | _TIMES else _reworded(each, reword) for k, each in value.items()}
    if isinstance(value, list):
        return [_reworded(each, reword) for each in value]
    return reword(value) if isinstance(value, str) else value
