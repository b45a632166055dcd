"""The file: its schema, its transactions, and leaving no trace of what was deleted."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from assistant.memory.recollection import Kind, Note, Recollection, Trust
from assistant.messages import Problem

Packed = tuple[bytes, bytes] | tuple[None, None]  # a vector as it is stored

VERSION = 3  # 2 added the standing table, and 3 the facts and asked tables
FOLLOWS_FROM = "follows the record from"  # names the state that holds a seq, which is 0 in a new file
_MONTHS = "January February March April May June July August September October November December"
_PATIENCE_SECONDS = 5.0  # for another process to finish with the file
_NEW = f"INSERT OR IGNORE INTO state VALUES ('{FOLLOWS_FROM}', '0');"
# A reader may not upgrade an older file, so it is given empty tables of its own for those that came later.
_STAND_INS = {
    2: "CREATE TEMP TABLE standing (id INTEGER PRIMARY KEY, kind, said, data, at, moment);",
    3: "CREATE TEMP TABLE facts (id INTEGER PRIMARY KEY, about, topic); CREATE TEMP TABLE asked (moment);",
}
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    trust TEXT NOT NULL,
    origin TEXT NOT NULL,  -- talk, note, dream for what the model inferred, or restated (version 2 only)
    text TEXT NOT NULL,
    time TEXT NOT NULL,    -- ISO 8601 with its offset
    at REAL NOT NULL,      -- the same in Unix seconds
    day TEXT NOT NULL,     -- the same in words, to be searched
    moment TEXT,
    superseded_by INTEGER,
    digest BLOB UNIQUE,    -- of an added note, so that it is added once
    signs BLOB,            -- one bit for each dimension of the vector
    vector BLOB            -- one signed byte for each
);
CREATE INDEX IF NOT EXISTS by_time ON memories (at);
CREATE INDEX IF NOT EXISTS by_moment ON memories (moment);
CREATE INDEX IF NOT EXISTS by_origin ON memories (origin);
CREATE INDEX IF NOT EXISTS by_successor ON memories (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX IF NOT EXISTS embedded ON memories (id, signs) WHERE signs IS NOT NULL;
CREATE INDEX IF NOT EXISTS unembedded ON memories (id) WHERE signs IS NULL;
CREATE TABLE IF NOT EXISTS sources (
    source INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    inference INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (source, inference)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_inference ON sources (inference);
CREATE TABLE IF NOT EXISTS facts (
    id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    about TEXT NOT NULL,   -- a person or a pet as the user names them, or "you" for the user
    topic TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS asked (moment TEXT PRIMARY KEY) WITHOUT ROWID;  -- turns that told nothing
CREATE TABLE IF NOT EXISTS descriptions (id INTEGER PRIMARY KEY, text TEXT NOT NULL, time TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS standing (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    said TEXT NOT NULL,
    data TEXT NOT NULL,
    at REAL NOT NULL,
    moment TEXT
);
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    text, day, content=memories, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON memories BEGIN
    INSERT INTO words (rowid, text, day) VALUES (new.id, new.text, new.day);
END;
CREATE TRIGGER IF NOT EXISTS deleted AFTER DELETE ON memories BEGIN
    INSERT INTO words (words, rowid, text, day) VALUES ('delete', old.id, old.text, old.day);
END;
PRAGMA user_version = {VERSION};
"""


class Database:
    """One connection, used by one thread at a time."""

    def __init__(self, path: Path, read_only: bool) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            version = self._version()
            if version > VERSION:
                raise Problem(f"{path} is from a newer Pipeup. Upgrade, or choose another --home.")
            if not read_only:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not path.exists():
                    path.touch(mode=0o600)  # SQLite gives its side files the same permissions
            self._db = sqlite3.connect(
                ":memory:" if read_only and not version else path,  # nothing remembered yet
                _PATIENCE_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            self._db.row_factory = sqlite3.Row
            if not version or (version < VERSION and not read_only):
                first = "" if version else _NEW
                self._db.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {_SCHEMA} {first} COMMIT"
                )
            elif lacking := [table for since, table in _STAND_INS.items() if version < since]:
                self._db.executescript(f"PRAGMA temp_store = MEMORY; {' '.join(lacking)}")
            self._db.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;"
                f"PRAGMA query_only = {read_only}"
            )
        if not read_only:
            self.scrub()  # in case the last run was killed while forgetting

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another is part of it."""
        with self._lock, self._explained():
            if self._db.in_transaction:
                yield self._db
                return
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._db:
                yield self._db

    def get(self, name: str) -> str:
        with self.transaction() as db:
            row = db.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set(self, name: str, value: str) -> None:
        with self.transaction(write=True) as db:
            db.execute("REPLACE INTO state VALUES (?, ?)", (name, value))

    def scrub(self) -> None:
        """After an erasure, rewrites the index and the file from what is left, and empties the log."""
        with self._lock, self._explained():
            if not self.get("unscrubbed"):
                return
            self._db.executescript("INSERT INTO words (words) VALUES ('rebuild'); VACUUM")
            if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Problem(f"Another program is reading {self._path}. Close it, and try again.")
            self.set("unscrubbed", "")

    def _version(self) -> int:
        if not self._path.exists():
            return 0
        with closing(sqlite3.connect(self._path, _PATIENCE_SECONDS)) as db:
            return int(db.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                mend = (
                    "It is damaged: restore a copy, or move it out of that folder. The next start then"
                    " rebuilds what you said from the record, but not reminders, lists, rules or notes."
                )
            elif code == sqlite3.SQLITE_BUSY:
                mend = "Another program is writing to it. Try again when that has finished."
            else:
                mend = "Check that the disk has space and that the folder can be written to."
            raise Problem(f"Could not use {self._path} ({error}). {mend}") from error


def insert(
    db: sqlite3.Connection,
    note: Note,
    kind: Kind,
    trust: Trust,
    origin: str,
    moment: str | None,
    vector: Packed,
    digest: bytes | None = None,
) -> Recollection:
    assert note.time
    time = note.time if note.time.tzinfo else note.time.astimezone()
    day = f"{time.day} {_MONTHS.split()[time.month - 1]} {time.year}" if kind == "episode" else ""
    values = kind, trust, origin, note.text, time.isoformat(), time.timestamp(), day, moment, digest, *vector
    id = db.execute(
        "INSERT INTO memories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?)", values
    ).lastrowid
    assert id
    db.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?)", [(source, id) for source in note.sources])
    return Recollection(id, kind, note.text, time, moment, trust)


def recollection(row: sqlite3.Row) -> Recollection:
    time = datetime.fromisoformat(row["time"])
    return Recollection(
        row["id"], row["kind"], row["text"], time, row["moment"], row["trust"], row["superseded_by"]
    )


def with_inferences(db: sqlite3.Connection, ids: list[int]) -> list[Recollection]:
    """These memories and all that were inferred from them, oldest first."""
    family = """WITH RECURSIVE family (id) AS (
        SELECT value FROM json_each(?) UNION SELECT inference FROM sources JOIN family ON source = family.id
    ) SELECT * FROM memories WHERE id IN family ORDER BY id"""
    return [recollection(row) for row in db.execute(family, (json.dumps(ids),))]
