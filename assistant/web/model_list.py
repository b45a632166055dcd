"""The language models that the page offers: the embedded ones, and what a running local runner lists."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

import httpx2

from assistant.messages import Problem
from assistant.models.runners import Addresses
from assistant.models.servers import PROBE_SECONDS, api_url, connect, identify
from assistant.models.weights import LARGE, SMALL

_MOST_LISTED = 30  # of one runner's models, since it is asked about each
_RUNNERS = {"ollama": "Ollama", "lmstudio": "LM Studio", "llama.cpp": "llama.cpp"}


class Offer(TypedDict):
    """The last three are the settings that choose it."""

    group: str
    label: str
    runner: str | None
    model: str | None
    model_url: str | None


EMBEDDED = [
    Offer(group="Built in, downloaded once", label=label, runner="embedded", model=model, model_url=None)
    for model, label in {
        LARGE: "Qwen3 4B, for a fast computer",
        SMALL: "Granite 3.3 2B, for most computers",
        "HuggingFaceTB/SmolLM2-1.7B-Instruct": "SmolLM2 1.7B, quicker, and it misreads more",
        "HuggingFaceTB/SmolLM2-360M-Instruct": "SmolLM2 360M, quick and often wrong",
    }.items()
]


def running(addresses: Addresses) -> Iterator[Offer]:
    """Only models that run on this computer, in a runner that is known."""
    for address in (addresses.ollama, addresses.lmstudio, *addresses.llama_cpp):
        with suppress(
            Problem, httpx2.HTTPError, ValueError, LookupError, TypeError
        ):  # any program may be there
            yield from _listed(api_url(address, "The runner's address"))


def _listed(url: str) -> Iterator[Offer]:
    if not (server := identify(url, "", None)) or server.kind not in _RUNNERS:
        return
    with connect(url, timeout=PROBE_SECONDS) as client:
        names = [str(row["id"]) for row in client.get(f"{url}/models").json()["data"][:_MOST_LISTED]]
    for name in names:
        if "embed" not in name.lower() and (found := identify(url, "", name)) and found.model and found.local:
            yield Offer(
                group=f"In {_RUNNERS[server.kind]}", label=name, runner=None, model=name, model_url=url
            )
