"""Checks a record from its first entry to its last, in constant memory."""

from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, BinaryIO, Literal

from assistant.messages import Problem
from assistant.record import head, home
from assistant.record.entry import TORN, VOUCHER, Entry, from_line, intact, is_tombstone, seal
from assistant.record.files import HEAD, LIFE, RECORD, explained
from assistant.record.head import Mark
from assistant.record.reading import is_unfinished, lines, seek

_VOUCHERS_KEPT = 32  # neighbouring tombstones share a few vouchers


@dataclass(frozen=True)
class Fault:
    seq: int
    how: Literal["altered", "removed", "reordered"]
    why: str


@dataclass(frozen=True)
class Verdict:
    entries: int  # how many were sound, up to the problem if there is one
    redacted: int
    problem: Fault | None
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return self.problem is None

    @property
    def message(self) -> str:
        if fault := self.problem:
            return f"The record does not verify. Entry {fault.seq} was {fault.how}: {fault.why}."
        count = f"{self.entries} {'entry' if self.entries == 1 else 'entries'}"
        return " ".join([f"The record verifies: {count}, {self.redacted} redacted.", *self.notes])


def verify(path: Path) -> Verdict:
    """Takes a life's folder or a record's file. Only in its own home is a record held to its head."""
    with explained(f"read {path}"):
        path = path / RECORD if path.is_dir() else path
        at_home = path.name == RECORD and (path.parent / LIFE).exists()
        if at_home:
            home.check(path.parent)
        # The head is read first: a running writer can then only be ahead of it.
        saved = head.read(path.parent) if path.name == RECORD else None
        if not path.exists():
            if saved and saved.seq:
                return Verdict(0, 0, Fault(1, "removed", f"{path} is gone"))
            raise Problem(f"There is no record at {path}. Check the path, or --home.")
        with path.open("rb") as file:
            walk = _Walk(file, saved)
            fault = walk.first_fault()
    if at_home and not saved and not fault and walk.last.seq and not head.read(path.parent):
        fault = Fault(walk.last.seq + 1, "removed", f"or may have been, as {HEAD} is missing or damaged")
    notes = {
        f"Torn lines dropped after a crash: {walk.torn}.": walk.torn,
        "An unfinished last line was left out.": walk.unfinished,
        "This is a copy, so entries cut from its end would not show.": not saved and not at_home,
    }
    return Verdict(walk.last.seq, walk.redacted, fault, tuple(note for note in notes if notes[note]))


class _Walk:
    def __init__(self, file: BinaryIO, saved: Mark | None) -> None:
        self._file, self._saved = file, saved or Mark()
        self._seals = lru_cache(_VOUCHERS_KEPT)(partial(vouched, file))
        self._doubt: Fault | None = None
        self.last, self.redacted, self.torn, self.unfinished = Mark(), 0, 0, False

    def first_fault(self) -> Fault | None:
        for line in lines(self._file):
            if entry := from_line(line):
                if fault := self._check(entry):
                    return fault
                self.last = Mark(entry["seq"], entry["hash"])
                self.redacted += is_tombstone(entry)
                self.torn += entry["kind"] == TORN
            elif is_unfinished(line):
                self.unfinished = True
            elif line.strip(b"\r\n"):
                return Fault(self.last.seq + 1, "altered", "its line is not a well-formed entry")
        if self.last.seq < self._saved.seq:
            why = f"the record was shortened, having reached entry {self._saved.seq}"
            return Fault(self.last.seq + 1, "removed", why)
        return self._doubt

    def _check(self, entry: Entry) -> Fault | None:
        seq, due = entry["seq"], self.last.seq + 1
        if is_tombstone(entry):
            forged = Fault(due, "altered", "no entry vouches for its tombstone as it stands")
            seals = self._seals(entry["content"]["redactedBy"])
            if seals is None:  # if the voucher itself was harmed, the walk will get there and name it
                self._doubt = self._doubt or forged
            elif seals.get(str(seq), "") != seal(entry):
                return forged
        elif not intact(entry):
            return Fault(due, "altered", "it does not match its hash")
        if seq < due:
            return Fault(seq, "reordered", f"it comes again after entry {due - 1}")
        if seq > due:
            if any(later and later["seq"] == due for later in map(from_line, lines(self._file))):
                return Fault(due, "reordered", f"it comes after entry {seq}")
            return Fault(due, "removed", f"entry {seq} stands in its place")
        if entry["prevHash"] != self.last.hash:
            return Fault(
                max(due - 1, 1), "altered", f"the chain breaks between it and entry {due}'s prevHash"
            )
        if seq == self._saved.seq and entry["hash"] != self._saved.hash:
            return Fault(seq, "altered", f"it, or one before it, was rewritten and no longer matches {HEAD}")
        return None


def vouched(file: BinaryIO, seq: int) -> dict[str, Any] | None:
    """What entry `seq` vouches for, or None if there is no such sound entry."""
    position = file.tell()
    entry = seek(file, seq)
    file.seek(position)
    if not (entry and entry["seq"] == seq and intact(entry)):
        return None
    seals = entry["content"].get("tombstones")
    return seals if entry["kind"] == VOUCHER and isinstance(seals, dict) else {}
