"""Reads the words in a proxied request or reply, and adds the notice. A body may have any shape at all."""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from assistant.messages import Problem

NOTICE = "This exchange is being recorded."  # it names no one, since a small model takes up any name
MOST_BYTES = 32_000_000  # of a request: a few photographs, or a recording of the size that OpenAI takes
DEEPEST = 100  # levels of JSON; tool schemas reach about twenty
_SYSTEM = ("system", "developer")
_MEDIA = ("image", "audio", "video", "file", "screenshot")
_WORDS = ("text", "content", "output", "refusal")
_DATA = re.compile(r"^(?:data: ?)?(\{.*)$", re.M)  # a line of SSE or of NDJSON

Fields = dict[str, Any]


def unpacked(body: bytes, encoding: str) -> bytes:
    """As much as can be read, up to one byte more than the limit."""
    if encoding.lower() not in ("gzip", "deflate"):
        return body
    with suppress(zlib.error):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, MOST_BYTES + 1)
    return b""


def parsed(body: bytes) -> Fields:
    """The first JSON object, read as leniently as a runner might. Empty if there is none."""
    try:
        level = [json.JSONDecoder().raw_decode(body.decode("utf-8-sig", "replace").lstrip())[0]]
        fields = level[0] if isinstance(level[0], dict) else {}
        for _ in range(DEEPEST):
            inside = (each.values() if isinstance(each, dict) else _list(each) for each in level)
            if not (level := [each for values in inside for each in values if isinstance(each, dict | list)]):
                return fields
    except ValueError:
        return {}
    except RecursionError:
        pass
    raise Problem(f"The request's JSON is nested more than {DEEPEST} deep. Flatten it.")


def with_notice(path: str, body: bytes, own_system: Callable[[], str]) -> bytes | None:
    """The request with the notice in its system prompt, or None if it has no place for one.

    `own_system` is the prompt that the model would have had, which a new one would displace.
    """
    with suppress(ValueError):  # the runner is the one to refuse it
        fields = json.loads(body)
        if isinstance(fields, dict) and _add_notice(path, fields, own_system):
            return json.dumps(fields, allow_nan=False, separators=(",", ":")).encode()
    return None


def in_slot(body: bytes, slot: int) -> bytes | None:
    """The request for that slot of llama.cpp's, so that it cannot push the conversation out of the cache."""
    with suppress(ValueError):
        if isinstance(fields := json.loads(body), dict):
            return json.dumps(fields | {"id_slot": slot}, allow_nan=False).encode()
    return None


def _add_notice(path: str, fields: Fields, own_system: Callable[[], str]) -> bool:
    def extend(holder: Fields, key: str, part: str = "text") -> bool:
        if isinstance(given := holder.get(key), list):
            given.append({"type": part, "text": f"\n\n{NOTICE}"})
        elif isinstance(given, str | None):
            holder[key] = f"{given}\n\n{NOTICE}" if given else NOTICE
        return isinstance(given, list | str | None)

    if path == "/api/generate":
        # With no prompt it only loads the model, and the other three bypass the system prompt.
        if not fields.get("prompt") or any(map(fields.get, ("raw", "suffix", "template"))):
            return False
        fields["system"] = fields.get("system") or own_system()
        return extend(fields, "system")
    responses = path == "/v1/responses"
    messages = fields.get("input" if responses else "messages")
    if not messages or not (responses or path in ("/v1/chat/completions", "/api/chat")):
        return False
    if system := next((each for each in _dicts(messages) if each.get("role") in _SYSTEM), None):
        return extend(system, "content", "input_text" if responses else "text")  # templates may allow one
    if responses:
        fields["instructions"] = fields.get("instructions") or own_system()
        return extend(fields, "instructions")
    if not isinstance(messages, list):
        return False
    messages.insert(0, {"role": "system", "content": own_system()})
    return extend(messages[0], "content")


def asked(fields: Fields) -> tuple[str, str, int]:
    """A request's new words, its system prompt if it opens a conversation, and its number of messages.

    What is new follows the model's last turn: the rest was in earlier exchanges.
    """
    system = [_words(fields.get("system")), _words(fields.get("instructions"))]
    if not (messages := _dicts(fields.get("messages") or fields.get("input"))):
        prompt = (_words(fields.get(key)) for key in ("prompt", "suffix", "input", "query"))
        return _lines([*prompt, *_pictures(fields)]), _lines(system), 0
    turns = [i for i, each in enumerate(messages[:-1]) if _is_the_models(each)]
    new = messages[turns[-1] + 1 :] if turns else messages
    system += [_words(each) for each in new if each.get("role") in _SYSTEM]
    text = _lines([_words(each) for each in new if each.get("role") not in _SYSTEM])
    return text, "" if turns else _lines(system), len(messages)


def answered(body: bytes) -> tuple[str, str, bool]:
    """A reply's words with its tool calls, the error in it, and whether it reached its end."""
    words: list[str] = []
    errors, ended = [], body.rstrip().endswith(b"[DONE]")
    for piece in _pieces(body.decode(errors="replace")):
        if isinstance(final := piece.get("response"), dict):  # a stream of /v1/responses repeats it all
            piece, ended = final, final.get("status") in ("completed", "incomplete", "failed")
            words = [] if final.get("output") else words
        ended |= piece.get("done") is True
        if error := piece.get("error"):
            errors.append(str(error.get("message", error) if isinstance(error, dict) else error))
        choices = [each for each in _dicts(piece.get("choices")) if not each.get("index")]
        parts = [each.get(key) for each in choices for key in ("delta", "message", "text")]
        parts += [piece.get(key) for key in ("message", "response", "output")]
        parts += [piece.get("delta")] * (piece.get("type") == "response.output_text.delta")
        parts += [piece.get("text")] * (not piece.get("type"))  # a transcription
        words += map(_words, parts)
    return "".join(words).strip(), _lines(errors), ended


def _pieces(text: str) -> Iterator[Fields]:
    whole = _object(text)
    return iter([whole]) if whole else (_object(line) for line in _DATA.findall(text))


def _object(text: str) -> Fields:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict):
            return value
    return {}


def _words(value: object, room: int = 6) -> str:
    """The text in a message, a part or a list of them. Pictures, sound and files are only named."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and room:
        return _lines([_words(each, room - 1) for each in value])
    if not isinstance(value, dict) or not room or (kind := str(value.get("type"))) == "reasoning":
        return ""
    if medium := next((each for each in _MEDIA if each in kind), None):
        return f"[{medium}]"
    text = "".join(_words(value.get(key), room - 1) for key in _WORDS)
    calls = _dicts([each.get("function") for each in _dicts(value.get("tool_calls"))])
    for call in [*calls, *[value] * (kind == "function_call")]:  # a stream names a call in its first piece
        given = call.get("arguments") or ""
        text += f"\n[calls {call['name']}] " if call.get("name") else ""
        text += given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return _lines([text, *_pictures(value)])


def _is_the_models(message: Fields) -> bool:
    return message.get("role") == "assistant" or message.get("type") == "function_call"


def _pictures(fields: Fields) -> list[str]:
    return ["[image]"] * len(_list(fields.get("images")))


def _lines(texts: list[str]) -> str:
    return "\n".join(filter(None, texts))


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _dicts(value: object) -> list[Fields]:
    return [each for each in _list(value) if isinstance(each, dict)]
