"""Where the record ended, kept beside it: a chain alone cannot show that its end was cut off."""

import json
from pathlib import Path
from typing import NamedTuple

import psutil

from assistant.record.entry import NO_HASH
from assistant.record.files import HEAD, save

_SIZE = 256  # bytes: within one sector, so that overwriting it is all or nothing and needs no new space
_BOOTED = round(psutil.boot_time())
_SAME_BOOT = 5  # seconds by which two readings of one boot time may differ


class Mark(NamedTuple):
    seq: int = 0
    hash: str = NO_HASH


def write(folder: Path, written: Mark, synced: Mark, *, durable: bool = False) -> None:
    data = json.dumps({"written": written, "synced": synced, "boot": _BOOTED}).encode().ljust(_SIZE)
    if durable:
        save(folder / HEAD, data)
    else:
        with (folder / HEAD).open("r+b") as file:
            file.write(data)


def read(folder: Path) -> Mark | None:
    """The last entry that the record must hold, or None if the head is missing or damaged."""
    try:
        data, again = None, (folder / HEAD).read_bytes()
        while data != again:  # a read can overlap a write
            data, again = again, (folder / HEAD).read_bytes()
        head = json.loads(again)
        # A kill loses nothing that was written. A power cut may lose all that was not synced.
        seq, hashed = head["written" if abs(head["boot"] - _BOOTED) <= _SAME_BOOT else "synced"]
        return Mark(int(seq), str(hashed))
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None
