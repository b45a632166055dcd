"""Gets an answer out of a model that thinks first, and lets none of its reasoning through.

No server says reliably whether a model thinks, or obeys when told not to. So that is learnt from its replies.
"""

import re
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Literal

from assistant.models import failures
from assistant.models.request import ToolCall
from assistant.models.servers import Runner

ROOM_TOKENS = 2048  # added to the limit, which counts the reasoning too
_EFFORTS = ("none", "minimal", "low")  # the least first; no model takes them all
_OPENAI_REASONER = re.compile(r"o\d|gpt-([5-9]|\d\d)")
_LABELS = ("say:", "do:", "thought:")  # an answer starts with one of these, and reasoning does not
_CLOSING_TAG = re.compile(r"</(?:think|thinking|reasoning)>\s*", re.I)
_LONGEST_TAG, _MOST_HELD = 12, 100_000  # characters

Body = dict[str, Any]
# "apart": the server keeps its reasoning out of the reply. "inline": it does not, and only a tag ends it.
Manner = Literal["unknown", "plain", "apart", "inline"]


class Reasoned(str):
    """An empty piece, for a chunk of reasoning that the server kept apart."""


class CutShort(str):
    """An empty last piece, for a reply that reached its limit of tokens."""


class Reasoning:
    def __init__(self) -> None:
        self._manner: Manner = "unknown"
        self._efforts = [*_EFFORTS]

    def step_down(self, refused: object) -> str | None:
        """The effort to ask for, now that the server has refused that one."""
        self._efforts = [each for each in self._efforts if each != refused]
        return next(iter(self._efforts), None)

    def answer(self, runner: Runner, body: Body, call: Callable[[Body], Generator[str]]) -> Generator[str]:
        """A reply that was all reasoning is asked for again, once, with room to finish."""
        if runner.kind == "openai" and _OPENAI_REASONER.match(runner.model):
            self._manner = "apart"
        for thinks in [True] if self._manner in ("apart", "inline") else [False, True]:
            with closing(call(self._suited(body, runner, thinks))) as pieces:
                if (yield from self._without_reasoning(pieces)):
                    return
        raise failures.only_reasoned(runner)

    def _suited(self, body: Body, runner: Runner, thinks: bool) -> Body:
        """A server that is not known gets no optional setting until it is needed, since it may refuse it."""
        body, efforts = dict(body), self._efforts
        if thinks:
            body["max_completion_tokens" if runner.kind == "openai" else "max_tokens"] += ROOM_TOKENS
        if thinks and runner.kind in ("lmstudio", "other"):
            body["chat_template_kwargs"] = {"enable_thinking": False}
        if runner.kind == "ollama" and self._manner in ("apart", "inline"):
            efforts = [each for each in efforts if each == "low"]  # it thinks anyway, and so keep that short
        if efforts and (thinks or runner.kind in ("ollama", "lmstudio")):
            body["reasoning_effort"] = efforts[0]
        return body

    def _without_reasoning(self, pieces: Generator[str]) -> Generator[str, None, bool]:
        """Holds text back until it is surely the answer. Returns whether there was room for one."""
        held, flowing, answered, cut_short = "", False, False, False
        for piece in pieces:
            if isinstance(piece, Reasoned):
                self._manner = "apart"
            cut_short |= isinstance(piece, CutShort)
            if isinstance(piece, ToolCall):
                yield held if self._manner != "inline" else ""
                held = ""
            elif not flowing:
                searched, held = max(len(held) - _LONGEST_TAG, 0), held + piece
                if tag := _CLOSING_TAG.search(held, searched):
                    self._manner, held = "inline", held[tag.end() :]
                flowing = bool(tag) or (self._manner != "inline" and held.lstrip().startswith(_LABELS))
                piece, held = (held, "") if flowing else ("", held)
            if len(held) > _MOST_HELD:  # from a server that ignores the limit
                return False
            answered |= bool(piece.strip())
            yield piece
        if cut_short and not answered:
            if not held.strip() and self._manner != "inline":  # the server hides it altogether
                self._manner = "apart"
            if not held.strip() or self._manner in ("unknown", "inline"):
                return False
        if self._manner == "unknown" and not cut_short:
            self._manner = "plain"
        yield held
        return True
