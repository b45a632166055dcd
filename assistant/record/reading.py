"""Reads a record forwards, backwards or by number. It takes no lock, so it works beside the writer."""

import io
import os
import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice, takewhile
from pathlib import Path
from typing import BinaryIO

from assistant.record.entry import LONGEST_LINE, Entry, from_line
from assistant.record.files import RECORD, explained

BLOCK = 1 << 16  # bytes read at a time
_VITALITY = b',"layer":"vitality","mode":'  # cannot occur inside a string, where quotes are escaped
_KIND = b',"kind":"'
_HEARTBEAT = _KIND + b'heartbeat"' + _VITALITY
_LATEST_ENTRIES, _LATEST_CHARACTERS = 5_000, 8_000_000  # days of talk, and a bound on a reader's memory
_LATEST_BYTES = 48_000_000  # a year of heartbeats, or a week of an older release's


@dataclass(frozen=True)
class Stretch:
    """One entry, or a run of heartbeats."""

    first: Entry
    last: Entry
    count: int


@contextmanager
def opened(folder: Path) -> Iterator[BinaryIO]:
    """A life with no record yet reads as empty."""
    path = folder / RECORD
    with explained(f"read {path}"), path.open("rb") if path.exists() else io.BytesIO() as file:
        yield file


def lines(file: BinaryIO) -> Iterator[bytes]:
    """From the file's position. An oversized line comes in parts, and an unfinished one ends it."""
    for line in iter(partial(file.readline, LONGEST_LINE + 1), b""):
        unfinished = is_unfinished(line)
        yield line
        if unfinished:  # reading on would give the rest of it, once written, as a line of its own
            return


def is_unfinished(line: bytes) -> bool:
    return not line.endswith(b"\n") and len(line) <= LONGEST_LINE


def lines_backwards(file: BinaryIO, end: int | None = None) -> Iterator[bytes]:
    """Without their line ends. The first is whatever follows the last line end, so normally empty."""
    position, rest = file.seek(0, os.SEEK_END) if end is None else end, b""
    while position:
        size = min(BLOCK, position)
        position = file.seek(position - size)
        rest, *whole = (file.read(size) + rest[: LONGEST_LINE + 1]).split(b"\n")
        yield from reversed(whole)
    yield rest


def seek(file: BinaryIO, seq: int) -> Entry | None:
    """The first entry numbered `seq` or later, by bisection. The file is left just after it."""

    def first_from(offset: int) -> Entry | None:
        file.seek(max(offset - 1, 0))
        if offset:
            file.readline(LONGEST_LINE)
        return next(filter(None, map(from_line, lines(file))), None)

    def reached(offset: int) -> bool:
        entry = first_from(offset)
        return entry is None or entry["seq"] >= seq

    return first_from(bisect_left(range(file.seek(0, os.SEEK_END)), True, key=reached))


def entries(folder: Path, start: int = 1) -> Iterator[Entry]:
    """In order, from entry `start`. Damaged lines are passed over: naming them is `verify`'s job."""
    with opened(folder) as file:
        if start > 1 and (first := seek(file, start)):
            yield first
        yield from filter(None, map(from_line, lines(file)))


def of_kinds(folder: Path, kinds: Collection[str], start: int = 1) -> Iterator[Entry]:
    """In order, from entry `start`. No other line is parsed, so a million heartbeats take under a second."""
    wanted = {kind.encode() for kind in kinds}
    with opened(folder) as file:
        if start > 1 and (first := seek(file, start)) and first["kind"] in kinds:
            yield first
        for line in lines(file):
            at = line.rfind(_KIND) + len(_KIND)  # the last is the entry's own, since its content comes first
            if line[at : line.find(b'"', at)] in wanted and (entry := from_line(line)):
                yield entry


def find(folder: Path, key: int | str) -> Entry | None:
    """The entry with this seq, or the first entry of this moment."""
    if isinstance(key, str) and not re.fullmatch(r"m[0-9]{1,16}", key):
        return None
    with opened(folder) as file:
        entry = seek(file, key if isinstance(key, int) else int(key[1:]))
    return entry if entry and key in (entry["seq"], entry["momentId"]) else None


def tail(folder: Path, limit: int | Callable[[Entry], bool], *, vitality: bool = True) -> Iterator[Entry]:
    """Newest first, for `limit` bytes or while `limit` holds.

    Without `vitality`, heartbeats are neither parsed nor counted, so a week of rest does not hide the talk.
    """
    size = 0
    with opened(folder) as file:
        for line in lines_backwards(file):
            if not line or (not vitality and _VITALITY in line):
                continue
            size += len(line) + 1
            if isinstance(limit, int) and size > limit:
                return
            if entry := from_line(line):
                if callable(limit) and not limit(entry):
                    return
                yield entry


def stretches(folder: Path, limit: int, before: int | None = None) -> Iterator[Stretch]:
    """Newest first, for `limit` bytes, from the end or from just before an entry.

    Only the ends of a run of heartbeats are parsed, so a week of rest takes a moment.
    """

    def within(line: bytes) -> bool:
        nonlocal limit
        limit -= len(line)
        return limit + len(line) > 0

    with opened(folder) as file:
        found = before and seek(file, before)
        back = islice(lines_backwards(file, file.tell()), 2, None) if found else lines_backwards(file)
        for beating, run in groupby(takewhile(within, back), lambda line: _HEARTBEAT in line):
            yield from (_heartbeats if beating else _singly)(run)


def _singly(run: Iterator[bytes]) -> Iterator[Stretch]:
    return (Stretch(entry, entry, 1) for entry in map(from_line, run) if entry)


def _heartbeats(run: Iterator[bytes]) -> Iterator[Stretch]:
    newest = next(run)
    count, oldest = next(iter(deque(enumerate(run, 2), maxlen=1)), (1, newest))
    if (first := from_line(oldest)) and (last := from_line(newest)):
        yield Stretch(first, last, count)


def latest(folder: Path) -> list[Stretch]:
    """The recent past, oldest first."""
    found, size = [], 0
    for stretch in islice(stretches(folder, _LATEST_BYTES), _LATEST_ENTRIES):
        found.append(stretch)
        if (size := size + len(str(stretch.last["content"]))) > _LATEST_CHARACTERS:
            break
    return found[::-1]
