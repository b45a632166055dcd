"""Model files: fetched from the hub once, converted once, and shared by all homes."""

import errno
import logging
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import huggingface_hub as hub
from filelock import FileLock
from huggingface_hub import constants, errors
from platformdirs import user_cache_path

from assistant.messages import Problem

Progress = Callable[[str, int, int], None]  # what, bytes done, bytes in all (0 if unknown)

constants.HF_HUB_DISABLE_TELEMETRY = True
constants.HF_HUB_DISABLE_XET = True  # plain HTTP resumes from the last byte and yields to Ctrl-C
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # failures arrive as one Problem instead


def cache_dir() -> Path:
    """Where converted models live. The hub's own files stay in its cache, shared with other programs."""
    chosen = os.environ.get("PIPEUP_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("pipeup", appauthor=False)


def fetch(repo: str, files: Sequence[str], progress: Progress) -> Path:
    """The folder that holds these files of a hub repository. With all of them cached it uses no network."""
    with _explained(repo):
        revision = None
        if all(isinstance(hub.try_to_load_from_cache(repo, name), str) for name in files):
            return _folder(str(hub.try_to_load_from_cache(repo, files[0])), files[0])
        for name in files:
            bar: Any = _bar(f"{repo.rpartition('/')[2]}: {Path(name).name}", progress)
            folder = _folder(hub.hf_hub_download(repo, name, revision=revision, tqdm_class=bar), name)
            revision = folder.name  # the rest come from the same commit, and so land in the same folder
        return folder


def list_files(repo: str) -> list[str]:
    """The names in a hub repository. This always uses the network."""
    with _explained(repo):
        return hub.list_repo_files(repo)


def once(name: str, build: Callable[[Path], None]) -> Path:
    """A file or folder in the cache. If it is missing, `build` creates it at the path it is given."""
    path = cache_dir() / name
    if path.exists():
        return path
    partial = path.with_name(f"partial-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                _remove(partial)  # left by a run that was killed
                try:
                    build(partial)
                    partial.replace(path)
                finally:
                    _remove(partial)
    except OSError as error:
        raise Problem(
            f"Could not prepare {path} ({error.strerror or error}). "
            "Free some space, or set PIPEUP_CACHE to a folder you can write to."
        ) from error
    return path


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _folder(downloaded: str, name: str) -> Path:
    return Path(downloaded).parents[name.count("/")]


def _bar(what: str, progress: Progress) -> type:
    """The part of tqdm that the hub's client uses, reporting to `progress` and drawing nothing."""

    class Bar:
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.done, self.total = initial, total or 0

        def __enter__(self) -> Self:
            self.update(0)
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def update(self, count: float) -> None:
            self.done += int(count)
            progress(what, self.done, self.total)

    return Bar


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise Problem(f"Could not download {repo}: {_cause(error)}") from error


def _cause(error: BaseException) -> str:
    if isinstance(error, errors.HFValidationError):
        return "that is not a repository's name. Give it as owner/name."
    status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return f"the hub answered {status}. Check the name; a gated model also needs HF_TOKEN."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"{error.strerror}. Free some space, or set HF_HOME to a folder you can write to."
    return "the hub could not be reached. Check the connection and start again; the download resumes."
