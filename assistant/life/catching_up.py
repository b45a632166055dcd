"""At a start, gives the memory what the record has and it lacks: a turn after a kill, or all after a loss.

What was forgotten, has expired or was said off the record has no words in the record, so it cannot return.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from assistant.life.backed_memory import BackedMemory, Told
from assistant.record.entry import Entry, intact, time_of
from assistant.record.reading import of_kinds
from assistant.record.record import Record

_KINDS = ("start", "heard", "corrected", "imported", "recalled", "spent")
_NEED_MEMORY = ("facts", "summary")  # passes of a dream that never ran with memory off
_MOST_NAMED = 5  # files of notes in the message


@dataclass
class _Gap:
    missing: list[Told] = field(default_factory=list)
    doubtful: int = 0  # turns from runs that may have had memory off
    imports: list[str] = field(default_factory=list)  # the names of files whose notes the memory lacks
    has_run: bool = False
    has_talk: bool = False


def catch_up(record: Record, memory: BackedMemory) -> str | None:
    """Returns what to tell the user, if the memory had been lost. Nothing may be erasing meanwhile."""
    start, blank = memory.follows_from, memory.blank
    gap = _gap(record.folder, memory, start or 0)
    memory.restore(gap.missing, record.last)
    # A run leaves its mark in the memory, so a new file beside an earlier run has taken another's place.
    return _loss(gap) if start == 0 and gap.has_talk and (gap.has_run or blank) else None


def _gap(folder: Path, memory: BackedMemory, start: int) -> _Gap:
    gap = _Gap()
    erasing = memory.eraser.unfinished  # it names by their hashes the entries that a kill has spared so far
    for run in _runs(folder, start):
        # An older release did not note whether a turn was to be remembered, so its run has to show it.
        was_on = start > 0 or any(_shows_memory(entry, memory) for entry in run)
        for entry in run:
            kind, content = entry["kind"], entry["content"]
            gap.has_run |= kind == "start"
            gap.has_talk |= kind in ("heard", "imported")
            if kind == "imported" and "file" in content and not memory.has(entry["momentId"]):
                gap.imports.append(str(content["file"]))
            elif entry["hash"] in erasing:
                continue
            elif kind in ("heard", "corrected") and (told := _lacking(entry, memory)):
                if told.correction or content.get("remember", was_on):
                    gap.missing.append(told)
                else:
                    gap.doubtful += "remember" not in content
    return gap


def _runs(folder: Path, start: int) -> Iterator[list[Entry]]:
    run: list[Entry] = []
    for entry in of_kinds(folder, _KINDS, start):
        if entry["kind"] == "start":
            yield run
            run = []
        if entry["kind"] != "spent" or entry["content"].get("on") in _NEED_MEMORY:
            run.append(entry)
    yield run


def _shows_memory(entry: Entry, memory: BackedMemory) -> bool:
    kind = entry["kind"]
    return kind in ("recalled", "spent") or (kind == "heard" and memory.has(entry["momentId"]))


def _lacking(entry: Entry, memory: BackedMemory) -> Told | None:
    """An entry that has been altered is not taken for the user's words."""
    content, time, moment = entry["content"], time_of(entry), entry["momentId"]
    if not (isinstance(text := content.get("text"), str) and time) or memory.has(moment) or not intact(entry):
        return None
    if isinstance(said_at := content.get("saidAt"), int | float):
        time = datetime.fromtimestamp(said_at, time.tzinfo)
    return Told(text, time, moment, late=bool(content.get("late")), correction=entry["kind"] == "corrected")


def _loss(gap: _Gap) -> str:
    corrections = sum(each.correction for each in gap.missing)
    turns = len(gap.missing) - corrections
    rebuilt = _some(turns, "turn") + f" and {_some(corrections, 'correction')}" * (corrections > 0)
    lines = [
        f"The memory file was missing or empty, so it has been rebuilt from the record, with {rebuilt}.",
        "Any reminders, lists, rules, follow-ups, goals and initiative settings could not be rebuilt:"
        " set again those that you need. Nor could the self-description, or what came of jobs and other"
        " programs.",
    ]
    if files := list(dict.fromkeys(gap.imports)):
        more = len(files) - _MOST_NAMED
        named = ", ".join(files[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
        lines.append(f"The record has no copy of imported notes: run pipeup remember again for {named}.")
    if gap.doubtful:
        lines.append(
            f"It leaves out {_some(gap.doubtful, 'turn')} from an earlier version of Pipeup, when memory"
            " may have been switched off. To read them, run pipeup export."
        )
    return " ".join(lines)


def _some(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
