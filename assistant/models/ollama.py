"""What is particular to Ollama: its address variable, its cloud models, and pulling a first model."""

import json
import re
from collections.abc import Callable

import httpx2

from assistant.messages import Problem
from assistant.models.downloads import Progress
from assistant.models.weights import suits_large

PORT = 11434
LARGE = "qwen3:4b-instruct"
SMALL = "smollm2:1.7b"
STALL_SECONDS = 120  # checking a finished download is silent, and slow on a hard disk


def host_url(value: str) -> str:
    """OLLAMA_HOST as a URL. Only a value without a scheme implies Ollama's port."""
    value = value.strip().strip("\"'")
    if "://" in value:
        return value
    place, slash, path = value.partition("/")
    if place.count(":") > 1 and not place.startswith("["):
        place = f"[{place}]"
    if not re.search(r":\d+$", place):
        place += f":{PORT}"
    return f"http://{'127.0.0.1' if place.startswith(':') else ''}{place}{slash}{path}"


def sounds_remote(model: str) -> bool:
    """Whether the name is that of a model which Ollama runs on its own computers."""
    return model.lower().endswith((":cloud", "-cloud"))


def pull(url: str, progress: Progress, notice: Callable[[str], None]) -> str:
    """Has the Ollama on this computer download a small model, and returns its name."""
    model = LARGE if suits_large() else SMALL
    notice(f"Ollama has no local chat model, so it is downloading {model}.")
    layers: dict[str, tuple[int, int]] = {}
    cause = "the download stopped early"
    try:
        address = f"{url.removesuffix('/v1')}/api/pull"
        with httpx2.stream(
            "POST", address, json={"model": model}, timeout=STALL_SECONDS, trust_env=False
        ) as reply:
            for line in filter(None, reply.iter_lines()):
                step = dict(json.loads(line))
                if step.get("status") == "success":
                    return model
                if "error" in step:
                    cause = " ".join(str(step["error"]).split())[:200]
                elif "digest" in step:
                    layers[step["digest"]] = (step.get("completed", 0), step.get("total", 0))
                    done, total = map(sum, zip(*layers.values(), strict=True))
                    progress(model, done, total)
    except (httpx2.HTTPError, ValueError, TypeError):
        pass  # reported below, like any download that did not reach "success"
    raise Problem(f"Ollama could not download {model} ({cause}). To use Ollama, run: ollama pull {model}")
