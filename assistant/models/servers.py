"""Asks one server what it is and which model it offers."""

import ipaddress
import secrets
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

import httpx2

from assistant.messages import Problem
from assistant.models import ollama, tuning
from assistant.models.choosing import for_chat, rank

CONTEXT_TOKENS = 4096  # assumed where a server does not say
# The embedded runner has two caches, so that other calls never cost the conversation its long prefix.
CONVERSATION_SLOT, OTHER_SLOT = 0, 1
PROBE_SECONDS = 2.0  # a list of models comes at once, and starting waits for it
LOOPBACK_CONNECT_SECONDS = 0.3  # Windows otherwise takes two seconds to refuse a closed port
UNNAMED = "default"  # for a server that lists no models; such servers ignore the name
VIA = f"1.1 pipeup-{secrets.token_hex(8)}"  # on every call, so that one which comes back here is known
OWN_ADDRESS = "The runner's address leads back to Pipeup itself. Give --model-url the runner's own address."

Kind = Literal["embedded", "ollama", "lmstudio", "llama.cpp", "openai", "other"]


@dataclass(frozen=True)
class Runner:
    url: str  # the OpenAI-compatible base, such as http://127.0.0.1:11434/v1
    key: str = field(repr=False)  # empty if none is needed
    model: str  # empty until the server has said
    kind: Kind
    local: bool  # the conversation stays on this computer
    context: int  # tokens
    calls_tools: bool = False  # the model was trained for native calls, by its server's account
    sees: bool = False
    stray_key: bool = False  # the key was in the environment, and may be meant for another program
    tuned: bool = False  # it has the adapter in tuning.py

    @property
    def paid(self) -> bool:
        """Whether using it may cost money. Ollama takes no key, so there one says nothing."""
        return not self.local or (
            bool(self.key) and not self.stray_key and self.kind not in ("embedded", "ollama")
        )


class OwnAddress(Problem):
    """A call to the runner came back to this process."""


def api_url(given: str, source: str) -> str:
    """The base URL of the API, from an address with or without /v1."""
    try:
        parts = urlsplit(given.strip())
        host, port = parts.hostname, parts.port
        httpx2.URL(given.strip())
        if parts.scheme not in ("http", "https") or not host or "@" in parts.netloc or parts.query:
            raise ValueError(source)
    except (ValueError, httpx2.InvalidURL):
        raise Problem(f"{source} must be a plain URL, such as http://127.0.0.1:11434/v1.") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # where it listens, not where to call
    place = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    versioned = any(step[:1] == "v" and step[1:2].isdigit() for step in path.split("/"))
    return f"{parts.scheme}://{place}{path}{'' if versioned else '/v1'}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def connect(url: str, **options: Any) -> httpx2.Client:
    """A client that follows no redirect, and keeps this computer's traffic away from proxies."""
    client = httpx2.Client(trust_env=not is_loopback(url), follow_redirects=False, **options)
    client.headers["Via"] = VIA
    return client


def identify(url: str, key: str, model: str | None) -> Runner | None:
    """The server at `url`, or None if it is down. Its model is empty if it has none that suits."""
    local = is_loopback(url)
    root = url.removesuffix("/v1")
    timeout = httpx2.Timeout(PROBE_SECONDS, connect=LOOPBACK_CONNECT_SECONDS if local else PROBE_SECONDS)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        with connect(url, timeout=timeout, headers=headers) as client:
            tagged = _get(client, f"{root}/api/tags")  # some llama.cpp versions answer too, adding "data"
            if "data" not in tagged and (tags := _rows(tagged, "models")) is not None:
                name, remote, can = _from_ollama(client, root, tags, model)
                local = local and not remote
                return Runner(
                    url, key, name, "ollama", local, CONTEXT_TOKENS, "tools" in can, "vision" in can
                )
            if (rows := _rows(_get(client, f"{root}/api/v1/models"), "models")) is not None:
                name, context, about = _from_lmstudio(rows, model)
                calls, sees = _says(about, "trained_for_tool_use"), _says(about, "vision")
                return Runner(url, key, name, "lmstudio", local, context, calls, sees)
            listed = _rows(_get(client, f"{url}/models"), "data")
            props = _get(client, f"{root}/props")
            tuned = bool(props) and _has_the_adapter(client, root)
    except httpx2.HTTPError:
        return None
    names = [str(row.get("id", "")) for row in listed or []]
    owners = [row.get("owned_by") for row in listed or []]
    name = _pick(names, model) if names else "" if model else UNNAMED
    if isinstance(settings := props.get("default_generation_settings"), dict) or "llamacpp" in owners:
        sees = _says(props.get("modalities"), "vision")
        return Runner(url, key, name, "llama.cpp", local, _context(settings, "n_ctx"), sees=sees, tuned=tuned)
    kind: Kind = "lmstudio" if "organization_owner" in owners else "other"  # LM Studio before 0.4
    return Runner(url, key, name, kind, local and not ollama.sounds_remote(model or name), CONTEXT_TOKENS)


