"""Which of another program's calls go on to the runner, and in what form."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from urllib.parse import unquote_plus

import httpx2
from flask import Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from assistant.messages import Problem
from assistant.models import ollama
from assistant.models.servers import OTHER_SLOT, VIA, Runner
from assistant.web import payloads
from assistant.web.exchanges import Exchanges, Reply
from assistant.web.guard import bearer, refusal
from assistant.web.relay import Refused, Relay

_STEP = r"\w[\w.:@+-]*"  # of a path; it cannot be ".."
# Only what is named here is passed on, so no runner's way of being managed can be missed.
_EXCHANGES = frozenset(
    """/v1/chat/completions /v1/completions /v1/responses /v1/embeddings /v1/moderations /v1/rerank
    /v1/images/generations /v1/audio/speech /v1/audio/transcriptions /v1/audio/translations
    /api/chat /api/generate /api/embed /api/embeddings""".split()
)
_LOOKUPS = re.compile(
    rf"(GET|HEAD) (/v1/models(/{_STEP})*|/v1/responses/{_STEP}|/api/(tags|version|ps))"
    rf"|POST (/api/show|/v1/responses/{_STEP}/cancel)"
)
_PASSED_HEADERS = ("Accept", "Content-Type", "Content-Encoding", "User-Agent", "OpenAI-Beta")
_SECRET_NAME = re.compile(r"key|token|secret|auth|password", re.I)
_HEALTH_SECONDS = 2.0  # a list of models comes at once from a runner that has time
_PAID = "may cost money, so it needs a token. Start Pipeup with --token, and give that as the API key."


class Proxy:
    """`runner` is None for the scripted stand-in. The guard has already checked the `token`, if any."""

    def __init__(
        self, runner: Callable[[], Runner] | None, exchanges: Exchanges, token: str | None, inject: bool
    ) -> None:
        self._runner, self._exchanges, self._token, self._inject = runner, exchanges, token, inject
        if runner:
            self._relay = Relay(runner())
            self._shelf = ollama.Shelf(self._relay.client, runner().url)

    def health(self) -> str:
        if not self._runner:
            return "ok"
        runner = self._runner()
        try:
            answer = self._relay.client.get(
                f"{runner.url}/models", headers=_key(runner), timeout=_HEALTH_SECONDS
            )
        except httpx2.ReadTimeout:
            return "runner busy"
        except httpx2.HTTPError:
            return "runner down"
        return "runner down" if answer.is_server_error or answer.status_code in (401, 403) else "ok"

    def answer(self) -> Response:
        """For the request in hand."""
        path = request.path
        exchange = request.method == "POST" and path in _EXCHANGES
        if not (exchange or _LOOKUPS.fullmatch(f"{request.method} {path}")):
            return refusal(404, "Pipeup passes on only calls that use a model. Ask the runner itself.")
        if not self._runner:
            return refusal(503, "Pipeup has no runner to pass this to. Start it without --mock.")
        runner, native = self._runner(), path.startswith("/api/")
        if native and runner.kind not in ("ollama", "other"):  # "other" may be an Ollama that was down
            return refusal(404, f"Pipeup's runner is not Ollama ({runner.kind}). Use an OpenAI client.")
        if runner.paid and not self._token:
            return refusal(401, f"A runner that takes a key, or is on another computer, {_PAID}")
        encoding = request.headers.get("Content-Encoding", "identity")
        if encoding.lower() not in ("identity", "gzip", "deflate"):
            return refusal(415, "Pipeup cannot read a request in that encoding. Send it plain or as gzip.")
        try:
            body, plain = _read(encoding)
            fields = payloads.parsed(plain)
        except RequestEntityTooLarge:
            return refusal(413, f"The request is larger than {payloads.MOST_BYTES:,} bytes. Send less.")
        except Problem as problem:
            return refusal(400, str(problem))

        keys = runner.key, self._token or "", bearer(), request.headers.get("X-Api-Key", "")
        witness = partial(self._exchanges.witnessed, path, request.user_agent.string, fields, keys)
        call = partial(self._call, runner, body, plain, fields if exchange else {})
        return self._relay.response(call, witness if exchange else lambda: nullcontext(Reply()))

    def _call(self, runner: Runner, body: bytes, plain: bytes, fields: payloads.Fields) -> httpx2.Request:
        """Made once the arrival is recorded, since it may have to ask Ollama about the model."""
        path, native = request.path, request.path.startswith("/api/")
        # With no token nobody has the use of the owner's key. The embedded runner's only keeps others out.
        key = _key(runner) if self._token or runner.kind == "embedded" else {}
        headers = _headers() | key
        names = [str(value) for name, value in fields.items() if name.lower() == "model"]  # as Go reads them
        tags = self._shelf.find(names, key) if names and (native or runner.kind == "ollama") else []
        remote = any(map(ollama.sounds_remote, names)) or any(tag.get("remote_host") for tag in tags)
        if remote and not self._token:
            raise Refused(401, f"A model that Ollama runs on another computer {_PAID}")
        own = partial(self._shelf.system, tags[0], key) if tags else str
        if noticed := self._inject and self._exchanges.recorded and payloads.with_notice(path, plain, own):
            body = noticed
            headers.pop("Content-Encoding", None)
        if (
            runner.kind == "embedded"
            and fields
            and (aside := payloads.in_slot(body if noticed else plain, OTHER_SLOT))
        ):
            body = aside
            headers.pop("Content-Encoding", None)
        url = runner.url.removesuffix("/v1") + path if native else runner.url + path.removeprefix("/v1")
        raw = {name.encode(): value.encode("latin-1") for name, value in headers.items()}
        return httpx2.Request(request.method, url + _query(), headers=raw, content=body)


def _read(encoding: str) -> tuple[bytes, bytes]:
    """The body as it came, and unpacked."""
    request.max_content_length = payloads.MOST_BYTES + 1  # Werkzeug cuts a chunked body off in silence
    plain = payloads.unpacked(body := request.get_data(), encoding)
    if max(len(body), len(plain)) > payloads.MOST_BYTES:
        raise RequestEntityTooLarge
    return body, plain


def _headers() -> dict[str, str]:
    given = request.headers
    return {name: given[name].strip() for name in _PASSED_HEADERS if name in given} | {
        "Accept-Encoding": "gzip" if request.accept_encodings["gzip"] else "identity",  # what it can record
        "Via": ", ".join(filter(None, [given.get("Via", "").strip(), VIA])),
    }


def _query() -> str:
    pairs = request.query_string.decode("ascii", "ignore").split("&")
    kept = [pair for pair in pairs if not _SECRET_NAME.search(unquote_plus(pair.partition("=")[0]))]
    return "?" * any(kept) + "&".join(filter(str.isprintable, kept))


def _key(runner: Runner) -> dict[str, str]:
    return {"Authorization": f"Bearer {runner.key}"} if runner.key else {}
