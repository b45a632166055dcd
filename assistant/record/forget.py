"""Chooses what `Record.redact` erases: entries that hold some words, or that are past their time."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from assistant.messages import Problem
from assistant.record.entry import VOUCHER, Entry, storable, time_of
from assistant.record.files import RETENTION, explained, save
from assistant.record.reading import entries, opened
from assistant.record.record import Record
from assistant.record.redaction import candidates

# Nobody can tell these apart by looking: curly quotes, and marks with no width.
_ALIKE = str.maketrans("‘’“”", "''\"\"", "\u00ad\u200b\u2060\ufeff")
_NEVER = 1e18  # seconds since 1970, later than any entry


def normalised(text: str) -> str:
    """The form in which text is compared."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", storable(text).translate(_ALIKE)).casefold()
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def matches(folder: Path, text: str) -> Iterator[Entry]:
    """The entries that hold the text, alone or together with the next pieces of one spoken line."""
    if not (wanted := normalised(text)):
        raise Problem("There is nothing to look for. Give the words to forget.")
    return _matches(folder, wanted)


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


def _matches(folder: Path, wanted: str) -> Iterator[Entry]:
    pieces: list[tuple[Entry, str]] = []  # the end of the line being spoken, as far back as could matter
    given = 0  # pieces up to this seq have been given already
    with opened(folder) as file:
        for _, entry in candidates(file):
            text = entry["content"].get("text")
            if entry["kind"] != "say" or not isinstance(text, str):
                if _holds(entry, wanted):
                    yield entry
                continue
            if pieces and pieces[-1][0]["momentId"] != entry["momentId"]:
                pieces, given = [], 0
            while sum(len(words) for _, words in pieces[1:]) >= len(wanted):
                del pieces[0]
            pieces.append((entry, normalised(text)))
            spanned = _spanned([words for _, words in pieces], wanted) or _holds(entry, wanted)
            if spanned:
                yield from (piece for piece, _ in pieces[-spanned:] if piece["seq"] > given)
                given = entry["seq"]


def _spanned(pieces: list[str], wanted: str) -> int:
    """The most pieces that one occurrence covers, among those that end in the last piece."""
    for count in range(len(pieces), 1, -1):
        for gap in (" ", ""):  # some scripts put no space between sentences
            joined = gap.join(pieces[-count:])
            start = joined.find(wanted, max(0, len(joined) - len(pieces[-1]) - len(wanted) + 1))
            if 0 <= start < len(pieces[-count]):
                return count
    return 0


def _holds(entry: Entry, wanted: str) -> bool:
    return any(wanted in normalised(text) for text in _strings(entry["content"], but=("salt",)))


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
