"""Text files in the one folder that the user chose."""

import os
import shutil
import threading
import uuid
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pathvalidate import is_valid_filename

from assistant.messages import Problem
from assistant.work.abilities import Ability, decode, texts
from assistant.work.steps import Fields, Tool

_MOST_BYTES = 1_000_000  # far more than a model can read
_MOST_LISTED = 200


class Folder:
    def __init__(self, root: Path, home: Path | None) -> None:
        self._root, self._home = Path(os.path.realpath(root.expanduser())), home
        self._writing = threading.Lock()
        if not os.path.isdir(self._root):  # noqa: PTH112 (Path.is_dir may raise)
            raise Problem(f"{root} is not a folder. Make it, or give --folder another.")
        if self._is_home(self._root):
            raise Problem("--folder cannot be the home, which holds the life and the settings. Give another.")

    def abilities(self) -> list[Ability]:
        listing = Tool("list_files", "Lists the files in the user's folder.", texts(), harmless=True)
        read = Tool("read_file", "Reads a text file in the user's folder.", texts("path"), harmless=True)
        both = texts("path", "text")
        write = Tool(
            "write_file", "Saves text as a file in the user's folder.", both, "nothing", outside=False
        )
        append = Tool(
            "append_file", "Adds a line to a file in the user's folder.", both, "nothing", outside=False
        )
        return [
            Ability(listing, lambda *_: self._list()),
            Ability(read, lambda given, _: _read(self._inside(given["path"]))[0]),
            Ability(write, self._write, self._overwrites),
            Ability(append, self._append),
        ]

    def _inside(self, given: str) -> Path:
        """The real path. Names are judged before the disk is asked: a UNC path would reach the network."""
        path = Path(given.strip().replace("\\", "/"))
        for _ in ("as written", "with links followed"):
            path = self._root / path
            if not path.is_relative_to(self._root) or ".." in path.parts:
                raise Problem("That is outside the folder that I may use.")
            names = path.relative_to(self._root).parts
            # The rules of every system at once: no drives, streams, devices such as NUL, or trailing dots.
            if not names or not all(is_valid_filename(name) and name.isprintable() for name in names):
                raise Problem("That is not a name that a file can have.")
            if any(name.startswith(".") for name in names):
                raise Problem("I leave hidden files alone.")
            path = Path(os.path.realpath(path))
        if any(self._is_home(each) for each in (path, *path.parents) if each.is_relative_to(self._root)):
            raise Problem("That is in my own home, which my tools may not touch.")
        if os.path.lexists(path) and not path.is_file():
            raise Problem("That is not an ordinary file.")
        return path

    def _is_home(self, path: Path) -> bool:
        return bool(self._home and self._home.exists() and path.exists() and path.samefile(self._home))

    def _list(self) -> str:
        names = list(islice(self._walk(), _MOST_LISTED + 1))
        return "\n".join(names[:_MOST_LISTED] + ["(and more)"] * (len(names) > _MOST_LISTED))

    def _walk(self) -> Iterator[str]:
        for parent, folders, files in os.walk(self._root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(files):
                relative = Path(parent, name).relative_to(self._root).as_posix()
                try:
                    self._inside(relative)
                except (Problem, OSError):
                    continue
                yield relative

    def _overwrites(self, given: Fields) -> str | None:
        path = self._inside(given["path"])
        return f"Overwrite {path} with this text?\n{given['text']}" if path.exists() else None

    def _write(self, given: Fields, agreed: bool) -> str:
        with self._writing:
            path = self._inside(given["path"])
            _save(path, given["text"].encode(errors="replace"), overwrite=agreed)
        return f"Saved {path.name}."

    def _append(self, given: Fields, _: bool) -> str:
        with self._writing:
            path = self._inside(given["path"])
            old, encoding = _read(path) if (there := path.exists()) else ("", "utf_8")
            data = path.read_bytes() if there else b""
            lines = [""] * (old[-1:] not in ("", "\n")) + given["text"].splitlines() + [""]
            ending = "\r\n" if b"\r" in data and "\r\n".encode(encoding) in data else "\n"
            try:
                _save(path, data + ending.join(lines).encode(encoding), overwrite=there)
            except UnicodeEncodeError:
                raise Problem("That file's encoding cannot hold this text. Save it as UTF-8.") from None
        return f"Added to {path.name}."


def _read(path: Path) -> tuple[str, str]:
    """The text, and the encoding in which to continue it."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except FileNotFoundError:
        raise Problem("There is no such file in the folder.") from None
    if len(data) > _MOST_BYTES:
        raise Problem("That file is over a megabyte, which is too large for me.")
    text, encoding = decode(data)
    if encoding in ("utf_16", "utf_32"):  # which would write a second byte order mark
        encoding += "_le" if data.startswith(b"\xff") else "_be"
    return text, encoding


def _save(path: Path, data: bytes, overwrite: bool) -> None:
    """After a crash the file is either as it was, or whole."""
    if len(data) > _MOST_BYTES:
        raise Problem("That would be over a megabyte, which is too much for me to save.")
    if path.exists() and not os.access(path, os.W_OK):
        raise Problem("That file is read-only, so I left it alone.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        path.touch(exist_ok=overwrite)  # claims the name, or fails if a file has appeared there
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
