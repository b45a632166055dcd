"""Streams replies from any runner through Chat Completions."""

import base64
import json
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, Literal

import httpx2
import openai

from assistant.messages import Problem
from assistant.models import brevity, failures, ollama, tuning
from assistant.models.cancel import Cancel
from assistant.models.downloads import Progress
from assistant.models.reasoning import CutShort, Reasoned, Reasoning
from assistant.models.request import Request, ToolCall
from assistant.models.servers import CONVERSATION_SLOT, OTHER_SLOT, Runner, identify
from assistant.models.wire import interruptible, open_client

__all__ = ["Cancel", "Chat"]

PATIENCE_SECONDS = 30.0  # of silence from the runner, plus the time to read the prompt
SLOWEST_READING = 80  # characters a second: about 20 tokens, a small CPU with nothing cached
REPEAT_PENALTY = 1.05  # keeps a small model out of loops without bending its grammar
# Too familiar, or too like a help desk or a lecture. Each is one token in common vocabularies, so nothing
# else is hit.
SHUNNED, SHUNNED_BIAS = (" buddy", " mate", " dear", " assist", " important"), -5.0
_CAPITALISED = r'root ::= " " [^a-z \t\r\n] [^\x00]*'  # a model that once begins in lower case copies that
RUNNING_ON = ["\n[", "\n<", "\nsay:"]  # how a small model goes on after its answer, as if to the next turn
_REASONING_FIELDS = ("reasoning", "reasoning_content")
_OPTIONAL = ("temperature", "chat_template_kwargs")
_ABOUT_EFFORT = ("reasoning", "think")  # "think" is Ollama's word for it
_ABOUT_SCHEMA = ("response_format", "schema", "grammar")  # words by which servers refuse one
# A cut connection, or something that is not a chunk.
_BROKEN = (openai.APIConnectionError, httpx2.HTTPError, ValueError, AttributeError, TypeError, KeyError)


