"""A model whose answers are kept on disk.

That is how a run resumes. It also pairs the conditions: a prompt that a switch did not change gets the same
answer, so a difference in a score is the switch's doing.
"""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from assistant.conversation.workers import Model
from assistant.messages import Problem
from assistant.models.cancel import Cancel
from assistant.models.request import Request, ToolCall, TooLong


class Answers:
    def __init__(self, model: Model, name: str, path: Path) -> None:
        self.asked: Counter[str] = Counter()  # each prompt since `begin`, by its digest
        self.failure: Problem | None = None  # a runner that is down must not be scored as a poor answer
        self._model, self._name, self._round = model, name, 0
        try:
            self._kept = sqlite3.connect(path, isolation_level=None)
            self._kept.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, pieces TEXT)")
        except sqlite3.Error as error:
            raise Problem(f"Cannot use {path}: {error}. Delete it, or choose another --out.") from None

    def begin(self, round: int) -> None:
        self.asked, self._round = Counter(), round

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        if self.failure:
            raise self.failure
        digest = hashlib.sha256(json.dumps([self._name, vars(request)], default=repr).encode()).hexdigest()
        self.asked[digest] += 1  # asked again in one scene, it is sampled again
        try:
            pieces = self._answer(f"{digest} {self._round} {self.asked[digest]}", request, cancel)
        except TooLong:
            raise
        except (Problem, sqlite3.Error) as error:
            self.failure = Problem(f"{str(error).rstrip('.')}. Run the same command again to resume.")
            raise self.failure from None
        return (ToolCall(text) if call else text for text, call in pieces)

    def close(self) -> None:
        self._kept.close()

    def _answer(self, key: str, request: Request, cancel: Cancel) -> list[tuple[str, bool]]:
        if row := self._kept.execute("SELECT pieces FROM answers WHERE key = ?", [key]).fetchone():
            return list(json.loads(row[0]))
        pieces = [(text, isinstance(text, ToolCall)) for text in self._model.stream(request, cancel) if text]
        self._kept.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", [key, json.dumps(pieces)])
        return pieces
