"""Takes things out of the memory's file. Choosing them is done in `life/`."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from assistant.memory.commitments import CommitmentTable
from assistant.memory.database import Database, with_inferences
from assistant.memory.recollection import Recollection
from assistant.text.wording import stems

_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass
class Erasure:
    """What is to go from one life. It holds no words, so it can be stored until it has been done."""

    memories: list[int] = field(default_factory=list)  # each takes along what was inferred from it
    turns: list[str] = field(default_factory=list)  # moments, whose turn and commitments go
    commitments: list[int] = field(default_factory=list)
    summary: bool = False
    descriptions: list[str] = field(default_factory=list)  # their times
    entries: list[str] = field(default_factory=list)  # hashes, in the record
    spared_facts: list[int] = field(default_factory=list)  # these two outlive the turn that they came from
    spared_commitments: list[int] = field(default_factory=list)


class Eraser:
    def __init__(self, file: Database, commitments: CommitmentTable) -> None:
        self._file, self._commitments = file, commitments

    @property
    def asked(self) -> str:
        """A request to erase that has yet to be worked out, as JSON."""
        return self._file.get("asked to erase")

    @asked.setter
    def asked(self, text: str) -> None:
        self._file.set("asked to erase", text)

    @property
    def unfinished(self) -> str:
        """The erasures that have been begun, as JSON."""
        return self._file.get("erasing")

    @unfinished.setter
    def unfinished(self, text: str) -> None:
        self._file.set("erasing", text)

    def erase(self, erasure: Erasure) -> list[Recollection]:
        """Returns the memories that went. Doing it a second time does no harm."""
        with self._file.transaction(write=True) as db:
            facts = [json.dumps(erasure.spared_facts)]
            db.execute(f"DELETE FROM sources WHERE inference {_AMONG}", facts)
            db.execute(
                f"UPDATE memories SET trust = 'user', origin = 'note', moment = NULL WHERE id {_AMONG}", facts
            )
            self._commitments.detach(erasure.spared_commitments)
            # By moment too, since the memory may have caught up from the record after a kill.
            turns = db.execute(
                f"SELECT id FROM memories WHERE origin = 'talk' AND moment {_AMONG}",
                [json.dumps(erasure.turns)],
            )
            erased = self._erase(db, [*erasure.memories, *(id for (id,) in turns)])
            self._commitments.forget_moments(erasure.turns, expiring=False)
            for id in erasure.commitments:
                self._commitments.remove(id)
            if erasure.summary:
                self._file.set("summary", "")
            self._erase_descriptions(db, erasure.descriptions)
            self._file.set("unscrubbed", "yes")
        self._file.scrub()
        return erased

    def expire(self, cutoff: datetime) -> list[Recollection]:
        """Erases what is older, but for the current self-description and the reminders that still wait."""
        limit = cutoff.timestamp()
        with self._file.transaction(write=True) as db:
            old = db.execute("SELECT id FROM memories WHERE at < ?", [limit])
            erased = self._erase(db, [id for (id,) in old], expiring=True)
            self._commitments.forget_before(cutoff)
            times = [time for (time,) in db.execute("SELECT time FROM descriptions ORDER BY id")][:-1]
            self._erase_descriptions(db, [t for t in times if datetime.fromisoformat(t).timestamp() < limit])
        self._file.scrub()
        return erased

    def _erase(self, db: sqlite3.Connection, ids: list[int], expiring: bool = False) -> list[Recollection]:
        erased = with_inferences(db, ids)
        for each in erased:  # oldest first, so that a chain of corrections closes up
            heir = "nullif((SELECT superseded_by FROM memories WHERE id = :id), :id)"
            handed_on = f"UPDATE memories SET superseded_by = coalesce({heir}, id) WHERE superseded_by = :id"
            db.execute(handed_on, {"id": each.id})
            db.execute("DELETE FROM memories WHERE id = ?", (each.id,))
        if erased:
            moments = [each.moment for each in erased if each.moment and each.trust == "user"]
            self._commitments.forget_moments(moments, expiring)
            # These two may hold the same thing in other words.
            self._file.set("summary", "")
            words = set[str]().union(*(stems(each.text) for each in erased))
            descriptions = db.execute("SELECT text, time FROM descriptions").fetchall()
            self._erase_descriptions(db, [time for text, time in descriptions if stems(text) & words])
            self._file.set("unscrubbed", "yes")
        return erased

    def _erase_descriptions(self, db: sqlite3.Connection, times: Iterable[str]) -> None:
        for time in times:
            db.execute("DELETE FROM descriptions WHERE time = ?", [time])
            self._file.set("unscrubbed", "yes")
