"""The two passes of a redaction: choose and vouch for entries, then copy the record without their content.

The vouchers are written first, so no crash leaves a tombstone that nothing vouches for.
"""

import os
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import BinaryIO

from assistant.record.entry import VOUCHER, Entry, from_line, intact, is_tombstone, seal, to_line, tombstone
from assistant.record.reading import BLOCK, lines

_BATCH = 200  # tombstones to a voucher, which keeps its line near 15 kB
_ERASED = b"(a damaged line was erased here)\n"


def candidates(file: BinaryIO, heartbeats: bool = True) -> Iterator[tuple[int, Entry]]:
    """Entries with content to erase, and their offsets. A damaged line may hold words too: it has seq 0."""
    offset = 0
    for line in lines(file):
        if heartbeats or not _is_heartbeat(line):
            entry = from_line(line) or _damaged(line)
            if line != _ERASED and entry["kind"] != VOUCHER and not is_tombstone(entry):
                yield offset, entry
        offset += len(line)


def choose(
    file: BinaryIO, end: int, which: Callable[[Entry], bool], vouch: Callable[[dict[str, str]], int]
) -> list[tuple[int, int]]:
    """The offset of each chosen line, with the seq of its voucher."""
    # An altered entry gets no seal: forgetting it must not hide that it was altered.
    found = (
        (offset, entry["seq"], seal(entry) if intact(entry) else None)
        for offset, entry in takewhile(lambda each: each[0] < end, candidates(file))
        if which(entry)
    )
    chosen: list[tuple[int, int]] = []
    while batch := list(islice(found, _BATCH)):
        voucher = vouch({str(seq): sealed for _, seq, sealed in batch if sealed})
        chosen += [(offset, voucher) for offset, _, _ in batch]
    return chosen


def rewrite(old: BinaryIO, new: BinaryIO, chosen: list[tuple[int, int]], end: int) -> None:
    """Copies from the old file's position up to `end`, with tombstones for the chosen lines, and syncs."""

    def copy_to(offset: int) -> None:
        while block := old.read(max(0, min(BLOCK, offset - old.tell()))):
            new.write(block)

    for offset, voucher in chosen:
        copy_to(offset)
        entry = from_line(next(lines(old)))
        new.write(to_line(tombstone(entry, voucher)) if entry and seal(entry) else _ERASED)
    copy_to(end)
    new.flush()
    os.fsync(new.fileno())


def _is_heartbeat(line: bytes) -> bool:
    """Told without parsing, since most lines are. Two lines that damage has joined are not taken for one."""
    return line.startswith(b'{"content":{"level":') and line.count(b"{") == 2 and b'"heartbeat"' in line


def _damaged(line: bytes) -> Entry:
    content = {"text": line.decode(errors="replace")}
    return Entry(
        seq=0, momentId="", t="", state="", mode="", layer="", kind="damaged", content=content,
        prevHash="", hash="",
    )  # fmt: skip
