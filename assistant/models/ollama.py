"""What is particular to Ollama: its address variable, cloud models, Modelfiles, pulling and loading."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import httpx2

from assistant.messages import Problem
from assistant.models.downloads import Progress
from assistant.models.speed import suits_large

PORT = 11434
LARGE = "qwen3:4b-instruct"
SMALL = "granite3.3:2b"
STALL_SECONDS = 120  # checking a finished download is silent, and slow on a hard disk
LOADING_SECONDS = 300.0  # for reading a large model from a slow disk
MAY_UNLOAD_SECONDS = 240.0  # of disuse; by default it unloads after 300
_SIGN_OF_LIFE_SECONDS = 1.0
_ASKING_SECONDS = 10  # for what it knows about a model, which it reads from the disk


def host_url(value: str) -> str:
    """OLLAMA_HOST as a URL. Only a value without a scheme implies Ollama's port."""
    value = value.strip().strip("\"'")
    if "://" in value:
        return value
    place, slash, path = value.partition("/")
    if place.count(":") > 1 and not place.startswith("["):
        place = f"[{place}]"
    if not (":" in place and place.rpartition(":")[2].isdecimal()):
        place += f":{PORT}"
    return f"http://{'127.0.0.1' if place.startswith(':') else ''}{place}{slash}{path}"


def sounds_remote(model: str) -> bool:
    """Whether the name is that of a model which Ollama runs on its own computers."""
    return model.strip().lower().endswith((":cloud", "-cloud"))


class Shelf:
    """What an Ollama says of its models. It is asked each time, since they can be changed at any moment."""

    def __init__(self, client: httpx2.Client, url: str) -> None:
        self._client, self._root = client, url.removesuffix("/v1")
        self._systems: dict[str, str] = {}  # by the model's digest, because asking for one is slow

    def find(self, names: list[str], headers: dict[str, str]) -> list[dict[str, Any]]:
        """What its list holds on these models."""
        tags, wanted = self._ask("tags", headers).get("models"), set(map(_short, names))
        rows = [tag for tag in tags if isinstance(tag, dict)] if isinstance(tags, list) else []
        return [tag for tag in rows if _short(str(tag.get("name"))) in wanted]

    def system(self, tag: dict[str, Any], headers: dict[str, str]) -> str:
        """The system prompt in a model's Modelfile."""
        digest = str(tag.get("digest") or tag.get("name"))
        if digest not in self._systems and (about := self._ask("show", headers, {"model": tag.get("name")})):
            self._systems[digest] = str(about.get("system") or "")
        return self._systems.get(digest, "")

    def _ask(self, route: str, headers: dict[str, str], body: object = None) -> dict[str, Any]:
        """Empty if it cannot say: the call that follows will meet the same fault, and report it."""
        with suppress(httpx2.HTTPError, ValueError, TypeError):
            method, url = "POST" if body else "GET", f"{self._root}/api/{route}"
            answer = self._client.request(method, url, json=body, headers=headers, timeout=_ASKING_SECONDS)
            return dict(answer.raise_for_status().json())
        return {}


class Loader:
    """Ollama unloads an idle model, and gives up loading it again if the call that wants it is cancelled."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._used_at = progress, time.time()
        self._lock, self._loaded = threading.Lock(), threading.Event()
        self._loaded.set()

    def wait(self, url: str, model: str) -> Iterator[str]:
        """Yields signs of life until the model is loaded. The load goes on if nobody waits for it."""
        with self._lock:
            if self._loaded.is_set() and time.time() - self._used_at >= MAY_UNLOAD_SECONDS:
                self._loaded.clear()
                threading.Thread(target=self._load, args=(url, model), name="load", daemon=True).start()
            self._used_at = time.time()
        while not self._loaded.wait(_SIGN_OF_LIFE_SECONDS):
            yield ""

    def _load(self, url: str, model: str) -> None:
        """If it fails, the call that follows meets the same fault and reports it."""
        address, what = f"{url.removesuffix('/v1')}/api/generate", f"Waiting for Ollama to load {model}"
        try:
            self._progress(what, 0, 0)
            with suppress(httpx2.HTTPError):
                body = {"model": model, "stream": False}
                httpx2.post(address, json=body, timeout=LOADING_SECONDS, trust_env=False)
            self._progress(what, 1, 1)
        finally:
            self._loaded.set()


def _short(name: str) -> str:
    """One spelling for all of a model's names."""
    name = name.strip().lower().rpartition("://")[2].removeprefix("registry.ollama.ai/")
    return name.removeprefix("library/").removesuffix(":latest")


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
