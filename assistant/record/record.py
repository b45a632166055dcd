"""The witness: the one writer of a life's record. Nothing that it records can change what it does."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Self

from assistant.messages import Problem
from assistant.record import head, reading, redaction
from assistant.record.entry import (
    LAYERS,
    LONGEST_LINE,
    MODES,
    TORN,
    VOUCHER,
    Entry,
    compose,
    from_line,
    to_line,
)
from assistant.record.files import COPY, RECORD, explained, private, put_in_place, sync_folder
from assistant.record.head import Mark


class Record:
    """Open it only while holding the `Home`. Any thread may use it."""

    def __init__(self, folder: Path, wall: Callable[[], datetime]) -> None:
        self.folder, self._path, self._wall = folder, folder / RECORD, wall
        self.notices: list[str] = []
        self._lock, self._redacting = threading.RLock(), threading.Lock()
        self._written = self._synced = Mark()
        self._state, self._mode = "awake", MODES[0]  # the latest, for the witness's own entries
        self._undo: int | None = None  # the size to go back to, while a write is unfinished
        self._closed = False
        with explained(f"open {self._path}"):
            (folder / COPY).unlink(missing_ok=True)
            self._resume()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def append(
        self,
        layer: str,
        kind: str,
        content: Mapping[str, Any],
        *,
        state: str,
        mode: str,
        moment: str | None = None,
        durable: bool = False,
    ) -> Entry:
        """Outlasts a kill, and with `durable` a power cut. `moment` is an earlier entry's momentId."""
        if layer not in LAYERS or mode not in MODES or kind in (VOUCHER, TORN):
            raise ValueError(f"The record takes no {layer}/{kind} entry in mode {mode}.")
        with self._lock:
            self._state, self._mode = state, mode
            return self._append(layer, kind, content, moment, durable)

    @property
    def last(self) -> int:
        """The seq of the newest entry."""
        return self._written.seq

    def find(self, key: int | str) -> Entry | None:
        return reading.find(self.folder, key)

    def tail(self, limit: int | Callable[[Entry], bool], *, vitality: bool = True) -> Iterator[Entry]:
        return reading.tail(self.folder, limit, vitality=vitality)

    def redact(self, which: Callable[[Entry], bool]) -> int:
        """Erases the content of the chosen entries, among those written before the call, and counts them.

        Appends wait only while the last few lines are copied and the copy takes the record's place.
        """
        copy = self.folder / COPY
        with self._redacting, explained(f"rewrite {self._path}"):
            with self._path.open("rb") as old:
                chosen = redaction.choose(old, self._size(), which, self._vouch)
            if not chosen:
                return 0
            try:
                with self._path.open("rb") as old, open(copy, "wb", opener=private) as new:
                    redaction.rewrite(old, new, chosen, self._size())
                    copied = old.tell()
                # Freeing a large file is slow, so it is held open past the lock. Windows forbids that.
                with nullcontext() if sys.platform == "win32" else self._path.open("rb"), self._lock:
                    with self._path.open("rb") as old, copy.open("ab") as new:
                        old.seek(copied)
                        redaction.rewrite(old, new, [], self._size())
                    put_in_place(copy, self._path)
                    sync_folder(self.folder)
            finally:
                copy.unlink(missing_ok=True)
        return len(chosen)

    def close(self) -> None:
        with self._lock, suppress(OSError, Problem):
            try:
                with self._file() as file:
                    os.fsync(file.fileno())
                head.write(self.folder, self._written, self._written)
            finally:
                self._closed = True

    def _append(
        self, layer: str, kind: str, content: Mapping[str, Any], moment: str | None, durable: bool
    ) -> Entry:
        entry = compose(self._written, self._wall(), layer, kind, content, self._state, self._mode, moment)
        line = to_line(entry)
        if len(line) >= LONGEST_LINE:
            raise Problem(f"That is too long to record: the limit is {LONGEST_LINE:,} bytes. Split it up.")
        mark = Mark(entry["seq"], entry["hash"])
        with explained(f"write to {self._path}"), self._file() as file:
            self._undo = file.seek(0, os.SEEK_END)
            try:
                while line:  # a disk that is filling up takes only part
                    line = line[file.write(line) :]
                if durable:
                    os.fsync(file.fileno())
                    self._synced = mark
                self._written, self._undo = mark, None
            finally:
                self._take_back(file)
        with suppress(OSError):  # the entry is stored, and a head that lags raises no alarm
            head.write(self.folder, self._written, self._synced)
        return entry

    def _file(self) -> BinaryIO:
        """Opened for each use, because a redaction or an editor puts another file in its place."""
        if self._closed:
            raise Problem("The record is closed, because Pipeup is stopping. Start it and try again.")
        file = open(self._path, "ab", buffering=0, opener=private)  # noqa: SIM115
        self._take_back(file)
        return file

    def _take_back(self, file: BinaryIO) -> None:
        if self._undo is not None:
            file.truncate(self._undo)
            self._undo = None

    def _size(self) -> int:
        with self._lock, self._file() as file:
            return file.seek(0, os.SEEK_END)

    def _vouch(self, seals: dict[str, str]) -> int:
        with self._lock:
            return self._append("memory", VOUCHER, {"tombstones": seals}, None, False)["seq"]

    def _resume(self) -> None:
        """Finds where to go on from, reading only the record's end."""
        saved = head.read(self.folder)
        with reading.opened(self.folder) as file:
            torn = next(reading.lines_backwards(file))
            last = next(filter(None, map(from_line, reading.lines_backwards(file))), None)
        unended = bool(torn) and (len(torn) > LONGEST_LINE or from_line(torn) is not None)
        torn = b"" if unended else torn
        found = Mark(last["seq"], last["hash"]) if last else Mark()
        if last:
            self._state, self._mode = last["state"], last["mode"]

        self._written = found
        if saved is None and last:
            self.notices.append("The record's head file was missing or damaged, so a new one was made.")
        elif (
            saved and saved != found and saved.seq >= found.seq and not (torn and saved.seq == found.seq + 1)
        ):
            self._written = saved  # going on from the head keeps the break in the chain for good
            fault = "is shorter than it was" if saved.seq > found.seq else "has a changed last entry"
            self.notices.append(f"The record {fault}: it had reached entry {saved.seq}. Run pipeup verify.")

        with self._file() as file:
            os.fsync(file.fileno())
            self._synced = self._written
            if saved is None:
                head.write(self.folder, self._written, self._synced, durable=True)
            elif saved != self._written:
                head.write(self.folder, self._written, self._synced)
            if unended:
                file.write(b"\n")
            elif torn:
                file.truncate(file.seek(0, os.SEEK_END) - len(torn))
        if torn:
            self.notices.append("The record's last line was torn, probably by a crash, and was dropped.")
            self._append("world", TORN, {"bytes": len(torn)}, None, True)
