"""What the embedded runner has read. One slot holds the conversation, and the other takes every other call.

The menu takes two cores minutes to read, and a short call's examples up to a minute, so those readings are
saved to disk. Only text that is the same for every user is ever saved.
"""

import hashlib
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx2

from assistant.models.cancel import Cancel
from assistant.models.downloads import cache_dir
from assistant.models.request import ChatMessage, Request
from assistant.models.servers import CONVERSATION_SLOT, OTHER_SLOT, Runner, connect
from assistant.models.wire import on_connecting

_READING_SECONDS = 1800.0  # a busy two-core computer needs several minutes for the menu
_WORTH_SAVING = 16  # tokens
_SHORTEST_MENU = 2000  # characters: a shorter prefix is read in seconds
_FORM = 2  # raised whenever serve.py changes how a reading is held
_MOST_BYTES = 1.5e9  # of saved readings; the default model needs about half of that
_STEP_SECONDS = 0.12  # that one step of reading should last, since a cancel waits for it
_LEAST_STEP, _MOST_STEP = 4, 512  # tokens; a CPU reads four almost as quickly as two


class Slots:
    def __init__(self, weights: Path) -> None:
        self.folder = cache_dir() / "prefixes"
        with suppress(OSError):  # everything is then read afresh at each start
            self.folder.mkdir(parents=True, exist_ok=True)
            _prune(self.folder)
        stat = weights.stat()
        self._stamp = str(weights), stat.st_size, stat.st_mtime_ns, version("xllamacpp"), _FORM
        self._lock = threading.Lock()
        self._process: int | None = None
        self._has_menu = False
        self._held: list[int] = []  # by the other slot
        self._step = _LEAST_STEP

    def prepare(self, runner: Runner, process: int | None, request: Request, cancel: Cancel) -> Request:
        """Gets a slot ready, and gives the request to make. If that fails, the request finds out why."""
        with self._lock, suppress(httpx2.HTTPError, OSError, KeyError, ValueError):
            if process != self._process:
                self._process, self._has_menu, self._held = process, False, []
            if not self._has_menu and len(str(request.prefix)) >= _SHORTEST_MENU:
                with _client(runner, Cancel()) as client:
                    self._read_menu(client, request.prefix)
            if request.apart and not self._file(request.prefix[0]).exists():
                # The conversation is quicker to read again than the menu.
                return replace(request, apart=False)
            if not request.in_conversation:
                with _client(runner, cancel) as client:
                    self._read_aside(client, request, cancel, runner.context)
        return request

    def _read_menu(self, client: httpx2.Client, prefix: Sequence[ChatMessage]) -> None:
        """Its file is named for its first message, so a prefix that differs only after that reuses most."""
        file, start = self._file(prefix[0]), _start(client, prefix)
        _restore(client, CONVERSATION_SLOT, file)
        read = _read(client, CONVERSATION_SLOT, start)
        self._has_menu = True
        if read > _WORTH_SAVING:
            _save(client, CONVERSATION_SLOT, file, len(start))

    def _read_aside(self, client: httpx2.Client, request: Request, cancel: Cancel, context: int) -> None:
        tokens = _tokens(client, request.messages)
        if len(tokens) >= context:
            return
        fixed = request.prefix or request.messages[: request.examples]
        start = _start(client, fixed) if fixed else []
        resumes = _shared(self._held, tokens) > len(start) + _WORTH_SAVING
        if len(start) > _WORTH_SAVING and not resumes:
            file = self._file(request.prefix[0] if request.prefix else start)
            if file.exists():
                self._held = start if _restore(client, OTHER_SLOT, file) else []
            saved = self._held == start and file.exists()
            if not (saved or request.prefix) and self._read_in_steps(client, start, cancel):
                _save(client, OTHER_SLOT, file, len(start))
        if self._read_in_steps(client, tokens[:-_LEAST_STEP], cancel):
            self._held = tokens

    def _read_in_steps(self, client: httpx2.Client, tokens: list[int], cancel: Cancel) -> bool:
        """Says whether it reached the end. Left to itself, the runner is two batches late for a hang-up."""
        done = _shared(self._held, tokens)
        while done < len(tokens) and not cancel.is_set():
            began, count = time.monotonic(), min(self._step, len(tokens) - done)
            done += count
            self._held = tokens[:done]
            _read(client, OTHER_SLOT, self._held)
            fits = int(count * _STEP_SECONDS / max(time.monotonic() - began, 1e-3))
            self._step = min(max(fits - fits % _LEAST_STEP, _LEAST_STEP), _MOST_STEP)
        return not cancel.is_set()

    def _file(self, name: object) -> Path:
        return self.folder / f"{hashlib.sha256(repr((self._stamp, name)).encode()).hexdigest()[:16]}.bin"


@contextmanager
def _client(runner: Runner, cancel: Cancel) -> Iterator[httpx2.Client]:
    """A cancel hangs up, since the proxy may be keeping the slot busy, or may have emptied it."""
    with ExitStack() as exits:

        def watch(request: httpx2.Request) -> None:
            on_connecting(request, lambda connection: exits.enter_context(cancel.hanging_up(connection)))

        client = connect(
            runner.url,
            base_url=runner.url.removesuffix("/v1"),
            headers={"Authorization": f"Bearer {runner.key}"},
            timeout=_READING_SECONDS,
            event_hooks={"request": [watch]},
        )
        yield exits.enter_context(client)


def _restore(client: httpx2.Client, slot: int, file: Path) -> bool:
    """A missing or damaged file is refused."""
    with suppress(OSError):
        os.utime(file)
    return _on_slot(client, slot, "restore", file).is_success


def _save(client: httpx2.Client, slot: int, file: Path, tokens: int) -> None:
    partial = file.with_name(f"partial-{os.getpid()}-{file.name}")  # another Pipeup may be reading the file
    try:
        # Any other length means that the slot holds more than the fixed text.
        if _on_slot(client, slot, "save", partial).raise_for_status().json()["n_saved"] == tokens:
            partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
    _prune(file.parent)


def _prune(folder: Path) -> None:
    """Keeps the readings that were used last."""
    kept = 0
    for file in sorted(folder.iterdir(), key=lambda file: -file.stat().st_mtime):
        kept += file.stat().st_size
        if kept > _MOST_BYTES or file.name.startswith("partial-"):
            file.unlink()


def _post(client: httpx2.Client, path: str, **body: object) -> Any:
    return client.post(path, json=body).raise_for_status().json()


def _on_slot(client: httpx2.Client, slot: int, action: str, file: Path) -> httpx2.Response:
    return client.post(f"/slots/{slot}", params={"action": action}, json={"filename": file.name})


def _tokens(client: httpx2.Client, messages: Sequence[ChatMessage]) -> list[int]:
    thinking = {"enable_thinking": False}
    text = _post(client, "/apply-template", messages=messages, chat_template_kwargs=thinking)["prompt"]
    return list(_post(client, "/tokenize", content=text, add_special=True)["tokens"])


def _start(client: httpx2.Client, fixed: Sequence[ChatMessage]) -> list[int]:
    """The tokens that begin every prompt in which a user's message follows these."""
    one, other = (_tokens(client, [*fixed, {"role": "user", "content": text}]) for text in "a1")
    return one[: _shared(one, other)]


def _read(client: httpx2.Client, slot: int, tokens: list[int]) -> int:
    """How many of them the slot lacked."""
    reply = _post(
        client, "/completion", prompt=tokens, n_predict=0, id_slot=slot, response_fields=["timings"]
    )
    return int(reply["timings"]["prompt_n"])


def _shared(one: list[int], other: list[int]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
