"""The memory of one life. Any thread may call it, and any call may raise Problem."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

from assistant.memory import relevance
from assistant.memory.commitments import CommitmentTable
from assistant.memory.database import Database, Packed, insert, recollection, with_inferences
from assistant.memory.erasing import Eraser, Erasure
from assistant.memory.facts import USER, FactTable
from assistant.memory.recollection import Description, Embed, Kind, Note, Recollection, Trust
from assistant.memory.rewording import rewording
from assistant.memory.search import Search, Vector, holding, packed, rows
from assistant.memory.spellings import Wanted
from assistant.text.wording import terms

FILE = "memory.sqlite"
_MOST_QUERY = 2000  # characters of a query that are read
_MOST_TURNS = 300  # of a stretch of time that are looked at
_CANDIDATES = 32  # ranked for a prompt; many may be in its history already


class Memory:
    def __init__(self, path: Path, embed: Embed | None, read_only: bool = False) -> None:
        self._file = Database(path, read_only)
        self.commitments = CommitmentTable(self._file)
        self.eraser = Eraser(self._file, self.commitments)
        self.facts = FactTable(self._file, self._packed)
        self._embed = embed
        self._search = Search()
        if embed:
            if not read_only:
                self._fill_in_vectors()
            with self._file.transaction() as db:
                self._search.catch_up(db)

    def close(self) -> None:
        self._file.close()

    # Remembering

    def heard(self, text: str, time: datetime, moment: str | None) -> Recollection:
        """Stores a user's turn as it was said."""
        text = _storable(text)
        [vector] = self._packed([text])
        with self._file.transaction(write=True) as db:
            return insert(db, Note(text, time), "episode", "user", "talk", moment, vector)

    def add(
        self, notes: Sequence[Note], time: datetime, moment: str | None = None, trust: Trust = "user"
    ) -> list[Recollection]:
        """Adds all or none, and returns those that were new. A dated note is an episode, any other a fact."""
        fresh = {_digest(note, trust): replace(note, text=_storable(note.text)) for note in notes}
        known = "SELECT 1 FROM memories WHERE digest = ?"
        with self._file.transaction() as db:
            fresh = {key: note for key, note in fresh.items() if not db.execute(known, (key,)).fetchone()}
        vectors = self._packed([note.text for note in fresh.values()])  # slow, so outside the lock
        origin, added = "dream" if trust == "inference" else "note", []
        with self._file.transaction(write=True) as db:
            for (key, note), vector in zip(fresh.items(), vectors, strict=True):
                if db.execute(known, (key,)).fetchone() or not all(map(self.get, note.sources)):
                    continue  # added, or its source forgotten, in the meantime
                kind: Kind = "episode" if note.time and trust != "inference" else "fact"
                dated = replace(note, time=note.time or time)
                added.append(insert(db, dated, kind, trust, origin, moment, vector, key))
        return added

    # Recalling

    def recall(self, query: str, limit: int = 10) -> list[Recollection]:
        """The best matches first, however weak. Superseded memories are left out."""
        return [each for each, _ in self.closest(query, limit)]

    def closest(self, query: str, limit: int, history: bool = False) -> list[tuple[Recollection, float]]:
        """As `recall`, each with its cosine. With `history`, superseded memories are among them."""
        query = _storable(query[:_MOST_QUERY])
        if not query.strip() or limit < 1:
            return []
        vector = self._vector(query)
        with self._file.transaction() as db:
            hits = self._search.rank(db, query, vector, limit, history)
        return [(recollection(hit.row), hit.cosine) for hit in hits]

    def turns(self, start: datetime, end: datetime) -> list[Recollection]:
        """The user's, oldest first. Of a long stretch, only the latest."""
        within = "INDEXED BY by_time WHERE origin = 'talk' AND at BETWEEN ? AND ? ORDER BY at DESC, id DESC"
        return self._select(f"{within} LIMIT ?", start.timestamp(), end.timestamp(), _MOST_TURNS)[::-1]

    def is_turn(self, one: Recollection) -> bool:
        return bool(self._select("WHERE id = ? AND origin = 'talk'", one.id))

    def relevant(self, text: str, before: datetime | None, budget_characters: int) -> list[Recollection]:
        """The few memories that bear on a turn, oldest first and cut to fit. No talk since `before`."""
        text = _storable(text[:_MOST_QUERY])
        if not terms(text):
            return []
        vector = self._vector(text)
        with self._file.transaction() as db:
            hits = self._search.rank(db, text, vector, _CANDIDATES)
            hits = [hit for hit in hits if hit.row["text"] != text and not _in_view(db, hit.row, before)]
            hits = [hit for hit in hits if not self.facts.was_asked(recollection(hit.row))]
            return relevance.choose(hits, text, vector, self._embed, budget_characters)

    def recent(self, limit: int = 50) -> list[Recollection]:
        """The newest first, superseded ones included."""
        return self._select("ORDER BY at DESC, id DESC LIMIT ?", max(limit, 0))

    def get(self, id: int) -> Recollection | None:
        return next(iter(self._select("WHERE id = ?", id)), None) if 0 < id < 2**63 else None

    def sources(self, id: int) -> list[Recollection]:
        """What a memory was inferred from."""
        return self._select("WHERE id IN (SELECT source FROM sources WHERE inference = ?) ORDER BY id", id)

    def family(self, ids: list[int]) -> list[Recollection]:
        """These memories and all that were inferred from them."""
        with self._file.transaction() as db:
            return with_inferences(db, ids)

    def of_moments(self, moments: list[str]) -> list[Recollection]:
        return self._select("WHERE moment IN (SELECT value FROM json_each(?))", json.dumps(moments))

    def mentions(self, term: str, most: int) -> list[Recollection]:
        """The user's latest turns with a word, in any of its forms."""
        with self._file.transaction() as db:
            return [recollection(row) for row in rows(db, holding(db, term, most)) if row["origin"] == "talk"]

    def outdate(self, ids: list[int]) -> None:
        """Keeps these out of recall, as if something had replaced them."""
        with self._file.transaction(write=True) as db:
            db.executemany("UPDATE memories SET superseded_by = id WHERE id = ?", [(id,) for id in ids])

    def supersede(self, old_ids: list[int], by: int) -> None:
        """Keeps these as history, out of recall. Nothing changes if `by` has been forgotten meanwhile."""
        with self._file.transaction(write=True) as db:
            if self.get(by):
                older = [(by, id) for id in old_ids if id != by]
                db.executemany("UPDATE memories SET superseded_by = ? WHERE id = ?", older)

    def inferences(self) -> list[Recollection]:
        return self._select("WHERE origin IN ('dream', 'restated')")

    def older(self, time: datetime) -> list[Recollection]:
        return self._select("WHERE at < ?", time.timestamp())

    def everything(self) -> list[tuple[Recollection, str, str]]:
        """Each memory, oldest first, with its origin and with whom it is filed under."""
        columns = "id, kind, text, time, moment, trust, superseded_by, origin, about"
        joined = "memories LEFT JOIN facts USING (id)"
        with self._file.transaction() as db:
            found = db.execute(f"SELECT {columns} FROM {joined} ORDER BY id").fetchall()
        return [(recollection(row), row["origin"], row["about"] or "") for row in found]

    def matches(self, text: str) -> list[Recollection]:
        """Those that hold the text in any spelling, and all that were inferred from them."""
        wanted = Wanted(text)
        with self._file.transaction() as db:
            found = db.execute("SELECT id, text FROM memories").fetchall()
        return self.family([id for id, held in found if wanted.fit(held)])

    # Changing the memory alone; `life/controls.py` sees to the record too. Erasing returns what went.

    def forget(self, text: str) -> list[Recollection]:
        return self.delete(*(each.id for each in self.matches(text)))

    def forget_before(self, time: datetime) -> list[Recollection]:
        return self.eraser.expire(time)

    def delete(self, *ids: int) -> list[Recollection]:
        return self.eraser.erase(Erasure(memories=[*ids]))

    def reword(self, old: Recollection, text: str, time: datetime, moment: str | None) -> Recollection:
        """Adds the user's own wording, which takes over the old memory's filing and what it had set."""
        text = _storable(text)
        [vector], reword = self._packed([text]), rewording(old.text, text)
        with self._file.transaction(write=True) as db:
            # A turn stays one, of its own day: "tomorrow" keeps its sense, and it is read for facts.
            time, origin = (old.time, "talk") if self.is_turn(old) else (time, "note")
            new = insert(db, Note(text, time), old.kind, "user", origin, moment, vector)
            self.supersede([old.id], new.id)
            for about, topic in db.execute(
                "SELECT about, topic FROM facts WHERE id = ?", [old.id]
            ).fetchall():
                filing = new.id, about if about == USER else reword(about), topic
                db.execute("INSERT INTO facts (id, about, topic) VALUES (?, ?, ?)", filing)
            if old.moment and old.trust == "user":
                self.commitments.reword(old.moment, text, moment, reword)
        return new

    def together(self) -> AbstractContextManager[object]:
        """All that is written inside it is stored, or none. Nothing may be erased inside it."""
        return self._file.transaction(write=True)

    # What dreams read and write

    @property
    def summary(self) -> str:
        """Of recent talk."""
        return self._file.get("summary")

    @summary.setter
    def summary(self, text: str) -> None:
        self._file.set("summary", _storable(text))

    @property
    def preferences(self) -> str:
        """How forward to be with this user, as JSON. It holds none of their words."""
        return self._file.get("manner")

    @preferences.setter
    def preferences(self, text: str) -> None:
        self._file.set("manner", text)

    def describe(self, text: str, time: datetime) -> None:
        with self._file.transaction(write=True) as db:
            values = _storable(text), _aware(time).isoformat()
            db.execute("INSERT INTO descriptions (text, time) VALUES (?, ?)", values)

    def descriptions(self) -> list[Description]:
        """Every version of the self-description. The last is the current one."""
        with self._file.transaction() as db:
            found = db.execute("SELECT text, time FROM descriptions ORDER BY id")
            return [Description(text, datetime.fromisoformat(time)) for text, time in found]

    def unread(self, reader: str, limit: int) -> list[Recollection]:
        """The user's latest turns since `mark_read` for this reader, newest first."""
        since = int(self._file.get(f"read by {reader}") or 0)
        return self._select("WHERE origin = 'talk' AND id > ? ORDER BY id DESC LIMIT ?", since, limit)

    def mark_read(self, reader: str) -> None:
        for newest in self.unread(reader, 1):
            self._file.set(f"read by {reader}", str(newest.id))

    def _select(self, clause: str, *values: float | str) -> list[Recollection]:
        with self._file.transaction() as db:
            return [recollection(row) for row in db.execute(f"SELECT * FROM memories {clause}", values)]

    def _vector(self, text: str) -> Vector | None:
        return self._embed([text])[0] if self._embed else None

    def _packed(self, texts: list[str]) -> list[Packed]:
        if not self._embed:
            return [(None, None)] * len(texts)
        return [
            packed(v) for start in range(0, len(texts), 256) for v in self._embed(texts[start : start + 256])
        ]

    def _fill_in_vectors(self) -> None:
        while batch := self._select("INDEXED BY unembedded WHERE signs IS NULL LIMIT 256"):
            vectors = self._packed([each.text for each in batch])
            with self._file.transaction(write=True) as db:
                for each, vector in zip(batch, vectors, strict=True):
                    db.execute("UPDATE memories SET signs = ?, vector = ? WHERE id = ?", (*vector, each.id))

    def vectors(self, ids: list[int]) -> dict[int, Vector]:
        """As they are stored, which is not at unit length. A memory may have none."""
        chosen = "SELECT id, vector FROM memories WHERE id IN (SELECT value FROM json_each(?))"
        with self._file.transaction() as db:
            found = db.execute(chosen, (json.dumps(ids),))
            return {id: np.frombuffer(vector, np.int8).astype(np.float32) for id, vector in found if vector}


def _in_view(db: sqlite3.Connection, row: sqlite3.Row, before: datetime | None) -> bool:
    """Whether the prompt's history still has all that this memory came from. It never has a note."""
    if before is None or row["origin"] == "note":
        return False
    oldest = "SELECT min(at) FROM memories JOIN sources ON id = source WHERE inference = ?"
    return bool((db.execute(oldest, (row["id"],)).fetchone()[0] or row["at"]) >= before.timestamp())


def _digest(note: Note, trust: Trust) -> bytes:
    key = json.dumps([note.text, note.time and note.time.isoformat(), trust])
    return hashlib.sha256(key.encode()).digest()[:16]


def _aware(time: datetime) -> datetime:
    return time if time.tzinfo else time.astimezone()


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # JSON can carry half a character, and SQLite cannot
