"""Reads a record forwards, backwards or by number. It takes no lock, so it works beside the writer."""

import io
import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from assistant.witness.entry import LONGEST_LINE, Entry, from_line
from assistant.witness.files import RECORD, explained

BLOCK = 1 << 16  # bytes read at a time
_VITALITY = b',"layer":"vitality","mode":'  # cannot occur inside a string, where quotes are escaped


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


def lines_backwards(file: BinaryIO) -> Iterator[bytes]:
    """Without their line ends. The first is whatever follows the last line end, so normally empty."""
    position, rest = file.seek(0, os.SEEK_END), b""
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
