"""One pass over the record, for its integrity and its single life. A long record is sampled."""

import os
import random
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO

from assistant.lab.index.measures import EXAMINATION, Tally
from assistant.record import head, home
from assistant.record.entry import Entry, from_line, intact, is_tombstone, seal
from assistant.record.head import Mark
from assistant.record.reading import BLOCK, is_unfinished, lines, opened
from assistant.record.verify import vouched

_SAMPLE = 2_000_000  # bytes checked at the end, and as many again from the rest: a second or two of hashing
_ALWAYS = b'"kind":"start"', f'"kind":"{EXAMINATION}"'.encode()


class Survey:
    def __init__(self, folder: Path) -> None:
        self.integrity, self.single_life = Tally(), Tally()
        self.examination: Entry | None = None  # the latest
        self.sampled = False
        life = home.check(folder)
        self._id = life.id if life else None
        self._single: bool | None = None  # whether the run being read has been, so far
        self._last: Mark | None = Mark()  # None after a line that was not read, or was not sound
        self._reached = 0
        self._head = head.read(folder)  # first: a running writer can then only be ahead of it
        with opened(folder) as file:
            self._seals = lru_cache(32)(partial(vouched, file))
            for line in self._chosen(file):
                self._check(from_line(line))
        self._end_run()
        if self._head and self._last and self._last.seq < self._head.seq:
            self.integrity.add("entries", False, self._head.seq - self._last.seq)
        elif self._reached and not (self._head or head.read(folder)):
            self.integrity.add("head files", False)

    def _chosen(self, file: BinaryIO) -> Iterator[bytes]:
        """The newest lines, evenly spread blocks of the others, and every start and examination."""
        older = file.seek(0, os.SEEK_END) - _SAMPLE
        every = max(1, -(-older // _SAMPLE))
        turn, offset = random.randrange(every), file.seek(0)  # each survey takes other blocks
        self.sampled = every > 1
        for line in lines(file):
            if offset >= older or offset // BLOCK % every == turn or _ALWAYS[0] in line or _ALWAYS[1] in line:
                if line.strip(b"\r\n") and (not is_unfinished(line) or from_line(line)):
                    yield line
            else:
                self._last = None
            offset += len(line)

    def _check(self, entry: Entry | None) -> None:
        last, self._last = self._last, None
        if not entry or not self._is_sound(entry):
            self.integrity.add("entries", False)
            return
        seq, self._last = entry["seq"], Mark(entry["seq"], entry["hash"])
        if last and seq > last.seq + 1:
            self.integrity.add("entries", False, seq - last.seq - 1)  # those that are missing
            last = None
        follows = last in (None, (seq - 1, entry["prevHash"]))
        rewritten = self._head and seq == self._head.seq and entry["hash"] != self._head.hash
        self.integrity.add("entries", follows and not rewritten)
        if entry["kind"] == "start":
            self._end_run()
            self._single = is_tombstone(entry) or entry["content"].get("life") == self._id
        elif entry["kind"] == EXAMINATION and not is_tombstone(entry):
            self.examination = entry
        if seq <= self._reached and self._single:  # a second writer uses the same numbers again
            self._single = False
        self._reached = seq

    def _is_sound(self, entry: Entry) -> bool:
        if not is_tombstone(entry):
            return intact(entry)
        seals = self._seals(entry["content"]["redactedBy"]) or {}
        return bool(seals.get(str(entry["seq"]), "") == seal(entry))

    def _end_run(self) -> None:
        if self._single is not None:
            self.single_life.add("starts", self._single)
