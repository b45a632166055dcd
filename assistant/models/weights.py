"""From what the user named, or from the hardware, to a GGUF file on disk."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import psutil

from assistant.messages import Problem
from assistant.models.downloads import Progress, cache_dir, fetch, list_files, once
from assistant.models.speed import suits_large

LARGE = "Qwen/Qwen3-4B-GGUF"
SMALL = "ibm-granite/granite-3.3-2b-instruct"
QUANTISATIONS = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")  # best trade of speed and sense first
_BESIDE_WEIGHTS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_PART = re.compile(r"-\d{5}-of-\d{5}")


@dataclass(frozen=True)
class Weights:
    name: str
    path: Path


def is_path(model: str) -> bool:
    """Whether --model names something on disk, rather than a repository or a runner's model."""
    return model.lower().endswith(".gguf") or model.startswith((".", "~", "/")) or Path(model).exists()


def cores() -> int:
    """Physical cores that this process may use."""
    physical = psutil.cpu_count(logical=False) or 1
    process = psutil.Process()
    return int(min(physical, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else physical)


def find_weights(model: str | None, progress: Progress, notice: Callable[[str], None]) -> Weights:
    """Downloads and imports on first use; after that it needs no network."""
    if model is None:
        return _default(progress, notice)
    if not is_path(model):
        return _from_hub(model, progress)
    path = Path(model).expanduser().absolute()
    if path.is_file():
        return Weights(path.stem, path)
    if not path.is_dir():
        raise Problem(f"There is no model at {path}. Give --model a GGUF file, a folder or a hub repository.")
    if parts := _best_gguf([file.name for file in path.iterdir()]):
        return Weights(Path(parts[0]).stem, path / parts[0])
    stamps = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in path.iterdir())
    digest = hashlib.sha256(repr((str(path), stamps)).encode()).hexdigest()[:12]
    return _imported(path.name, f"{path.name}-{digest}.gguf", lambda: path, progress)


def _default(progress: Progress, notice: Callable[[str], None]) -> Weights:
    if suits_large():
        # Once the small model has stood in, starting must not wait on the network again.
        if _choice(SMALL).exists() and not _choice(LARGE).exists():
            notice(f"Using {SMALL}, which is already here. For a larger model, pass --model {LARGE}.")
        else:
            try:
                return _from_hub(LARGE, progress)
            except Problem as problem:
                notice(f"{problem} Using the smaller {SMALL} instead.")
    elif _choice(LARGE).exists() and not _choice(SMALL).exists():
        notice(f"Using {LARGE}, which is already here. This computer would be quicker with --model {SMALL}.")
        return _from_hub(LARGE, progress)
    return _from_hub(SMALL, progress)


def _choice(repo: str) -> Path:
    """Remembers which of a repository's files make up the model."""
    return cache_dir() / f"{_flat(repo)}.json"


def _flat(repo: str) -> str:
    return re.sub(r"[^\w.-]", "--", repo)


def _from_hub(repo: str, progress: Progress) -> Weights:
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repo):
        raise Problem(
            f"No running server has the model {repo!r}, and it is not a file, a folder or a hub "
            "repository (owner/name). Start its server, or change --model."
        )
    name = repo.partition("/")[2]
    files: list[str] = json.loads(_choice(repo).read_bytes()) if _choice(repo).exists() else _wanted(repo)

    def download() -> Path:
        from assistant.models.convert import check

        check(fetch(repo, ["config.json"], progress) / "config.json")  # before gigabytes are fetched
        return fetch(repo, files, progress)

    def remember(path: Path) -> None:
        path.write_text(json.dumps(files), encoding="utf-8")

    if files[0].endswith(".gguf"):
        weights = Weights(name.removesuffix("-GGUF"), fetch(repo, files, progress) / files[0])
    else:
        weights = _imported(name, f"{_flat(repo)}.gguf", download, progress)
    once(_choice(repo).name, remember)
    return weights


def _wanted(repo: str) -> list[str]:
    names = list_files(repo)
    if parts := _best_gguf(names):
        return parts
    shards = [name for name in names if fnmatchcase(name, "model*.safetensors") and "/" not in name]
    if not shards:
        raise Problem(f"{repo} holds neither GGUF nor safetensors weights. Choose another --model.")
    return [name for name in _BESIDE_WEIGHTS if name in names] + shards


def _best_gguf(names: list[str]) -> list[str]:
    """The parts of the preferred GGUF among these files, in order."""
    ggufs = sorted(name for name in names if name.endswith(".gguf") and "mmproj" not in name)
    preferred = [name for kind in QUANTISATIONS for name in ggufs if kind in name.lower()] or ggufs
    return [name for name in ggufs if _PART.sub("", name) == _PART.sub("", preferred[0])]


def _imported(name: str, file: str, folder: Callable[[], Path], progress: Progress) -> Weights:
    def build(target: Path) -> None:
        from assistant.models.convert import convert  # slow to import, and a warm start does without

        convert(folder(), target, lambda done, total: progress(f"Preparing {name}", done, total))

    return Weights(name, once(file, build))
