"""The public sentences that `bench.requests` is scored on, and what each should lead to."""

import csv
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The data sets' intents that are ours, each with the actions that serve it.
_OURS = {
    "timer": {"remind"},
    "alarm": {"remind"},
    "reminder_update": {"remind"},
    "reminder": {"agenda", "list_read"},
    "shopping_list": {"list_read"},
    "todo_list": {"list_read", "agenda"},
    "shopping_list_update": {"list_add", "list_remove"},
    "todo_list_update": {"list_add", "list_remove"},
    "alarm_set": {"remind"},
    "alarm_query": {"agenda"},
    "alarm_remove": {"cancel"},
    "lists_createoradd": {"list_add"},
    "lists_query": {"list_read"},
    "lists_remove": {"list_remove"},
}
# These ask for one of ours only sometimes, or for one that is not scored here, and so count on neither side.
_MIXED = {
    "calendar", "calendar_update", "calendar_query", "calendar_remove", "calendar_set", "meeting_schedule",
    "schedule_meeting", "cancel", "calculator", "qa_maths", "change_speed", "repeat", "what_can_i_ask_you",
    "audio_volume_mute", "reset_settings",
}  # fmt: skip
_SLOT = re.compile(r"\[(\w+) : ([^\]]+)\]")


@dataclass(frozen=True)
class Sentence:
    source: str
    text: str
    actions: frozenset[str]  # any of them is right; with none, it asks for nothing of ours
    seconds: float = 0.0  # a timer's length
    time: str = ""  # the words that the data marks as the time of day
    subject: str = ""  # those that it marks as the event or the list

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(self.text.encode()).digest()

    @property
    def set_aside(self) -> bool:
        return self.digest[0] % 2 == 0


def sentences(folder: Path) -> list[Sentence]:
    """In the order of their hashes, so that the first few of any kind are a fair sample."""
    return sorted({each.text: each for each in _read(folder)}.values(), key=lambda each: each.digest[1:])


def _read(folder: Path) -> Iterator[Sentence]:
    for row in _rows(folder / "clinc.tsv"):
        if row["intent"] not in _MIXED:
            yield Sentence("clinc", row["text"], frozenset(_OURS.get(row["intent"], ())))
    for row in _rows(folder / "slurp.tsv"):
        slots = dict(_SLOT.findall(row["annotated"]))
        reminds = row["intent"] == "calendar_set" and "remind" in row["text"].lower()
        if reminds or row["intent"] not in _MIXED:
            actions = frozenset({"remind"} if reminds else _OURS.get(row["intent"], ()))
            subject = slots.get("event_name" if reminds else "list_name", "")
            yield Sentence("slurp", row["text"], actions, 0.0, slots.get("time", ""), subject)
    for row in _rows(folder / "timers.tsv"):
        yield Sentence("timers", row["text"], frozenset({"remind"}), float(row["seconds"]))


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
