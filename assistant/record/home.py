"""A home holds one life, keeps the earlier ones, and has one writer at a time."""

import json
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from assistant.messages import Problem
from assistant.record.files import COPY, HEAD, LIFE, RECORD, RETENTION, explained, save, sync_folder

VERSION = 1  # of everything in a life's folder but the memory, which has its own
_LOCK = "life.lock"
_LIVES = "lives"
_MOVING = ".moving"  # ends the name of a kept life's folder until all its files are in


class InUse(Problem):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Another Pipeup is already running in {path}. Stop it, or use another --home.")
        self.path = path


@dataclass(frozen=True)
class Life:
    id: str
    born: str  # ISO 8601, with the offset
    version: int = VERSION


def check(path: Path) -> Life | None:
    """For readers: the life in this folder, if there is one. It takes no lock and creates nothing."""
    with explained(f"read {path / LIFE}"):
        try:
            fields = json.loads((path / LIFE).read_bytes())
            if fields["version"] > VERSION:
                raise Problem(
                    f"{path} was written by a newer version of Pipeup. Upgrade, or use another --home."
                )
            if not re.fullmatch(r"[\w-]+", fields["id"]):  # it becomes a folder's name
                raise ValueError
            return Life(fields["id"], fields["born"], fields["version"])
        except FileNotFoundError:
            return None
        except (ValueError, LookupError, TypeError):
            raise Problem(
                f"{path / LIFE} is damaged. Restore it, or delete it to have a new one made."
            ) from None


def lives(path: Path) -> list[Path]:
    """The folders of the current life and of the kept ones."""
    folders = [path, *sorted((path / _LIVES).glob("*"))]
    return [folder for folder in folders if folder.is_dir() and (check(folder) or _files(folder))]


class Home:
    """The writer's hold on a home, for the length of a `with`."""

    life: Life

    def __init__(self, path: Path, wall: Callable[[], datetime] = datetime.now) -> None:
        self.path, self._wall = path, wall

    def __enter__(self) -> Self:
        check(self.path)  # before anything is touched
        with explained(f"open the home {self.path}"):
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = FileLock(self.path / _LOCK, mode=0o600, thread_local=False)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise InUse(self.path) from None
            try:
                self._make_private()
                self._settle()
            except BaseException:
                self._lock.release()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def fresh(self) -> None:
        """Keeps this life in lives/ and begins another. Call it before opening the record or the memory."""
        if _files(self.path) == [self.path / LIFE]:
            return  # nothing has happened to this one yet
        with explained(f"keep the old life in {self.path / _LIVES}"):
            (self.path / _LIVES).mkdir(0o700, exist_ok=True)
            (self.path / _LIVES / f"{self.life.id}{_MOVING}").mkdir(0o700)
            sync_folder(self.path / _LIVES)
            self._settle()

    def _settle(self) -> None:
        """Finishes any move, even one that a crash cut short, and sees that there is a life."""
        for moving in list((self.path / _LIVES).glob(f"*{_MOVING}")):
            for file in _files(self.path):
                file.replace(moving / file.name)
            sync_folder(moving)
            sync_folder(self.path)
            # A life that was copied back and lived on is kept beside its earlier self.
            names = (moving.with_name(f"{moving.stem}-{n}" if n > 1 else moving.stem) for n in count(1))
            moving.rename(next(name for name in names if not name.exists()))
            sync_folder(moving.parent)
        if not (life := check(self.path)):
            now = self._wall()
            life = Life(
                secrets.token_hex(8), (now if now.tzinfo else now.astimezone()).isoformat("T", "seconds")
            )
            save(self.path / LIFE, json.dumps(asdict(life)).encode() + b"\n")
        self.life = life

    def _make_private(self) -> None:
        """A restored backup may have looser modes. A folder shared with other files keeps its own."""
        ours = {*_files(self.path), *(self.path / name for name in (_LOCK, _LIVES, "config.toml"))}
        if ours >= set(self.path.iterdir()):
            ours.add(self.path)
        for path in ours:
            if path.exists() and not path.is_symlink() and (mode := path.stat().st_mode) & 0o077:
                with suppress(PermissionError):  # another owner's, or a file system without modes
                    path.chmod(mode & 0o700)


def _files(folder: Path) -> list[Path]:
    named = [folder / name for name in (LIFE, RECORD, HEAD, COPY, RETENTION)]
    return [path for path in named if path.exists()] + sorted(folder.glob("memory.sqlite*"))
