"""The embedded runner's reading of the prompt's prefix, saved to disk. Reading it afresh takes minutes.

Only the prefix is ever saved, and it holds nothing of the user's.
"""

import hashlib
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import httpx2

from assistant.models.downloads import cache_dir
from assistant.models.request import ChatMessage
from assistant.models.servers import CONVERSATION_SLOT, Runner, connect

_READING_SECONDS = 1800.0  # a busy two-core computer needs several minutes
_WORTH_SAVING = 16  # tokens that the saved reading lacked
_FORM = 2  # raised whenever serve.py changes how a reading is held
_SHORTEST = 2000  # characters: a shorter prefix is read in seconds, and must not displace a long one's file


class Prefixes:
    """There is one file for each model. A prefix that differs only near its end reuses most of it."""

    def __init__(self, weights: Path) -> None:
        self.folder = cache_dir() / "prefixes"
        with suppress(OSError):  # it is then read afresh at each start
            self.folder.mkdir(parents=True, exist_ok=True)
        stamp = (
            str(weights),
            weights.stat().st_size,
            weights.stat().st_mtime_ns,
            version("xllamacpp"),
            _FORM,
        )
        self._name = f"{hashlib.sha256(repr(stamp).encode()).hexdigest()[:16]}.bin"
        self._primed: int | None = None  # the process that has it
        self._lock = threading.Lock()

    def prime(self, runner: Runner, process: int | None, prefix: Sequence[ChatMessage]) -> None:
        """Once for each process. If it fails, the call that follows finds out why."""
        base, headers = runner.url.removesuffix("/v1"), {"Authorization": f"Bearer {runner.key}"}
        with self._lock, suppress(httpx2.HTTPError, OSError, KeyError, ValueError):
            if process == self._primed or len(str(prefix)) < _SHORTEST:
                return
            with connect(runner.url, headers=headers, timeout=_READING_SECONDS) as client:

                def slot(action: str, file: str) -> httpx2.Response:
                    url = f"{base}/slots/{CONVERSATION_SLOT}"
                    return client.post(url, params={"action": action}, json={"filename": file})

                slot("restore", self._name)  # a missing or damaged file is refused, and then replaced
                body = {
                    "messages": [*prefix, {"role": "user", "content": "."}],
                    "max_tokens": 1,
                    "id_slot": CONVERSATION_SLOT,
                }
                read = client.post(f"{runner.url}/chat/completions", json=body).raise_for_status()
                self._primed = process
                if read.json()["timings"]["prompt_n"] > _WORTH_SAVING:
                    partial = f"partial-{os.getpid()}-{self._name}"  # another Pipeup may be reading the file
                    try:
                        slot("save", partial).raise_for_status()
                        (self.folder / partial).replace(self.folder / self._name)
                    finally:
                        (self.folder / partial).unlink(missing_ok=True)