class Chat:
    """Calls may come from several threads. A failed call raises Problem and is not retried."""

    def __init__(
        self,
        runner: Runner,
        tool_calls: Literal["auto", "native", "routed"] = "auto",
        prepare: Callable[[Request, Cancel], Request] | None = None,
        progress: Progress = lambda *_: None,
    ) -> None:
        """`prepare` gets the embedded runner's cache ready for a request."""
        self._prepare, self._loader = prepare, ollama.Loader(progress)
        self.runner = runner  # replaced once, if the server was down or had no model at the start
        self._client = open_client(runner)
        self._completions = self._client.chat.completions  # imported on first use, which is slow
        self._refused: set[str] = set()
        self._tool_calls, self._reasoning = tool_calls, Reasoning()

    @property
    def calls_tools(self) -> bool:
        """Whether to offer `Request.tools`, and not to route with a schema."""
        wanted = self.runner.calls_tools if self._tool_calls == "auto" else self._tool_calls == "native"
        return wanted and "tools" not in self._refused

    @property
    def sees(self) -> bool:
        """Whether the model takes `Request.jpeg`."""
        return self.runner.sees

    @property
    def caches(self) -> bool:
        """Whether reading a prompt ahead (`max_tokens=0`) makes the next call quicker."""
        return self.runner.kind in ("embedded", "llama.cpp")

    def stream(self, request: Request, cancel: Cancel) -> Iterator[str]:
        """The reply in pieces. On llama.cpp it starts with `request.opening`; elsewhere it is as written."""
        characters = sum(len(message["content"]) for message in request.messages)
        patience = PATIENCE_SECONDS + characters / SLOWEST_READING
        if request.max_tokens == 0 and self.runner.kind == "ollama":
            patience = ollama.LOADING_SECONDS
        if self._prepare:
            request = self._prepare(request, cancel)
        try:
            yield from interruptible(self._reply(request), cancel, patience)
        except TimeoutError:
            raise failures.slow(self.runner, patience) from None
        except openai.APIConnectionError:
            raise failures.down(self.runner) from None
        except openai.APIError as error:
            raise failures.refused(self.runner, error) from None  # the original may quote the key

    def _reply(self, request: Request) -> Generator[str]:
        if request.max_tokens == 0:
            yield from self._warm(request)
            return
        self._resolve()
        if self.runner.kind == "ollama" and self.runner.local:
            yield from self._loader.wait(self.runner.url, self.runner.model)
        if request.tuned and self.runner.tuned:
            request = replace(request, messages=tuning.marked(request.messages))
        body = self._body(request)
        if self.caches and request.opening and _prose(request):
            pieces = self._opened(request, body)
        elif "grammar" in body or self.runner.kind == "embedded":  # it has no way to begin by reasoning
            pieces = self._call(body)
        else:
            pieces = self._reasoning.answer(self.runner, body, self._call)
        with closing(pieces):
            yield from brevity.at_most(request.sentences, pieces) if request.sentences else pieces

    def _warm(self, request: Request) -> Iterator[str]:
        if self.caches:
            yield from self._read_ahead(self._body(request))
        elif self.runner.kind == "ollama" and self.runner.local and self.runner.model:
            self._post("/api/generate", {"stream": False})

    def _read_ahead(self, body: dict[str, Any]) -> Iterator[str]:
        """More words are to come, so the markers that end the turn would be read for nothing."""
        whole = self._post("/apply-template", body)["prompt"]
        before, words, _ = whole.rpartition(body["messages"][-1]["content"].strip())
        with suppress(Problem):  # the next call finds out why
            yield from ("" for _ in self._complete(body, before + words or whole))

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        url = self.runner.url.removesuffix("/v1") + path
        return self._client.post(url, cast_to=object, body=body | {"model": self.runner.model})

    def _complete(self, body: dict[str, Any], prompt: str) -> Generator[str]:
        """Like `_call`, but it carries on from the very end of a prompt that is already written out."""
        extra = {name: value for name, value in body.items() if name != "messages"}
        chunks = self._client.post(
            "/completions",
            cast_to=object,
            body=extra | {"model": self.runner.model, "prompt": prompt, "stream": True},
            stream=True,
            stream_cls=openai.Stream[Any],
        )
        with chunks, suppress(*_BROKEN):
            for chunk in chunks:
                for choice in chunk["choices"]:
                    yield choice["text"]
                    if choice.get("finish_reason"):
                        return
        raise failures.broke_off(self.runner)

    def _resolve(self) -> None:
        if self.runner.model:
            return
        found = identify(self.runner.url, self.runner.key, None)
        if found is None:
            raise failures.down(self.runner)
        if not found.model:
            raise failures.no_model(found)
        self.runner = found

    def _opened(self, request: Request, body: dict[str, Any]) -> Generator[str]:
        """Continues the opening as if the model had written it, which costs less than a grammar."""
        opening = request.opening.rstrip()  # a trailing space would split the next word's token
        if self.runner.kind == "embedded":
            # Given an unfinished message, llama.cpp puts "<think></think>" before Granite's. The history has
            # no such tags, so the runner would have to read the whole reply again.
            prompt = self._post("/apply-template", body)["prompt"]
            if prompt.rstrip().endswith("<think>"):  # left open, the model's reasoning would be spoken
                prompt += "</think>\n\n"
            pieces = self._complete(body, prompt + opening)
        else:  # a server that only looks like llama.cpp may have no /apply-template
            begun = {"role": "assistant", "content": opening}
            pieces = self._call(body | {"messages": [*body["messages"], begun]})
        head = ""
        for piece in pieces:
            head += piece
            yield ""
            rest = re.sub(f"^( *{re.escape(opening)})*", "", head)  # some servers repeat it
            if rest.lstrip(" ").startswith(("\n", "\r")):
                break
            if not opening.startswith(rest.strip()):
                yield f"{opening} {rest.lstrip()}" if opening.endswith(":") else opening + rest
                yield from pieces
                return
        pieces.close()
        # The model left the line empty. A grammar gives it no such choice.
        grammar = f"root ::= {json.dumps(opening + ' ', ensure_ascii=False)} [^ \\t\\r\\n] [^\\x00]*"
        tokens = request.max_tokens + len(opening)  # a grammar may spell the opening letter by letter
        yield from self._call(body | {"grammar": grammar, "max_tokens": tokens})

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {
            "messages": request.messages,
            "max_tokens": request.max_tokens,
            "temperature": request.temperature,
        }
        if request.jpeg:
            body["messages"] = [*request.messages[:-1], _pictured(request.messages[-1], request.jpeg)]
        if request.schema is not None:  # llama.cpp, Ollama and LM Studio turn it into a grammar
            named = {"name": "reply", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif request.tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in request.tools]
        if self.caches:
            body["chat_template_kwargs"] = {"enable_thinking": False}
            body["return_progress"] = True  # the server notices a hang-up only when it has something to send
        if self.runner.kind == "embedded":
            body["id_slot"] = CONVERSATION_SLOT if request.in_conversation else OTHER_SLOT
        if self.caches and _prose(request):
            if request.grammar:
                body["grammar"] = request.grammar
            elif request.choices:
                body["grammar"] = f"root ::= ({' | '.join(map(json.dumps, request.choices))}) [^\\x00]*"
            elif request.opening.rstrip() == "say:" and self.runner.kind == "embedded":
                body["grammar"] = _CAPITALISED
            copies = request.grammar and not request.original  # as a call does
            body["repeat_penalty"] = 1.0 if copies else REPEAT_PENALTY
            body["logit_bias"] = [[word, SHUNNED_BIAS] for word in SHUNNED]
            body["logit_bias"] += [["do", request.deed_bias]] * bool(request.deed_bias)
            if request.prefix and "thought:" not in request.grammar + request.opening:
                body["stop"] = RUNNING_ON
        elif self.runner.kind == "openai":
            body["max_completion_tokens"] = body.pop("max_tokens")
        return body

    def _open(self, body: dict[str, Any]) -> openai.Stream[Any]:
        """Starts the call, doing without any optional setting that this server names in a refusal."""
        while True:
            extra = {name: value for name, value in body.items() if name not in self._refused}
            if "max_tokens" in self._refused:
                extra["max_completion_tokens"] = body["max_tokens"]
            try:
                return self._completions.create(
                    model=self.runner.model, messages=extra.pop("messages"), stream=True, extra_body=extra
                )
            except openai.APIStatusError as error:
                if error.status_code not in (400, 422, 500, 501):  # each is some server's "I cannot do that"
                    raise
                said = str(error.body)
                if "response_format" in extra and any(word in said.lower() for word in _ABOUT_SCHEMA):
                    # For this call only, since it may be this one schema that the server cannot use.
                    body = {name: value for name, value in body.items() if name != "response_format"}
                    continue
                named = {name for name in _OPTIONAL if name in said}
                if not named and "reasoning_effort" in extra and any(word in said for word in _ABOUT_EFFORT):
                    if effort := self._reasoning.step_down(extra["reasoning_effort"]):
                        body = body | {"reasoning_effort": effort}
                        continue
                    named.add("reasoning_effort")
                if "tools" in said and "support" in said:
                    named.add("tools")
                if "max_completion_tokens" in said:
                    named.add("max_tokens")
                if not named & extra.keys():
                    raise
                self._refused |= named & extra.keys()

    def _call(self, body: dict[str, Any]) -> Generator[str]:
        """The text of every chunk, which is empty for progress, reasoning and usage. Then any calls."""
        calls: list[dict[str, Any]] = []
        with self._open(body) as chunks:
            try:
                for chunk in chunks:
                    choice = chunk.choices[0] if chunk.choices else None
                    text = choice and choice.delta and choice.delta.content
                    if choice and any(getattr(choice.delta, name, None) for name in _REASONING_FIELDS):
                        yield Reasoned()
                    yield text if isinstance(text, str) else ""
                    if choice and choice.delta and "tools" in body:
                        _gather(calls, choice.delta.tool_calls or [])
                    if choice and choice.finish_reason:
                        cut_short = choice.finish_reason == "length"
                        yield from (*_finished(calls, cut_short), *[CutShort()] * cut_short)
                        return
            except _BROKEN:
                pass
        raise failures.broke_off(self.runner)