def _has_the_adapter(client: httpx2.Client, root: str) -> bool:
    try:
        return tuning.MARK in client.get(f"{root}/lora-adapters").text
    except httpx2.HTTPError:  # a busy server answers this late, and is not down for that
        return False


def _from_ollama(
    client: httpx2.Client, root: str, tags: list[dict[str, Any]], model: str | None
) -> tuple[str, bool, list[str]]:
    """The model's name, whether it runs on another computer, and its capabilities."""
    for tag in sorted(tags, key=lambda t: rank(_name(t), t.get("size"), "thinking" in _capabilities(t))):
        name = _name(tag)
        remote = bool(tag.get("remote_host")) or ollama.sounds_remote(name)
        named = model and name.lower() in (model.lower(), f"{model.lower()}:latest")
        if named and remote:  # asking about it would make Ollama ask the other computer
            return name, True, _capabilities(tag)
        if named or (not model and not remote and for_chat(name)):
            about = (
                tag if "capabilities" in tag else _json(client.post(f"{root}/api/show", json={"model": name}))
            )
            can, remote = _capabilities(about), bool(about.get("remote_host"))
            if named or ("completion" in can and not remote):
                return name, remote, can
    return "", ollama.sounds_remote(model or ""), []


def _name(tag: dict[str, Any]) -> str:
    return str(tag.get("name") or tag.get("model") or "")


def _capabilities(about: dict[str, Any]) -> list[str]:
    listed = about.get("capabilities")
    return listed if listed and isinstance(listed, list) else ["completion"]


def _from_lmstudio(rows: list[dict[str, Any]], model: str | None) -> tuple[str, int, object]:
    """The model's name, context and capabilities. One that is loaded already comes first."""
    by_merit = sorted(rows, key=lambda row: rank(str(row.get("key")), row.get("size_bytes")))
    for row in sorted(by_merit, key=lambda row: not row.get("loaded_instances")):
        if row.get("type") in ("llm", "vlm") and model in (None, row.get("key")):
            loaded = _rows(row, "loaded_instances") or [{}]
            context = _context(loaded[0].get("config"), "context_length")
            return str(row.get("key", "")), context, row.get("capabilities")
    return "", CONTEXT_TOKENS, None


def _says(about: object, name: str) -> bool:
    return isinstance(about, dict) and about.get(name) is True


def _pick(names: list[str], model: str | None) -> str:
    if model:
        return model if model in names else ""
    usable = (name for name in names if for_chat(name) and not ollama.sounds_remote(name))
    return min(usable, key=rank, default="")


def _context(settings: object, name: str) -> int:
    tokens = settings.get(name) if isinstance(settings, dict) else None
    return tokens if isinstance(tokens, int) and tokens > 0 else CONTEXT_TOKENS


def _get(client: httpx2.Client, url: str) -> dict[str, Any]:
    try:
        return _json(client.get(url))
    except (httpx2.RemoteProtocolError, httpx2.ReadError):  # a minimal server may hang up on other paths
        return {}


def _json(response: httpx2.Response) -> dict[str, Any]:
    if response.status_code == httpx2.codes.LOOP_DETECTED:
        raise OwnAddress(OWN_ADDRESS)
    if response.status_code == httpx2.codes.SERVICE_UNAVAILABLE:  # still loading, so ask again later
        response.raise_for_status()
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if response.is_success and isinstance(body, dict) else {}


def _rows(body: dict[str, Any], name: str) -> list[dict[str, Any]] | None:
    rows = body.get(name)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else None
