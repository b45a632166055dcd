"""What `Record.redact` chooses from: the words of each entry, and the entries that are past their time."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from assistant.record.entry import VOUCHER, Entry, time_of
from assistant.record.files import RETENTION, explained, save
from assistant.record.reading import entries, opened
from assistant.record.record import Record
from assistant.record.redaction import candidates

_NEVER = 1e18  # seconds since 1970, later than any entry


@dataclass(frozen=True)
class Passage:
    """One entry, or the pieces of one spoken line."""

    entries: list[Entry]

    @property
    def texts(self) -> list[str]:
        """Every string in it, the main one first."""
        said = [text for entry in self.entries if isinstance(text := entry["content"].get("text"), str)]
        others = [text for entry in self.entries for text in _strings(entry["content"], but=("salt",))]
        joined = [" ".join(said), "".join(said)] if said else []  # some scripts put no space between pieces
        return [*dict.fromkeys([*joined, *(text for text in others if text not in said)])]

    @property
    def text(self) -> str:
        return "\n".join(self.texts)


def passages(folder: Path) -> Iterator[Passage]:
    """All that could still be erased, damaged lines included."""
    pieces: list[Entry] = []
    with opened(folder) as file:
        for _, entry in candidates(file, heartbeats=False):
            if entry["kind"] != "say" or not isinstance(entry["content"].get("text"), str):
                yield Passage([entry])
                continue
            if pieces and _line(pieces[-1]) != _line(entry):
                yield Passage(pieces)
                pieces = []
            pieces.append(entry)
    if pieces:
        yield Passage(pieces)


def fingerprint(entry: Entry) -> str:
    """Names an entry without its words. A damaged line has no hash of its own."""
    return entry["hash"] or hashlib.sha256(json.dumps(entry["content"]).encode()).hexdigest()


def words_of(entry: Entry) -> Iterator[str]:
    """The strings of an entry that could say something about someone."""
    return _strings(entry["content"], but=("salt", "state"))


def expire(record: Record, cutoff: datetime, on_due: Callable[[], object] = lambda: None) -> int:
    """Redacts personal content from before the cutoff. With nothing due, it reads only new entries.

    `on_due` is called for each entry that is due, before any is erased.
    """
    path, limit = record.folder / RETENTION, cutoff.timestamp()
    try:
        known = json.loads(path.read_bytes())
        seen, oldest = int(known["seen"]), float(known["oldest"])
    except (OSError, ValueError, LookupError, TypeError):
        seen, oldest = 0, -_NEVER

    def due(entry: Entry) -> bool:
        nonlocal seen, oldest
        since = _personal_since(entry)
        seen, oldest = max(seen, entry["seq"]), oldest if since < limit else min(oldest, since)
        if since < limit:
            on_due()
        return since < limit

    count, before = 0, (seen, oldest)
    if oldest < limit or any(map(due, entries(record.folder, seen + 1))):
        seen, oldest = 0, _NEVER
        count = record.redact(due)
    if (seen, oldest) != before:
        with explained(f"write {path}"):
            save(path, json.dumps({"seen": seen, "oldest": oldest}).encode())
    return count


def _line(entry: Entry) -> tuple[str, object]:
    return entry["momentId"], entry["content"].get("utterance")


def _strings(value: Any, but: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key in value.keys() - but:
            yield from _strings(value[key])
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each)


def _personal_since(entry: Entry) -> float:
    """When the entry was written, or never if erasing it would hide nothing about anyone."""
    if entry["layer"] == "vitality" or entry["kind"] in (VOUCHER, "start"):
        return _NEVER
    time = time_of(entry)
    return time.timestamp() if time and any(words_of(entry)) else _NEVER