def _prose(request: Request) -> bool:
    """Whether it may be steered by an opening, a grammar and penalties, which would spoil JSON or a call."""
    return request.schema is None and not request.tools and not request.jpeg


def _pictured(message: dict[str, str], jpeg: bytes) -> dict[str, Any]:
    url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    parts = [{"type": "text", "text": message["content"]}, {"type": "image_url", "image_url": {"url": url}}]
    return message | {"content": parts}


def _gather(calls: list[dict[str, Any]], fragments: list[Any]) -> None:
    """A call's first fragment names it. Indexes alone will not do: Ollama has given every call index 0."""
    for fragment in fragments:
        if not (function := fragment.function):
            continue
        call = next((call for call in reversed(calls) if call["index"] == fragment.index), None)
        if call is None or (function.name and fragment.id != call["id"]):
            calls.append(
                call := {"index": fragment.index, "id": fragment.id, "tool": function.name, "text": ""}
            )
        given = function.arguments or ""
        call["text"] += given if isinstance(given, str) else json.dumps(given)


def _finished(calls: list[dict[str, Any]], cut_short: bool) -> Iterator[ToolCall]:
    """Half a call is dropped, since it is not what the model meant."""
    for call in calls:
        try:
            arguments = json.loads(call["text"] or ("" if cut_short else "{}"))
        except (ValueError, RecursionError):
            continue
        if call["tool"] and isinstance(arguments, dict):
            yield ToolCall(json.dumps({"tool": call["tool"], "arguments": arguments}))
