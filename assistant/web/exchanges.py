"""What the life keeps of another program's exchange: two entries in one moment, and a line of memory."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from assistant.life.life import Life
from assistant.record.export import EXCHANGE, EXCHANGE_REPLY
from assistant.web import payloads

MOST_CHARACTERS = 16_000  # recorded of each text: about 4,000 tokens
_MOST_REPLY_BYTES = 8_000_000  # read for the record: about 30,000 streamed tokens
_NAME_CHARACTERS = 100  # of a model's or a program's name
_LINE_CHARACTERS = 140  # of each side in the line of memory, so that the embedder reads it all
_SHORTEST_KEY = 9  # a shorter one is a placeholder such as "ollama", and hiding it would spoil the text
# Keys of OpenAI's form, and pictures or sound that were pasted in as text.
_KEY = re.compile(r"\bsk-[\w*-]{16,}")
_ENCODED = re.compile(r";base64,[\w+/=\\-]+|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{1000,}=*")
_UNQUOTED = str.maketrans('"[]', "'()")  # so that the line cannot close the note in which a model reads it


@dataclass
class Reply:
    """Filled in as it is relayed."""

    outcome: Literal["answered", "failed", "hung up"] = "failed"
    status: int | None = None
    encoding: str = ""
    error: str = ""
    size: int = 0
    body: bytearray = field(default_factory=bytearray)

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self.body += chunk[: _MOST_REPLY_BYTES - len(self.body)]


class Exchanges:
    """Any thread may use it. With no `wake` it only records."""

    def __init__(self, life: Life, off_record: Callable[[], bool], wake: Callable[[], None] | None) -> None:
        self._life, self._off_record, self._wake = life, off_record, wake

    @property
    def recorded(self) -> bool:
        return not (self._life.off_record or self._off_record())

    @contextmanager
    def witnessed(
        self, path: str, program: str, fields: payloads.Fields, keys: Sequence[str]
    ) -> Iterator[Reply]:
        """Records the request now, and the reply however the block ends."""
        life, recorded, erasures = self._life, self.recorded, self._life.erasures
        text, system, messages = payloads.asked(fields)
        request = {
            "route": path,
            "program": _kept(program, keys)[:_NAME_CHARACTERS],
            "model": _kept(str(fields.get("model", "")), keys)[:_NAME_CHARACTERS],
            "text": (text := _kept(text, keys)),
            "system": _kept(system, keys),
            "messages": messages,
        }
        moment = life.witness("world", EXCHANGE, _content(request, recorded))
        if self._wake:
            self._wake()
        reply = Reply()
        try:
            yield reply
        finally:
            recorded &= self.recorded
            said, error, ended = payloads.answered(payloads.unpacked(bytes(reply.body), reply.encoding))
            failed = error or (reply.status or 0) >= 400
            ending = {
                # A client may leave on reading the last event, before the runner has closed the stream.
                "outcome": "failed" if failed else "answered" if ended else reply.outcome,
                "status": reply.status,
                "bytes": reply.size,
                "text": (said := _kept(said, keys)),
                "error": _kept(error or reply.error, keys),
            }
            life.witness("world", EXCHANGE_REPLY, _content(ending, recorded), moment)
            # Words that were forgotten in the meantime must not come back as a memory.
            if self._wake and recorded and moment and (text or said) and erasures == life.erasures:
                # Not "asked" and "answered": forgetting takes any self-description that shares a word.
                output = f"The model's output: {_brief(said)}" if said else ""
                life.overheard(f"A program's prompt: {_brief(text)} {output}".strip(), moment)


def _content(fields: payloads.Fields, recorded: bool) -> payloads.Fields:
    return {name: value for name, value in fields.items() if value} if recorded else {"offRecord": True}


def _kept(text: str, keys: Sequence[str]) -> str:
    """Without keys or encoded media. A long text keeps both ends, since a question often comes last."""
    for key in keys:
        text = text.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else text
    text = _ENCODED.sub("[data]", _KEY.sub("[key]", text))
    if (extra := len(text) - MOST_CHARACTERS) <= 0:
        return text
    half = MOST_CHARACTERS // 2
    return f"{text[:half]} [{extra:,} characters left out] {text[-half:]}"


def _brief(text: str) -> str:
    text = " ".join(text.translate(_UNQUOTED).split())
    return text if len(text) <= _LINE_CHARACTERS else text[:_LINE_CHARACTERS].rsplit(" ", 1)[0] + "…"
