"""The owner's commands. Each returns an exit status, or raises Problem."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from tqdm import tqdm

from assistant.conversation.workers import Model
from assistant.lab.index.examination import Examination
from assistant.lab.index.measures import EXAMINATION
from assistant.lab.index.report import report
from assistant.life.controls import IMPORTED, Controls, Fields, shown
from assistant.life.export import MEMORY, memory_bytes
from assistant.memory.notes import read_notes
from assistant.memory.recollection import Embed
from assistant.memory.store import FILE, Memory
from assistant.messages import Problem
from assistant.models.cancel import Cancel
from assistant.record import export as exporting
from assistant.record import verify as verifying
from assistant.record.files import RECORD, explained, private
from assistant.record.home import Home, InUse, check, lives
from assistant.record.record import Record
from assistant.text.terminal import warn

_TRUST = {"user": "from you", "inference": "its own inference", "outside": "from outside"}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")  # they could drive the terminal


def recall(
    home: Path, queries: Sequence[str], limit: int, as_json: bool, embed: Callable[[], Embed | None]
) -> int:
    if limit < 1:
        raise Problem("--limit must be 1 or more.")
    check(home)
    with closing(Memory(home / FILE, embed() if (home / FILE).exists() else None, True)) as memory:
        for query in queries:
            found = [shown(each) for each in memory.recall(query, limit)]
            if as_json:
                _say(json.dumps(found))
                continue
            if len(queries) > 1:
                _say(f"{_CONTROLS.sub(' ', query)}:")
            _say("\n".join(map(_line, found)) or "Nothing is remembered about that.")
    return 0


def remember(home: Path, file: Path, embed: Callable[[], Embed | None]) -> int:
    notes = read_notes(file)
    with _held(home, "Stop it, and add the notes again.", embed) as (record, memory):
        moment = _note(record, "memory", IMPORTED, {"file": file.name, "notes": len(notes)})
        added = len(memory.add(notes, _now(), moment))
    known = f" Already known: {len(notes) - added:,}." if added < len(notes) else ""
    _say(f"Remembered {_some(added, 'note', 'notes')} from {file}.{known}")
    return 0


def forget(home: Path, text: str, yes: bool) -> int:
    if not lives(home):
        _say(f"Nothing matches: {home} holds no life.")
        return 0
    with _held(home, "Forget from its inspection page, or stop it first.", lambda: None) as (record, memory):
        controls = _controls(record, memory)
        found = controls.matching(text)
        if not found["entries"] and not found["memories"]:
            _say("Nothing matches.")
            return 0
        for name, title in (("entries", "In the record"), ("memories", "In memory")):
            if found[name]:
                more = found[name] - len(found["shown"][name])
                lines = [*map(_line, found["shown"][name]), *[f"and {more:,} more"] * (more > 0)]
                _say("\n  ".join([f"{title}:", *lines]))
        _say(found["reach"])
        if not yes and not _agrees(f"Erase {_counted(found)} for good? [y/N] "):
            return 1
        _say(f"Forgot {_counted(controls.forget(text))}.")
    return 0


def export(home: Path, out: Path | None, transcript: bool, name: str = "Pipeup") -> int:
    """The three files go into the folder `out`, or beside each other if it ends in .jsonl.

    With `transcript` there is only the transcript: in the file `out`, or else on stdout.
    """
    check(home)
    if not (home / RECORD).exists():
        raise Problem(f"There is no record in {home} yet. Check --home.")
    lines = exporting.transcript(home, name)
    if transcript and not out:
        for line in lines:
            _say(line.removesuffix("\n"))
        return 0
    stem = f"pipeup-export-{_now():%Y-%m-%d}"
    folders = (Path(f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    out = (out or next(folder for folder in folders if not folder.exists())).resolve()
    if out.is_relative_to(home.resolve()):
        raise Problem(f"{out} is inside the home, where forgetting would miss it. Give another --out.")
    single = not out.is_dir() and (transcript or out.suffix == ".jsonl")
    readable = (out if transcript else out.with_suffix(".txt")) if single else out / "transcript.txt"
    files: dict[str, tuple[Path, Iterable[bytes]]] = {"Transcript": (readable, map(str.encode, lines))}
    if not transcript:
        files["Record"] = out if single else out / RECORD, exporting.record_bytes(home)
        files["Memory"] = out.with_suffix(f".{MEMORY}") if single else out / MEMORY, _remembered(home)
    for path, _ in files.values():
        if path.exists():
            raise Problem(f"{path} is already there. Move it, or give another --out.")
    for label, (path, blocks) in files.items():
        with explained(f"write {path}"):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with open(path, "xb", opener=private) as file:
                file.writelines(blocks)
        _say(f"{label}: {path}")
    return 0


def verify(home: Path, record: Path | None) -> int:
    verdict = verifying.verify(record or home)
    _say(verdict.message)
    return 0 if verdict.ok else 1


def index(
    home: Path,
    as_json: bool,
    model: Callable[[], Model] | None = None,
    embed: Callable[[], Embed | None] = lambda: None,
    remembers: bool = True,
) -> int:
    """Given a `model`, it holds an examination first. Without one it only reads."""
    check(home)
    if not (home / RECORD).exists():
        raise Problem(f"There is no record in {home} yet. Check --home.")
    if model:
        with _held(home, "Ask from its inspection page, or stop it first.", embed) as (record, memory):
            examination = Examination(home, memory if remembers else None)
            asked = model()
            for request in tqdm(examination.requests, "Asking", disable=None):
                examination.take("".join(asked.stream(request, Cancel())))
            _note(record, "self", EXAMINATION, examination.counts())
    with closing(Memory(home / FILE, None, True)) as memory:
        measures = report(home, memory, _now())
    _say(json.dumps(measures) if as_json else "\n".join(map(_measured, measures)))
    return 0


def _remembered(home: Path) -> Iterator[bytes]:
    """It is read last, so that a damaged memory does not keep the record from being exported."""
    with closing(Memory(home / FILE, None, True)) as memory:
        yield memory_bytes(memory)


def _measured(measure: Fields) -> str:
    name = f"{measure['name'].capitalize():<15}"
    if measure["value"] is None:
        return f"{name}not measured"
    time = measure["time"][:16].replace("T", " ")
    return _CONTROLS.sub(" ", f"{name}{measure['value']:>5g}  n={measure['n']:<6} {time}  {measure['note']}")


@contextmanager
def _held(home: Path, mend: str, embed: Callable[[], Embed | None]) -> Iterator[tuple[Record, Memory]]:
    try:
        with Home(home), Record(home, _now) as record, closing(Memory(home / FILE, embed())) as memory:
            for notice in record.notices:
                warn(notice)
            _controls(record, memory).finish()
            yield record, memory
    except InUse as held:
        if held.path != home:
            raise
        raise Problem(f"Pipeup is already running in {home}. {mend}") from None


def _controls(record: Record, memory: Memory) -> Controls:
    return Controls(record.folder, record, memory, _now, lambda *entry: _note(record, *entry))


def _note(record: Record, layer: str, kind: str, content: Fields) -> str:
    return record.append(layer, kind, content, state="awake", mode="witnessing", durable=True)["momentId"]


def _now() -> datetime:
    return datetime.now().astimezone()


def _agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        warn("Nothing was erased, since there is no terminal to ask on. Add --yes to erase.")
        return False
    print(question, end="", file=sys.stderr, flush=True)
    if not (agreed := sys.stdin.readline().strip().lower() in ("y", "yes")):
        warn("Nothing was erased.")
    return agreed


def _line(item: Fields) -> str:
    about = [item.get("time", "")[:16].replace("T", " "), item["kind"], _TRUST.get(item.get("trust", ""))]
    about.append(item.get("earlier") and "an earlier life")
    return _CONTROLS.sub(" ", f"{item['text']}  ({', '.join(filter(None, about))})")


def _counted(counts: Fields) -> str:
    entries = _some(counts["entries"], "record entry", "record entries")
    return f"{entries} and {_some(counts['memories'], 'memory', 'memories')}"


def _some(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


def _say(text: str) -> None:
    """What the console cannot show is escaped."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
