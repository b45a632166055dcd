"""What the loop asks of a language model, whichever runner serves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from assistant.messages import Problem

ChatMessage = dict[str, str]


@dataclass(frozen=True)
class Request:
    messages: list[ChatMessage]  # one system message, then user and assistant in turn, ending with user
    max_tokens: int  # 0 only reads the prompt into the runner's cache
    temperature: float = 0.7
    opening: str = ""  # how the reply must start, such as "say:"; enforced where the runner can
    background: bool = False  # nobody is waiting for it
    choices: tuple[str, ...] = ()  # the reply must start with one of these; enforced where the runner can
    schema: dict[str, Any] | None = None  # the reply must be JSON that fits this JSON Schema
    tools: tuple[dict[str, Any], ...] = ()  # each a name, description and parameters; for native calls only
    jpeg: bytes | None = None  # a picture that goes with the last message
    grammar: str = ""  # in GBNF, for the whole reply; enforced where the runner can
    original: bool = False  # though it has a grammar, it is to find words of its own, and not copy them
    deed_bias: float = 0.0  # added to the logit of "do", on such a runner
    prefix: Sequence[ChatMessage] = ()  # of the conversation's requests: their start, less all of the user's
    sentences: int | None = None  # the reply is ended after this many
    apart: bool = False  # it has that prefix but not the conversation, whose cache it should leave alone
    examples: int = 0  # of another call: its first messages, which hold nothing of the user's
    tuned: bool = False  # it is a task that the adapter in tuning.py has learnt, where the runner has that

    @property
    def in_conversation(self) -> bool:
        return bool(self.prefix) and not self.apart


class ToolCall(str):
    """A piece of a reply that is a native call, as JSON with "tool" and "arguments"."""


class TooLong(Problem):
    """The prompt does not fit the model's context. A shorter one may."""
