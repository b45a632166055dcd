"""Chooses the server that answers. Nothing is sent to another computer unless its URL was given."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from assistant.messages import Problem
from assistant.models import ollama
from assistant.models.choosing import is_specialist
from assistant.models.downloads import Progress
from assistant.models.servers import CONTEXT_TOKENS, OwnAddress, Runner, api_url, identify, is_loopback
from assistant.models.weights import is_path

__all__ = ["DEFAULTS", "Addresses", "Runner", "find_judge", "find_runner"]

OPENAI_MODEL = "gpt-4.1-mini"  # quick, cheap, and it answers without reasoning first
_OPENAI_BLIND = ("gpt-3", "gpt-4-0", "o1-mini", "o3-mini")  # its list of models does not say which can see
_ITSELF = "{} leads to Pipeup itself, so Pipeup is looking for its runner elsewhere."


@dataclass(frozen=True)
class Addresses:
    """Where servers usually listen."""

    ollama: str = "http://127.0.0.1:11434"
    lmstudio: str = "http://127.0.0.1:1234"
    llama_cpp: tuple[str, ...] = ("http://127.0.0.1:8080", "http://127.0.0.1:9931")
    openai: str = "https://api.openai.com"


DEFAULTS = Addresses()


def find_runner(
    *,
    model: str | None,
    model_url: str | None,
    runner: Literal["auto", "embedded"],
    environ: Mapping[str, str],
    progress: Progress,
    notice: Callable[[str], None],
    addresses: Addresses = DEFAULTS,
    port: int = 0,
    remembered: Path | None = None,
) -> Runner | None:
    """The server to use, or None for the embedded runner. `port` is Pipeup's own, even if not in use now.

    `remembered` is the file that keeps the choice among Ollama's models.
    """
    if model_url:
        return _chosen(api_url(model_url, "--model-url"), model, environ, addresses)
    if runner == "embedded" or (model and is_path(model)):
        return None
    if url := _inherited("OPENAI_BASE_URL", environ.get("OPENAI_BASE_URL", ""), notice, port):
        try:
            return _chosen(url, model, environ, addresses)
        except OwnAddress:
            notice(_ITSELF.format("OPENAI_BASE_URL"))
    named = _inherited("OLLAMA_HOST", environ.get("OLLAMA_HOST", ""), notice, port)
    for found in _running(model, named, notice, addresses):
        if found.kind == "ollama" and not found.model and not model:
            try:
                pulled = ollama.pull(found.url, progress, notice)
                return replace(identify(found.url, "", pulled) or found, model=pulled)  # with what it can do
            except Problem as problem:
                notice(str(problem))
        elif found.model:
            return (
                _as_before(found, remembered)
                if remembered and found.kind == "ollama" and not model
                else found
            )
    return None


def _as_before(found: Runner, remembered: Path) -> Runner:
    """A model that is pulled for some other purpose must not change who they are talking to."""
    with suppress(OSError, ValueError):
        name = remembered.read_text(encoding="utf-8")
        if not (before := identify(found.url, "", name)):
            return found
        if before.model and before.local and not is_specialist(name):
            return before
    with suppress(OSError):
        remembered.parent.mkdir(parents=True, exist_ok=True)
        remembered.write_text(found.model, encoding="utf-8")
    return found


def find_judge(url: str, model: str | None, environ: Mapping[str, str]) -> Runner:
    """The key of the model that is being judged is not sent to the judge's server."""
    own = {**environ, "PIPEUP_MODEL_KEY": environ.get("PIPEUP_JUDGE_KEY", "")}
    found = _chosen(api_url(url, "--judge-url"), model, own, DEFAULTS)
    if not found.model:
        raise Problem(f"No model answers at {found.url}. Start the judge's server, or give --judge-model.")
    return found


def _chosen(url: str, model: str | None, environ: Mapping[str, str], addresses: Addresses) -> Runner:
    openai = url == api_url(addresses.openai, "OpenAI's address")
    paired = url.removesuffix("/v1") == environ.get("OPENAI_BASE_URL", "").rstrip("/").removesuffix("/v1")
    key = environ.get("PIPEUP_MODEL_KEY", "").strip()
    stray = not (key or paired)
    if not key and (openai or paired or is_loopback(url)):
        key = environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Problem("The key has stray characters in it. Set OPENAI_API_KEY or PIPEUP_MODEL_KEY again.")
    if openai:
        if not key:
            raise Problem("OpenAI needs a key. Set OPENAI_API_KEY.")
        name = model or OPENAI_MODEL
        sees = name != "gpt-4" and not name.startswith(_OPENAI_BLIND)
        return Runner(url, key, name, "openai", False, CONTEXT_TOKENS, calls_tools=True, sees=sees)
    local = is_loopback(url) and not ollama.sounds_remote(model or "")
    found = identify(url, key, model) or Runner(url, key, "", "other", local, CONTEXT_TOKENS)
    # A server may take names that it does not list.
    return replace(found, model=found.model or model or "", stray_key=stray and bool(key))


def _inherited(name: str, value: str, notice: Callable[[str], None], port: int) -> str | None:
    """The URL in a variable that may have been set for another program, if it is on this computer."""
    if not value.strip():
        return None
    try:
        url = api_url(ollama.host_url(value) if name == "OLLAMA_HOST" else value, name)
    except Problem as problem:
        notice(f"{problem} It is ignored.")
        return None
    if is_loopback(url) and urlsplit(url).port == port:
        notice(_ITSELF.format(name))
        return None
    if is_loopback(url):
        return url
    host = urlsplit(url).hostname
    notice(f"{name} names another computer ({host}), so it is ignored. To use it, pass --model-url {url}")
    return None


def _running(
    model: str | None, named: str | None, notice: Callable[[str], None], addresses: Addresses
) -> Iterator[Runner]:
    for address in (named or addresses.ollama, addresses.lmstudio, *addresses.llama_cpp):
        try:
            found = identify(api_url(address, "The runner's address"), "", model)
        except OwnAddress:
            if address != named:
                continue
            notice(_ITSELF.format("OLLAMA_HOST"))
            yield from _running(model, None, notice, addresses)
            return
        # An unknown program on one of these ports might pass the conversation on to anyone.
        if found and found.kind != "other":
            yield found
