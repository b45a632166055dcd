"""The names of a life's files, and how to write them privately and safely."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from assistant.messages import Problem

LIFE = "life.json"
RECORD = "record.jsonl"
HEAD = "record.head"
COPY = "record.jsonl.tmp"  # exists only during a redaction
RETENTION = "record.retention"
_TRIES, _BETWEEN_TRIES = 60, 0.05  # seconds


def private(path: str, flags: int) -> int:
    """An `opener` whose new files only the user can read."""
    return os.open(path, flags, 0o600)


def save(path: Path, data: bytes) -> None:
    """After a crash the file is either as it was, or whole."""
    draft = path.with_name(f"{path.name}.tmp")
    with open(draft, "wb", opener=private) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    put_in_place(draft, path)
    sync_folder(path.parent)


def put_in_place(draft: Path, path: Path) -> None:
    """Windows refuses for as long as anything is reading the old file, so this waits for the reader."""
    for _ in range(_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(_BETWEEN_TRIES)
    draft.replace(path)


def sync_folder(folder: Path) -> None:
    """Makes new and changed names outlast a power cut. Windows cannot open a folder for this."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Turns the system's errors into a Problem."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise Problem(f"Could not {doing}: the disk is full. Free some space and try again.") from error
        raise Problem(
            f"Could not {doing}: {error.strerror or error}. Check the path and its permissions."
        ) from error
